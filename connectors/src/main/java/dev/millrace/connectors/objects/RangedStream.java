package dev.millrace.connectors.objects;

import dev.millrace.connectors.file.Background;
import dev.millrace.spi.BulkInput;
import dev.millrace.spi.file.FileEntry;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * One version of a file, read in ranges. Ranges grow and are fetched further ahead the longer the
 * reading goes on, so a look at a header wastes little, and a whole file arrives over several
 * connections. They are shared with the file's other streams.
 */
final class RangedStream extends BulkInput {
  private final ObjectClient client;
  private final Requests requests;
  private final FileEntry file;
  private final Range.Of origin;

  /** Where the reading counts as having begun, which for a whole file is long before its start. */
  private final long start;

  /** The one that is being read, and those after it. */
  private final Deque<Range> ranges = new ArrayDeque<>();

  private InputStream unread = nullInputStream();
  private long position;

  /**
   * Waits for the first range, so that a file which cannot be read fails as it is opened.
   *
   * @param isWantedWhole so that nothing can be fetched in vain
   */
  RangedStream(
      ObjectClient client, Requests requests, FileEntry file, long offset, boolean isWantedWhole) {
    this.client = client;
    this.requests = requests;
    this.file = file;
    this.start = isWantedWhole ? -Range.FULL_RUN : offset;
    this.position = offset;
    this.origin = new Range.Of(requests, file);
    if (position < file.size()) {
      advance();
    }
  }

  @Override
  protected int readSome(byte[] target, int offset, int length) throws IOException {
    if (position >= file.size()) {
      return -1;
    }
    int count = unread.readNBytes(target, offset, length);
    if (count == 0) {
      advance();
      count = unread.readNBytes(target, offset, length);
    }
    position += count;
    return count;
  }

  @Override
  public void close() {
    position = file.size();
    ranges.forEach(Range::giveBack);
    ranges.clear();
  }

  private void advance() {
    unread = nullInputStream();
    if (!ranges.isEmpty() && ranges.getFirst().end <= position) {
      ranges.removeFirst().giveBack();
    }
    int reach = Range.reach(origin, position, position - start);
    long next = ranges.isEmpty() ? position : ranges.getLast().end;
    while (ranges.size() < reach && next < file.size()) {
      ranges.add(Range.take(origin, next, next - start, this::request));
      next = ranges.getLast().end;
    }
    Range first = ranges.getFirst();
    try {
      unread = requests.await(first.bytes).open(position - first.start);
    } catch (RuntimeException failure) {
      // Nobody can close a stream that fails as it is opened.
      ranges.forEach(Range::giveBack);
      ranges.clear();
      throw failure;
    }
  }

  private CompletableFuture<Payload> request(long offset, int length) {
    return CompletableFuture.supplyAsync(() -> fetch(offset, length), Background.THREADS);
  }

  /** Another try asks only for what has not arrived. */
  private Payload fetch(long offset, int length) {
    Payload fetched = new Payload();
    requests.run(
        "read",
        file.path(),
        () -> {
          int arrived = (int) fetched.size();
          if (arrived < length) {
            client.read(file, offset + arrived, length - arrived, fetched);
          }
          if (fetched.size() < length) {
            throw new RequestFailure(RequestFailure.Kind.PASSING, "", "The answer was cut short.");
          } else if (fetched.size() > length) {
            throw new RequestFailure(
                RequestFailure.Kind.REFUSED,
                "",
                "The store sent more than the range that was asked for.");
          }
        });
    return fetched;
  }
}
