package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Journal;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Tally;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.OutputFile;
import dev.millrace.spi.file.Preserved;
import dev.millrace.spi.file.SideBySide;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The files of one copy, written one after another and published together, or with a journal in
 * {@link Instalments}.
 */
final class StagedFiles implements AutoCloseable {
  private static final int BUFFER_SIZE = 1 << 15;

  /** At once. Each stream of a cloud store may fetch 16 MiB ahead. */
  private static final int MOST_READ_BACK = 4;

  private final FileDataset sink;
  private final Cancellation cancellation;
  private final String activityRunId;
  private final boolean recordsOriginalTime;
  private final Set<String> paths = new HashSet<>();
  private FileStore.@Nullable Staging staging;
  private @Nullable OpenFile open;
  private long bytes;
  private boolean replacesFolder;
  private Leftovers leftovers = Leftovers.NONE;
  private boolean isVerified = true;
  private boolean isComplete;
  private @Nullable Journal journal;
  private @Nullable Instalments instalments;
  private BooleanSupplier overlapsSource = () -> false;

  private long filesInPlace;
  private long bytesInPlace;
  private long stagedRows;

  /** What each file's store was given, in order. Null unless the files are to be verified. */
  private @Nullable List<Given> given;

  private record Given(String path, Checksum checksum) {}

  StagedFiles(FileDataset sink, String activityRunId, Cancellation cancellation) {
    this.sink = sink;
    this.cancellation = cancellation;
    this.activityRunId = activityRunId;
    this.recordsOriginalTime =
        StoreSettings.metadata(sink.storeSettings()).containsValue(StoreSettings.LAST_MODIFIED);
    // A stand-in takes whatever the store that it stands for would.
    boolean isStandIn = sink.original().linkedService().type().equals(LinkedService.LOCAL_FOLDER);
    if (!isStandIn
        && !sink.store().keepsMetadata()
        && !StoreSettings.metadata(sink.storeSettings()).isEmpty()) {
      throw MillraceException.unsupported(
              "'metadata' is not supported by this store, which keeps none with its files. Remove"
                  + " it.")
          .at(sink.use().place());
    }
  }

  /** Whether the files of a {@link #prepare} record went in. */
  static boolean settle(FileStore store, JsonNode commitRecord) {
    if (commitRecord.has("staged") && !store.settle(commitRecord.path("staged"))) {
      return false;
    }
    Leftovers.in(commitRecord).delete(store);
    return true;
  }

  /** Has whatever else is in the sink's folder deleted, once these files are published. */
  void replaceFolder() {
    if (sink.location().folder().isEmpty()) {
      throw sink.use()
          .invalid("Clearing the folder would empty the whole store. Give the sink a folder.");
    }
    replacesFolder = true;
  }

  /**
   * Takes up what earlier attempts have published, and lets this one publish in instalments.
   *
   * @return the id of the attempt that began the copy
   */
  String useJournal(Journal given, List<StoredFile> selected) {
    journal = given;
    instalments = new Instalments(sink.store(), given, activityRunId);
    overlapsSource = () -> new Overlap(selected.getFirst()).with(sink);
    return instalments.origin();
  }

  /** In place of {@link #next}, counts a copy that is in place already, if there is one. */
  Optional<Tally> keep(SourceFile original, String name) {
    if (instalments == null) {
      return Optional.empty();
    }
    String path = FilePaths.join(sink.location().folder(), name);
    Optional<Instalments.Copied> found = instalments.find(original, path);
    found.ifPresent(copied -> {
      requireUnused(path);
      paths.add(path);
      bytes += copied.size();
      countInPlace(1, copied.size(), copied.tally().rowsCopied());
    });
    return found.map(Instalments.Copied::tally);
  }

  /** Ends the open file, which is the whole copy of another. */
  void copied(SourceFile original, Tally tally) {
    OpenFile last = requireNonNull(open);
    endFile();
    stagedRows += tally.rowsCopied();
    if (instalments != null) {
      instalments.add(original, last.path(), new Instalments.Copied(last.storedBytes(), tally));
    }
  }

  /** Called between files, when another is to follow. */
  void publishIfDue() {
    Instalments series = instalments;
    if (series == null
        || !Instalments.isDue(
            paths.size() - filesInPlace, bytes - bytesInPlace, filesInPlace, bytesInPlace)) {
      return;
    }
    if (overlapsSource.getAsBoolean()) {
      instalments = null;
      return;
    }
    overlapsSource = () -> false;
    JsonNode commitRecord = prepare();
    if (given != null) {
      verify();
      given.clear();
    }
    cancellation.check();
    series.commit(commitRecord, this::publishStaged);
    requireNonNull(staging).close();
    staging = null;
  }

  /**
   * Ends the file before it, and starts another.
   *
   * @param name its path below the sink's folder
   */
  OutputFile next(String name) {
    return next(name, null);
  }

  /**
   * @param original the one file that it copies byte for byte, if there is such a one
   */
  OutputFile next(String name, @Nullable FileEntry original) {
    return create(begin(name, original), sink);
  }

  /** As {@link #next}, for bytes that are compressed already. */
  OutputFile nextAsStored(String name) {
    return create(begin(name, null), sink.uncompressed());
  }

  /** As {@link FileStore.Staging#adopt}. A file that is to be verified must pass through here. */
  boolean adopt(String name, FileEntry file) {
    String path = begin(name, null);
    if (given != null || !requireNonNull(staging).adopt(path, file)) {
      return false;
    }
    paths.add(path);
    bytes += file.size();
    return true;
  }

  /** Returns the next file's path. */
  private String begin(String name, @Nullable FileEntry original) {
    if (recordsOriginalTime
        && (original == null || original.lastModified().equals(FileEntry.NO_TIME))) {
      throw sink.use()
          .invalid(
              StoreSettings.LAST_MODIFIED
                  + " needs Binary files that are copied one for one, from a store that gives their"
                  + " times. Get the time with GetMetadata, and give it in an expression.");
    }
    endFile();
    String path = FilePaths.join(sink.location().folder(), name);
    requireUnused(path);
    if (staging == null) {
      String id = instalments == null ? activityRunId : instalments.stagingId();
      staging = sink.store().stage(sink.location().innerFolder(), id);
    }
    if (original != null) {
      staging.noteOriginal(path, original.lastModified());
    }
    return path;
  }

  private OutputFile create(String path, FileDataset form) {
    OutputStream stored = requireNonNull(staging).create(path);
    paths.add(path);
    if (given != null) {
      given.add(new Given(path, new CRC32C()));
      stored = new CheckedOutputStream(stored, given.getLast().checksum());
    }
    open = new OpenFile(form, path, stored);
    return open;
  }

  boolean holds(String path) {
    return paths.contains(path);
  }

  /** Starts another file inside the archive that is open. Without this, it holds one. */
  void nextInArchive(String name, Instant modified) {
    requireNonNull(open).start(name, modified);
  }

  /** As {@link FileStore.Staging#preserve}. */
  void preserve(FileStore source, FileEntry original, Set<Preserved> properties) {
    requireNonNull(staging).preserve(source, original, properties);
  }

  /** Forgets the file that is open. */
  void discardLast() {
    OpenFile last = requireNonNull(open);
    open = null;
    last.abandon();
    paths.remove(last.path());
    if (given != null) {
      given.removeLast();
    }
    requireNonNull(staging).discardLast();
  }

  /** Called before the first file, for {@link #verify}. */
  void keepChecksums() {
    given = new ArrayList<>();
  }

  /** Reads the prepared files back, and fails if one differs. False if the store shows none. */
  boolean verify() {
    if (staging != null && staging.isCheckedByStore()) {
      return true;
    }
    List<Integer> numbers = IntStream.range(0, requireNonNull(given).size()).boxed().toList();
    SideBySide reads = sink.store().sideBySide().atMost(MOST_READ_BACK);
    isVerified &= !reads.map(numbers, this::readsBack).contains(false);
    return isVerified;
  }

  private boolean readsBack(int number) {
    Optional<InputStream> stored = requireNonNull(staging).readBack(number);
    if (stored.isEmpty()) {
      return false;
    }
    Given file = requireNonNull(given).get(number);
    byte[] buffer = new byte[BUFFER_SIZE];
    Checksum found = new CRC32C();
    try (InputStream stream = stored.get()) {
      for (int count; (count = stream.read(buffer)) >= 0; ) {
        cancellation.check();
        found.update(buffer, 0, count);
      }
    } catch (IOException e) {
      throw MillraceException.system(
          "FileReadFailed",
          "Cannot read back file '" + file.path() + "': " + e.getMessage() + ".",
          e);
    }
    if (found.getValue() != file.checksum().getValue()) {
      throw MillraceException.system(
          Sink.INCONSISTENT,
          "File '%s' does not read back as it was written. Check the store, and run again."
              .formatted(file.path()),
          null);
    }
    return true;
  }

  JsonNode prepare() {
    endFile();
    if (replacesFolder) {
      leftovers = Leftovers.of(sink.store(), sink.location().folder(), paths);
    }
    return leftovers.addTo(
        staging == null ? Json.object() : Json.object().set("staged", staging.prepare()));
  }

  void publish() {
    publishStaged();
    leftovers.delete(sink.store());
    isComplete = true;
  }

  private void publishStaged() {
    if (staging != null) {
      staging.publish();
      countInPlace(paths.size() - filesInPlace, bytes - bytesInPlace, stagedRows);
      stagedRows = 0;
    }
  }

  ObjectNode report() {
    return Json.object().put("dataWritten", bytes).put("filesWritten", paths.size());
  }

  @Override
  public void close() {
    if (open != null) {
      open.abandon();
    }
    if (instalments != null && !isComplete) {
      instalments.catchUp();
    }
    if (staging != null) {
      staging.close();
    }
  }

  private void endFile() {
    if (open != null) {
      open.end();
      bytes += open.storedBytes();
      open = null;
    }
  }

  private void requireUnused(String path) {
    if (paths.contains(path)) {
      throw sink.use()
          .invalid(
              ("Two source files would both be written to '%s'. Set 'copyBehavior' to MergeFiles or"
                      + " FlattenHierarchy, or copy them apart.")
                  .formatted(path));
    }
  }

  private void countInPlace(long files, long size, long rows) {
    filesInPlace += files;
    bytesInPlace += size;
    if (journal != null) {
      journal.count(files, size, rows);
    }
  }
}
