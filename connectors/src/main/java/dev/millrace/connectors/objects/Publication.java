package dev.millrace.connectors.objects;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.file.PathFailures;
import dev.millrace.connectors.objects.Uploader.Upload;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A copy's prepared files, and the one way in which they are shown, before a crash or after it.
 *
 * @param pack the upload that holds the small files; null if the store takes none by themselves
 */
record Publication(Destination destination, List<File> files, @Nullable Upload pack) {
  private static final String FOLDER = "objectsIn";

  /**
   * @param checksum its CRC-32C
   * @param upload null for a file in the pack
   */
  record File(
      ObjectPath path, long size, long checksum, long placeInPack, @Nullable Upload upload) {}

  /**
   * As {@link FileStore#settle}. The linked service may since have been pointed at another kind of
   * store.
   */
  static boolean settle(FileStore store, ObjectClient client, Requests requests, JsonNode record) {
    if (!record.has(FOLDER)) {
      return false;
    }
    Metadata metadata = Metadata.restore(record);
    ObjectPath folder = ObjectPath.of(Json.text(record, FOLDER));
    Destination destination =
        new Destination(store, client, requests, folder, Json.text(record, "name"), metadata);
    if (!destination.kind().equals(Json.text(record, "kind"))) {
      return false;
    }
    List<File> files = new ArrayList<>();
    for (JsonNode file : record.path("files")) {
      ObjectPath path = ObjectPath.of(Json.text(file, "path"));
      files.add(
          new File(
              path,
              file.path("size").asLong(),
              file.path("checksum").asLong(),
              file.path("at").asLong(0),
              read(path, file)));
    }
    return new Publication(destination, files, read(destination.pack(), record.path("pack")))
        .recover();
  }

  JsonNode record() {
    ObjectNode record = Json.object();
    record.put(FOLDER, destination.folder().toString()).put("name", destination.name());
    record.put("kind", destination.kind());
    destination.metadata().save(record);
    if (pack != null) {
      write(pack, record.putObject("pack"));
    }
    ArrayNode list = record.putArray("files");
    for (File file : files) {
      ObjectNode each = list.addObject().put("path", file.path().toString());
      each.put("size", file.size()).put("checksum", file.checksum());
      if (file.upload() == null) {
        each.put("at", file.placeInPack());
      } else {
        write(file.upload(), each);
      }
    }
    return record;
  }

  /**
   * @param packed the pack's contents
   */
  void publish(@Nullable ScratchFile packed) {
    AtomicInteger shown = new AtomicInteger();
    try {
      forEachFile(file -> {
        // An upload is also gone when it was completed by a request whose answer was lost.
        if (!show(file, packed) && !isShown(file)) {
          throw MillraceException.system(
              "UploadLost",
              ("%s: The upload of '%s' is no longer in the store. Something else wrote that"
                      + " file or cleared its uploads meanwhile. Run again.")
                  .formatted(destination.requests().service(), file.path()),
              null);
        }
        shown.incrementAndGet();
      });
    } catch (MillraceException failure) {
      throw PathFailures.partlyPublished(failure, shown.get(), files.size());
    }
  }

  private boolean recover() {
    AtomicBoolean isWhole = new AtomicBoolean(true);
    try (ScratchFile packed = new ScratchFile("small files")) {
      // With its pack gone, the copy was published or discarded, and must stay as it is.
      boolean isStaged = pack == null || fetch(pack, packed);
      forEachFile(file -> {
        if (isWhole.get() && !(isStaged && show(file, packed)) && !isShown(file)) {
          isWhole.set(false);
        }
      });
    }
    if (!isWhole.get()) {
      forEachFile(file -> {
        if (file.upload() != null) {
          destination.abort(file.path(), file.upload().id());
        }
      });
    }
    if (pack != null) {
      destination.store().delete(pack.path().toString());
    }
    destination.close();
    return isWhole.get();
  }

  private boolean fetch(Upload upload, ScratchFile into) {
    var unused = complete(upload);
    Optional<FileEntry> found =
        destination.store().find(upload.path().toString()).filter(f -> f.size() == upload.size());
    found.ifPresent(file -> readAll(file, (bytes, count) -> into.append(bytes, 0, count)));
    return found.isPresent();
  }

  /** False if what was staged is gone. */
  private boolean show(File file, @Nullable ScratchFile packed) {
    if (file.upload() != null) {
      return complete(file.upload());
    }
    byte[] bytes = new byte[(int) file.size()];
    requireNonNull(packed).read(file.placeInPack(), bytes, 0, bytes.length);
    Checksum checksum = new CRC32C();
    checksum.update(bytes);
    if (checksum.getValue() != file.checksum()) {
      return false;
    }
    Payload contents = Payload.of(bytes);
    Uploader.Direct uploader = (Uploader.Direct) destination.uploader();
    destination.requests().run("write", file.path(), () -> uploader.put(file.path(), contents));
    contents.release();
    return true;
  }

  private boolean complete(Upload upload) {
    return destination
        .requests()
        .runIfPresent("write", upload.path(), () -> destination.uploader().complete(upload));
  }

  /** Reads the file back, since an ETag says nothing of the contents in every store. */
  private boolean isShown(File file) {
    Optional<FileEntry> found =
        destination
            .store()
            .find(file.path().toString())
            .filter(entry -> !entry.isFolder() && entry.size() == file.size());
    Checksum checksum = new CRC32C();
    found.ifPresent(entry -> readAll(entry, (bytes, count) -> checksum.update(bytes, 0, count)));
    return found.isPresent() && checksum.getValue() == file.checksum();
  }

  private void readAll(FileEntry file, ObjIntConsumer<byte[]> action) {
    byte[] buffer = new byte[1 << 16];
    try (InputStream stream = destination.store().read(file, 0)) {
      for (int count; (count = stream.read(buffer)) >= 0; ) {
        action.accept(buffer, count);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void forEachFile(Consumer<File> action) {
    destination.store().sideBySide().forEach(files, action);
  }

  private static void write(Upload upload, ObjectNode into) {
    into.put("upload", upload.id()).put("size", upload.size());
    upload.parts().forEach(into.putArray("parts")::add);
  }

  private static @Nullable Upload read(ObjectPath path, JsonNode saved) {
    if (!saved.has("upload")) {
      return null;
    }
    List<String> parts = saved.path("parts").valueStream().map(JsonNode::asString).toList();
    return new Upload(path, Json.text(saved, "upload"), parts, saved.path("size").asLong());
  }
}
