package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.BulkInput;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.FileEntry;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads ranges of archives. The stream that was used last stays open, so that entries read in order
 * cost one request to the store and one pass of its codec. Thread-safe.
 */
final class Ranges implements AutoCloseable {
  /** Reading this far ahead is cheaper than a new request. */
  private static final int LONGEST_SKIP = 1 << 20;

  /**
   * A file server that has been asked for an archive so often is asked once more, for all of it.
   */
  private static final int MOST_REQUESTS = 12;

  private record Cursor(StoredFile file, InputStream stream, long position) {
    boolean leadsTo(StoredFile wanted, long start) {
      return file.equals(wanted)
          && start >= position
          && (start - position <= LONGEST_SKIP || !file.isSeekable());
    }

    void close() {
      try {
        stream.close();
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  private final AtomicReference<@Nullable Cursor> parked = new AtomicReference<>();

  // Guarded by this object's lock. The archives' copies lie end to end.
  private final Map<FileEntry, Integer> requests = new HashMap<>();
  private final Map<FileEntry, Long> placesOfCopies = new HashMap<>();
  private @Nullable ScratchFile copies;

  /** The stream ends early if the file does. */
  InputStream open(StoredFile file, long start, long length) {
    Cursor last = parked.getAndSet(null);
    if (last != null && last.leadsTo(file, start)) {
      return new Range(last, start, start + length);
    }
    if (last != null) {
      last.close();
    }
    InputStream stream = openCopy(file, start).orElseGet(() -> file.open(start));
    return new Range(new Cursor(file, stream, start), start, start + length);
  }

  /** A format opens each file of an archive several times, and from several threads. */
  private synchronized Optional<InputStream> openCopy(StoredFile file, long start) {
    if (!file.prefersOnePass()
        || !file.isSeekable()
        || requests.merge(file.entry(), 1, Integer::sum) <= MOST_REQUESTS) {
      return Optional.empty();
    }
    if (copies == null) {
      copies = new ScratchFile("an archive");
    }
    if (!placesOfCopies.containsKey(file.entry())) {
      long place = copies.size();
      try (InputStream whole = file.open(0)) {
        copies.append(whole);
      } catch (IOException e) {
        throw file.unreadable(e);
      }
      placesOfCopies.put(file.entry(), place);
    }
    long place = requireNonNull(placesOfCopies.get(file.entry()));
    return Optional.of(copies.open(place + start, place + file.storedSize()));
  }

  @Override
  public synchronized void close() {
    try (var unused = copies) {
      park(null);
    }
  }

  private void park(@Nullable Cursor cursor) {
    Cursor displaced = parked.getAndSet(cursor);
    if (displaced != null) {
      displaced.close();
    }
  }

  private final class Range extends BulkInput {
    private final Cursor cursor;
    private final long start;
    private final long end;
    private long position;
    private boolean isClosed;

    Range(Cursor cursor, long start, long end) {
      this.cursor = cursor;
      this.start = start;
      this.end = end;
      this.position = cursor.position();
    }

    @Override
    protected int readSome(byte[] target, int offset, int length) throws IOException {
      if (position < start) {
        cursor.stream().skipNBytes(start - position);
        position = start;
      }
      if (position == end) {
        return -1;
      }
      int count = cursor.stream().read(target, offset, (int) Math.min(length, end - position));
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() {
      if (!isClosed) {
        isClosed = true;
        park(new Cursor(cursor.file(), cursor.stream(), position));
      }
    }
  }
}
