package dev.millrace.runtime.copy;

import dev.millrace.runtime.copy.Stopwatch.Stage;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Tally;
import dev.millrace.spi.file.TransferWatch.Fault;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.Progress;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Counts what a copy does, and gives it as progress and as ADF's output. Thread-safe. */
final class CopyReport {
  private final Instant start = Instant.now();
  private final Dataset input;
  private final Dataset output;
  private final FaultTolerance tolerance;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong skipped = new AtomicLong();
  private final AtomicLong empty = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicInteger readers = new AtomicInteger(1);
  private final Map<String, Long> truncated = new ConcurrentSkipListMap<>();
  private final Stopwatch stopwatch = new Stopwatch(System::nanoTime);
  private final SkipReasons skipReasons = new SkipReasons();
  private volatile long expectedBytes = -1;
  private volatile long files = -1;
  private volatile boolean isVerified;
  private volatile boolean skippedInconsistentData;

  CopyReport(Dataset input, Dataset output, FaultTolerance tolerance) {
    this.tolerance = tolerance;
    this.input = input;
    this.output = output;
  }

  void expect(List<Part> parts, boolean areFiles) {
    LongSummaryStatistics sizes =
        parts.stream().mapToLong(Part::estimatedBytes).summaryStatistics();
    expectedBytes = sizes.getMin() < 0 ? -1 : sizes.getSum();
    files = areFiles ? parts.size() : -1;
  }

  void countRead(long moreRows, long moreBytes) {
    rows.addAndGet(moreRows);
    bytes.addAndGet(moreBytes);
  }

  void countEmpty(long moreRows) {
    empty.addAndGet(moreRows);
  }

  void countSkipped(long moreRows, String code, @Nullable String column) {
    skipped.addAndGet(moreRows);
    skipReasons.count(code, column, moreRows);
  }

  void countSkippedFile(String code) {
    skipReasons.count(code, null, 1);
  }

  /** Says what the whole copy waits for from now on. */
  void enter(Stage stage) {
    stopwatch.enter(stage);
  }

  long rowsRead() {
    return rows.get();
  }

  long bytesRead() {
    return bytes.get();
  }

  long emptyRows() {
    return empty.get();
  }

  Map<String, Long> truncations() {
    return Map.copyOf(truncated);
  }

  /** The rows that the sink should have. */
  long rowsToCopy() {
    return rows.get() - skipped.get();
  }

  /** Does the work for one file, and says what it came to. */
  Tally tally(Runnable work) {
    long rowsBefore = rowsToCopy();
    long bytesBefore = bytes.get();
    long lossesBefore = losses();
    work.run();
    return new Tally(
        rowsToCopy() - rowsBefore, bytes.get() - bytesBefore, losses() == lossesBefore);
  }

  private long losses() {
    return skipped.get() + truncated.values().stream().mapToLong(Long::longValue).sum();
  }

  void markVerified() {
    isVerified = true;
  }

  void markInconsistentDataSkipped() {
    skippedInconsistentData = true;
  }

  void countReaders(int atOnce) {
    readers.accumulateAndGet(atOnce, Math::max);
  }

  void countTruncated(String column, long values) {
    if (values > 0) {
      truncated.merge(column, values, Long::sum);
    }
  }

  Progress progress() {
    long done = bytes.get();
    long doneRows = rows.get();
    double fraction = expectedBytes > 0 ? Math.min(1, (double) done / expectedBytes) : -1;
    ObjectNode details = details(doneRows, done);
    return new Progress(
        doneRows, done, fraction, files < 0 ? details : details.put("files", files));
  }

  /** What ADF's output has no place for. The series grows with these calls, not with batches. */
  ObjectNode details(long rowsRead, long bytesRead) {
    ObjectNode details = stopwatch.read(rowsRead, bytesRead);
    skipReasons.addTo(details);
    return details;
  }

  /**
   * @param written the sink's own report
   */
  ObjectNode succeeded(ObjectNode written) {
    ObjectNode counts = counts(rowsToCopy()).setAll(written);
    if (emptyRows() > 0) {
      counts.put("emptyRowsRead", emptyRows());
    }
    if (!truncated.isEmpty()) {
      truncated.forEach(counts.putObject("valuesTruncated")::put);
    }
    return describe(counts, null);
  }

  /** Nothing was copied, but for the instalments of many files. */
  ObjectNode failed(MillraceException failure, Recovery recovery) {
    return describe(recovery.addKept(counts(0)), failure);
  }

  private ObjectNode counts(long rowsCopied) {
    ObjectNode counts = Json.object().put("dataRead", bytes.get()).put("dataWritten", 0);
    if (files >= 0) {
      counts.put("filesRead", files);
    }
    counts.put("rowsRead", rows.get()).put("rowsCopied", rowsCopied);
    return tolerance.skipsRows() ? counts.put("rowsSkipped", skipped.get()) : counts;
  }

  private ObjectNode verification(@Nullable MillraceException failure) {
    boolean foundInconsistency =
        failure != null
            && (failure.code().equals(Sink.INCONSISTENT)
                || failure.code().equals(Fault.CHANGED.code()));
    if (!tolerance.verifies() || (failure != null && !foundInconsistency)) {
      return Json.object().put("VerificationResult", "NotVerified");
    }
    return Json.object()
        .put("VerificationResult", isVerified || foundInconsistency ? "Verified" : "Unsupported")
        .put(
            "InconsistentData",
            foundInconsistency ? "Found" : skippedInconsistentData ? "Skipped" : "None");
  }

  /** Adds what every Copy's output has to its counts, which include {@code dataRead}. */
  ObjectNode describe(ObjectNode counts, @Nullable MillraceException failure) {
    long milliseconds = Math.max(1, Duration.between(start, Instant.now()).toMillis());
    long seconds = Math.round(milliseconds / 1000.0);
    double kilobytesPerSecond = counts.path("dataRead").asDouble(0) / 1.024 / milliseconds;
    counts
        .put("sourcePeakConnections", readers.get())
        .put("sinkPeakConnections", 1)
        .put("copyDuration", seconds)
        .put("throughput", BigDecimal.valueOf(Math.round(kilobytesPerSecond * 1000), 3))
        .put("usedDataIntegrationUnits", 0)
        .put("usedParallelCopies", readers.get());
    ArrayNode errors = counts.putArray("errors");
    if (failure != null) {
      errors.addObject().put("Code", failure.code()).put("Message", failure.getMessage());
    }
    counts.set("dataConsistencyVerification", verification(failure));
    ObjectNode details = counts.putArray("executionDetails").addObject();
    details.putObject("source").put("type", input.linkedService().declaredType());
    details.putObject("sink").put("type", output.linkedService().declaredType());
    details
        .put("status", failure == null ? "Succeeded" : "Failed")
        .put("start", start.toString())
        .put("duration", seconds)
        .put("usedDataIntegrationUnits", 0)
        .put("usedParallelCopies", readers.get());
    ObjectNode profile = details.putObject("profile");
    profile.putObject("queue").put("status", "Completed").put("duration", 0);
    profile.putObject("transfer").put("status", "Completed").put("duration", seconds);
    details
        .putObject("detailedDurations")
        .put("queuingDuration", 0)
        .put("transferDuration", seconds);
    details.set(
        "millrace", details(counts.path("rowsRead").asLong(0), counts.path("dataRead").asLong(0)));
    return counts;
  }
}
