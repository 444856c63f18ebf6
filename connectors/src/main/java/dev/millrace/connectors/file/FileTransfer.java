package dev.millrace.connectors.file;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Tally;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.Format;
import dev.millrace.spi.file.OutputFile;
import dev.millrace.spi.file.Preserved;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.file.TransferWatch;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Progress;
import dev.millrace.spi.task.Task;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Copy of whole files: byte for byte, or record for record where both sides are hierarchical. */
final class FileTransfer implements StorageConnector.Transfer {
  private static final int BUFFER_SIZE = 1 << 18;

  /** The files that go into one of the sink's. */
  private record Job(List<SourceFile> files, String name) {
    Job through(ReadAhead ahead) {
      return new Job(
          files.stream()
              .map(file -> file instanceof StoredFile stored ? stored.through(ahead) : file)
              .toList(),
          name);
    }
  }

  private final FileDataset source;
  private final FileDataset sink;
  private final Cancellation cancellation;
  private final FileNames names;
  private final StagedFiles staged;
  private final Archives archives;
  private final boolean isMove;
  private final Set<Preserved> preserved;
  private final List<SourceFile> copied = new ArrayList<>();
  private JsonNode commitRecord = Json.object();
  private Consumer<Progress> progress = ignored -> {};
  private long totalBytes;
  private long bytesRead;
  private long rows;

  /** Both datasets have a hierarchical format, or neither has a format. */
  FileTransfer(FileDataset source, FileDataset sink, Task copy, Cancellation cancellation) {
    String activityRunId = copy.activityRunId();
    this.source = source;
    this.sink = sink;
    this.cancellation = cancellation;
    this.names = new FileNames(sink, source, activityRunId);
    this.staged = new StagedFiles(sink, activityRunId, cancellation);
    this.archives = new Archives(source, cancellation);
    this.isMove = source.storeSettings().get(ReadSettings.DELETE_AFTER);
    this.preserved = Preserved.of(copy.settings());
    boolean hasArchive = source.compression().isArchive() || sink.compression().isArchive();
    if (!preserved.isEmpty() && (sink.format() != null || hasArchive || names.isMerging())) {
      throw Preserved.refusal();
    }
  }

  @Override
  public JsonNode prepareCommit(Consumer<Progress> listener, TransferWatch watch) {
    progress = listener;
    if (watch.verifies()) {
      staged.keepChecksums();
    }
    List<StoredFile> selected = Selection.toRead(source, cancellation).files(source.compression());
    List<SourceFile> files = archives.unpack(selected);
    totalBytes = files.stream().mapToLong(SourceFile::storedSize).sum();
    Format format = sink.format();
    if (format == null
        && files.size() > 1
        && names.isSingle()
        && !names.isMerging()
        && !packsFiles()) {
      throw sink.use()
          .invalid(
              ("The source has %d files, but the sink dataset names one. Remove its 'fileName', or"
                      + " set 'copyBehavior' to MergeFiles to join them end to end.")
                  .formatted(files.size()));
    }
    if (!names.isSingle()) {
      watch.journal().ifPresent(journal -> names.follow(staged.useJournal(journal, selected)));
    }
    List<Job> jobs = remaining(files, watch);
    ReadAhead ahead =
        new ReadAhead(
            source.store(),
            jobs.stream().flatMap(job -> job.files().stream()).map(SourceFile::entry).toList(),
            format == null);
    byte[] buffer = new byte[BUFFER_SIZE];
    jobs.forEach(job -> copy(job.through(ahead), buffer, watch));
    watch.writing();
    commitRecord = record(selected.size(), staged.prepare());
    if (watch.verifies() && staged.verify()) {
      watch.verified();
    }
    return commitRecord;
  }

  @Override
  public void commit() {
    staged.publish();
    deleteOriginals();
  }

  @Override
  public boolean settle(JsonNode saved) {
    if (!StagedFiles.settle(sink.store(), saved.path("sink"))) {
      return false;
    }
    commitRecord = saved;
    deleteOriginals();
    return true;
  }

  @Override
  public ObjectNode report() {
    return Json.objectOrEmpty(commitRecord.path("report")).deepCopy();
  }

  @Override
  public void close() {
    try (archives) {
      source.store().release();
      staged.close();
    }
  }

  /** Names the sink's files, and counts those that are in already as copied. */
  private List<Job> remaining(List<SourceFile> files, TransferWatch watch) {
    List<Job> jobs = new ArrayList<>();
    int groupSize = names.isSingle() ? files.size() : 1;
    for (int first = 0; first < files.size(); first += groupSize) {
      SourceFile file = files.get(first);
      String name = names.next(Optional.of(file.relativePath()), Optional.empty());
      Optional<Tally> kept = staged.keep(file, name);
      if (kept.isPresent()) {
        rows += kept.get().rowsCopied();
        bytesRead += kept.get().bytesRead();
        watch.copied(file.entry(), file.relativePath(), name);
        copied.add(file);
      } else {
        jobs.add(new Job(files.subList(first, first + groupSize), name));
      }
    }
    return jobs;
  }

  private void copy(Job job, byte[] buffer, TransferWatch watch) {
    Format format = sink.format();
    SourceFile first = job.files().getFirst();
    watch.writing();
    staged.publishIfDue();
    OutputFile target;
    try {
      target =
          staged.next(job.name(), format == null && job.files().size() == 1 ? first.entry() : null);
    } catch (MillraceException failure) {
      if (skipsName(first, failure, watch)) {
        return;
      }
      throw failure;
    }
    long rowsBefore = rows;
    List<SourceFile> done =
        format == null
            ? copyBytes(job.files(), target, buffer, watch)
            : copyRecords(job.files(), format, target, watch);
    if (done.isEmpty()) {
      staged.discardLast();
    } else {
      watch.writing();
      staged.copied(first, new Tally(rows - rowsBefore, first.storedSize(), true));
    }
    done.forEach(file -> watch.copied(file.entry(), file.relativePath(), job.name()));
    copied.addAll(done);
  }

  /** Returns the files that were not skipped. */
  private List<SourceFile> copyBytes(
      List<SourceFile> group, OutputFile target, byte[] buffer, TransferWatch watch) {
    List<SourceFile> whole = new ArrayList<>();
    for (SourceFile file : group) {
      long done = 0;
      boolean isBegun = false;
      boolean isWriting = false;
      watch.reading();
      if (source.compression() == Compression.NONE) {
        source.store().expectOneRead(file.entry());
      }
      try (InputStream stream = file.open(0)) {
        if (!preserved.isEmpty()) {
          staged.preserve(source.store(), file.entry(), preserved);
        }
        if (packsFiles()) {
          staged.nextInArchive(names.inArchive(file.relativePath()), file.entry().lastModified());
          isBegun = true;
        }
        for (int count; (count = stream.read(buffer)) >= 0; ) {
          watch.writing();
          isWriting = true;
          target.write(buffer, 0, count);
          isWriting = false;
          watch.reading();
          done += count;
          advance(Math.min(done, file.storedSize()));
        }
        whole.add(file);
        bytesRead += file.storedSize();
      } catch (IOException e) {
        throw file.unreadable(e);
      } catch (MillraceException failure) {
        boolean spoiltSharedFile = (isBegun || done > 0) && group.size() > 1;
        boolean isInArchive = source.compression().isArchive();
        if (isWriting
            || spoiltSharedFile
            || isInArchive
            || isNamed(file)
            || !watch.skips(file.relativePath(), done, failure)) {
          throw failure;
        }
      }
      advance(0);
    }
    return whole;
  }

  private boolean skipsName(SourceFile file, MillraceException failure, TransferWatch watch) {
    return failure.code().equals(TransferWatch.Fault.INVALID_NAME.code())
        && sink.format() == null
        && !names.isSingle()
        && !isNamed(file)
        && !source.compression().isArchive()
        && watch.skips(file.relativePath(), 0, failure);
  }

  /** Whether binary files stay apart inside the sink's archive. */
  private boolean packsFiles() {
    return sink.compression().isArchive() && !names.isMerging();
  }

  /** Whether the dataset asks for this one file, without which the Copy has no point. */
  private boolean isNamed(SourceFile file) {
    return !Selection.hasPattern(source.storeSettings())
        && file.entry().path().equals(source.location().path());
  }

  private List<SourceFile> copyRecords(
      List<SourceFile> group, Format format, OutputFile target, TransferWatch watch) {
    Format.RecordWriter writer =
        format.writeRecords(target, sink.settings(), sink.formatSettings());
    for (SourceFile file : group) {
      watch.reading();
      source
          .read(file)
          .hierarchy()
          .orElseThrow()
          .spellRecords(record -> {
            watch.writing();
            writer.write(record);
            watch.reading();
            rows++;
            advance(0);
          });
      bytesRead += file.storedSize();
      advance(0);
    }
    watch.writing();
    writer.finish();
    return group;
  }

  private void advance(long bytesOfThisFile) {
    cancellation.check();
    long bytes = bytesRead + bytesOfThisFile;
    progress.accept(new Progress(rows, bytes, totalBytes == 0 ? 1 : (double) bytes / totalBytes));
  }

  private JsonNode record(int filesRead, JsonNode prepared) {
    ObjectNode record = Json.object().set("sink", prepared);
    ObjectNode report = record.putObject("report");
    report.put("dataRead", bytesRead).put("filesRead", filesRead).setAll(staged.report());
    if (sink.format() != null) {
      report.put("rowsRead", rows).put("rowsCopied", rows);
    }
    if (isMove) {
      ObjectNode originals = record.putObject("originals");
      copied.forEach(file -> originals.put(file.entry().path(), file.entry().version()));
      copied.stream()
          .filter(file -> file.entry().isLink())
          .forEach(link -> record.withObjectProperty("links").putNull(link.entry().path()));
      originals.propertyNames().stream()
          .filter(staged::holds)
          .forEach(record.putObject("namesakes")::putNull);
    }
    return record;
  }

  /**
   * Only the version that was copied goes. A file that has been written since, by someone else or
   * by this very copy, holds the only copy of its contents.
   */
  private void deleteOriginals() {
    FileStore store = source.store();
    store
        .sideBySide()
        .linksFirst(
            List.copyOf(commitRecord.path("originals").properties()),
            original -> commitRecord.path("links").has(original.getKey()),
            original ->
                store
                    .find(original.getKey())
                    .filter(file -> file.version().equals(original.getValue().asString()))
                    .filter(file -> !isOwnCopy(file))
                    .ifPresent(store::delete));
  }

  /**
   * S3 gives the same contents the same version, so there a file copied onto itself has no new one.
   */
  private boolean isOwnCopy(FileEntry file) {
    return commitRecord.path("namesakes").has(file.path())
        && sink.store().find(file.path()).equals(Optional.of(file));
  }
}
