package dev.millrace.connectors.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.file.FilePaths;
import dev.millrace.connectors.file.PathFailures;
import dev.millrace.connectors.file.Transfers;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Files uploaded under hidden, numbered names, and renamed to be published. They lie in the deepest
 * part of the destination that is already there, so a failed copy has made no folder. They get no
 * folder of their own, since a partner's drop folder seldom allows one.
 */
final class RenamingStaging implements FileStore.Staging {
  static final String PREFIX = ".millrace-";

  /** A file up to this size is sent once it is complete, beside others. */
  private static final int LARGEST_HELD = 1 << 20;

  private final RemoteStore store;
  private final Server server;

  /** A staged file's path is this and its number. */
  private final String aside;

  private final List<File> files = new ArrayList<>();
  private final Set<String> checkedFolders = ConcurrentHashMap.newKeySet();
  private final Transfers transfers;

  /**
   * The files that may be on the server under their hidden names are those from the one number up
   * to the other.
   */
  private int published;

  private int started;

  private RenamingStaging(RemoteStore store, Server server, String aside) {
    this.store = store;
    this.server = server;
    this.aside = aside;
    this.transfers = new Transfers(store.parallelRequests());
  }

  static RenamingStaging start(RemoteStore store, Server server, String folder, String id) {
    String name = PREFIX + UUID.nameUUIDFromBytes(id.getBytes(UTF_8)) + "-";
    String home =
        server.call("write into", folder, connection -> store.nearestFolder(connection, folder));
    RenamingStaging staging = new RenamingStaging(store, server, RemoteStore.below(home, name));
    // More of the destination may exist now than when a crashed attempt started.
    for (String above = home; ; above = FilePaths.parent(above)) {
      try {
        clearEarlier(store, RemoteStore.below(above, name));
      } catch (MillraceException mayBeOutOfBounds) {
        // The user may have no right to look above the destination.
        return staging;
      }
      if (above.isEmpty()) {
        return staging;
      }
    }
  }

  /**
   * From the last to the first, as in {@link #close}. The first file is sent by itself, and of the
   * others, only those that were on their way can be missing.
   */
  private static void clearEarlier(RemoteStore store, String aside) {
    int count = 0;
    for (int number = 0;
        number == 0 || (count > 0 && number <= count + store.parallelRequests());
        number++) {
      if (store.findOwn(aside + number).isPresent()) {
        count = number + 1;
      }
    }
    while (count > 0) {
      store.delete(aside + --count);
    }
  }

  static boolean settle(RemoteStore store, Server server, JsonNode prepared) {
    String aside = Json.text(prepared, "stagedAs");
    if (aside.isEmpty()) {
      return false; // They were not staged on a server.
    }
    Map<String, String> moves = new LinkedHashMap<>();
    int number = 0;
    boolean isWhole = true;
    for (JsonNode file : prepared.path("files")) {
      String staged = aside + number++;
      if (store.findOwn(staged).isPresent()) {
        moves.put(staged, Json.text(file, "path"));
      } else {
        isWhole = isWhole && isInPlace(store, server, file);
      }
    }
    Renamer renamer = new Renamer(store, server);
    if (isWhole) {
      renamer.makeFoldersFor(moves.values());
      moves.forEach(renamer::move);
      // The crash may have come within the last rename that was made, or the first that was not.
      int made = number - moves.size();
      renamer.dropReplaced(aside + made);
      renamer.dropReplaced(aside + (made - 1));
    } else {
      List.copyOf(moves.keySet()).reversed().forEach(store::delete);
    }
    return isWhole;
  }

  @Override
  public OutputStream create(String path) {
    server.checkName(path);
    File file = new File(path, aside + files.size());
    started = Math.max(started, files.size() + 1);
    if (files.isEmpty()) {
      file.open();
    }
    files.add(file);
    return file;
  }

  @Override
  public void discardLast() {
    transfers.finish();
    File last = files.removeLast();
    if (last.upload != null) {
      last.upload.close();
      store.delete(last.staged);
    }
  }

  @Override
  public JsonNode prepare() {
    files.forEach(File::close);
    transfers.finish();
    ObjectNode prepared =
        Json.object().put("stagedAs", aside).put("startsAtTop", store.startsAtTop());
    ArrayNode list = prepared.putArray("files");
    for (File file : files) {
      Upload upload = requireNonNull(file.upload);
      transfers.start(0, () -> requireWhole(file.path, upload.size(), store.findOwn(file.staged)));
      list.addObject()
          .put("path", file.path)
          .put("size", upload.size())
          .put("checksum", upload.checksum());
    }
    transfers.finish();
    return prepared;
  }

  @Override
  public Optional<InputStream> readBack(int number) {
    return store.findOwn(aside + number).map(file -> store.read(file, 0));
  }

  @Override
  public void publish() {
    Renamer renamer = new Renamer(store, server);
    renamer.makeFoldersFor(files.stream().map(file -> file.path).toList());
    try {
      for (; published < files.size(); published++) {
        renamer.move(aside + published, files.get(published).path);
      }
    } catch (MillraceException failure) {
      throw PathFailures.partlyPublished(failure, published, files.size());
    }
  }

  /** From the last to the first, so that what a crash leaves still starts at number 0. */
  @Override
  public void close() {
    transfers.drain();
    for (File file : files) {
      if (file.upload != null) {
        file.upload.abandon();
      }
    }
    RemoteStore tidy = new RemoteStore(server.tidying(), store.startsAtTop(), true);
    try {
      for (; started > published; started--) {
        tidy.delete(aside + (started - 1));
      }
    } catch (MillraceException serverIsGone) {
      // The failure that led here is the one to report, and what is left is hidden.
    }
  }

  private static void requireWhole(String path, long size, Optional<FileEntry> stored) {
    if (stored.isEmpty()) {
      throw MillraceException.user(
          "RemoteOperationFailed",
          "The server took away the upload of '%s' before it could be renamed. Set the sink's 'useTempFileRename' to false."
              .formatted(path));
    }
    if (stored.get().size() != size) {
      throw MillraceException.system(
          "FileWriteFailed",
          "The server has %d of the %d bytes of '%s'. Check its free space, and run again."
              .formatted(stored.get().size(), size, path),
          null);
    }
  }

  /** Size and time to the second do not tell a file from the one that it was to replace. */
  private static boolean isInPlace(RemoteStore store, Server server, JsonNode file) {
    FileEntry found = store.findOwn(Json.text(file, "path")).orElse(null);
    if (found == null || found.isFolder() || found.size() != file.path("size").asLong()) {
      return false;
    }
    try (var stream = new CheckedInputStream(store.read(found, 0), new CRC32C())) {
      stream.transferTo(OutputStream.nullOutputStream());
      return stream.getChecksum().getValue() == file.path("checksum").asLong();
    } catch (IOException failure) {
      throw server.explain("read", found.path(), failure);
    }
  }

  private final class File extends OutputStream {
    private final String path;
    private final String staged;

    /** Null once the file is on its way. */
    private @Nullable ByteArrayOutputStream held = new ByteArrayOutputStream();

    private volatile @Nullable Upload upload;
    private boolean isClosed;

    File(String path, String staged) {
      this.path = path;
      this.staged = staged;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      if (held != null && held.size() + length > LARGEST_HELD) {
        // On a full server, the others would wait for this one's connection.
        transfers.finish();
        open();
      }
      if (held == null) {
        requireNonNull(upload).write(bytes, offset, length);
      } else {
        held.write(bytes, offset, length);
      }
    }

    @Override
    public void close() {
      if (isClosed) {
        return;
      }
      isClosed = true;
      if (held == null) {
        requireNonNull(upload).close();
      } else {
        transfers.start(held.size(), () -> open().close());
      }
    }

    private Upload open() {
      byte[] start = requireNonNull(held).toByteArray();
      held = null;
      Upload opened = new Upload(server, path, this::openOn);
      upload = opened;
      opened.write(start, 0, start.length);
      return opened;
    }

    private OutputStream openOn(Connection connection) throws IOException {
      if (!checkedFolders.contains(FilePaths.parent(path))) {
        store.nearestFolder(connection, FilePaths.parent(path));
        checkedFolders.add(FilePaths.parent(path));
      }
      boolean replaces = store.checkDestination(connection, path);
      OutputStream stream = server.write(connection, store.locate(connection, staged));
      if (replaces) {
        connection.copyPermissions(
            store.locate(connection, path), store.locate(connection, staged));
      }
      return stream;
    }
  }
}
