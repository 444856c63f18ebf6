package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.BulkInput;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a source's small files whole, side by side and before they are asked for, and keeps the
 * latest. A small file costs more in waiting than in bytes, and a format opens it several times.
 * For the same reason it fetches the head of a larger one that is not on a disk. Thread-safe.
 */
final class ReadAhead {
  private static final int LARGEST_FILE = 4 << 20;
  private static final int HEAD = 512 << 10;
  private static final int LARGEST_ON_DISK = 256 << 10;
  private static final int MOST_BYTES_AHEAD = 8 << 20;

  /** Reading a file again from a disk costs less than keeping it through a garbage collection. */
  private static final int MOST_BYTES_AHEAD_ON_DISK = 1 << 20;

  /** A small file on a disk is read in less time than it takes to wake a thread for it. */
  private static final int RUN_ON_DISK = 16;

  /** About what holding a file takes beside its bytes. */
  private static final int OVERHEAD = 256;

  private final FileStore store;
  private final List<FileEntry> files;
  private final boolean areReadOnce;

  /** How many files one thread fetches in a row. */
  private final int run;

  /** As many again are kept of the files that have been opened. */
  private final int mostBytesAhead;

  private final Map<String, Integer> numbers = new HashMap<>();

  /** By number, the least recently used first. */
  private final Map<Integer, CompletableFuture<byte[]>> held = new LinkedHashMap<>(16, 0.75f, true);

  private long heldBytes;
  private int lastOpened = -1;

  /** It grows while files are opened in order, so a look at the first ones wastes little. */
  private int reach;

  /**
   * @param all in the order in which they will be read
   */
  ReadAhead(FileStore store, List<FileEntry> all, boolean areReadOnce) {
    this.store = store;
    this.areReadOnce = areReadOnce;
    boolean isOnDisk = store.rootOnDisk().isPresent();
    this.run = isOnDisk ? RUN_ON_DISK : 1;
    this.mostBytesAhead = isOnDisk ? MOST_BYTES_AHEAD_ON_DISK : MOST_BYTES_AHEAD;
    long largest = isOnDisk ? LARGEST_ON_DISK : areReadOnce ? LARGEST_FILE : Long.MAX_VALUE;
    this.files = all.stream().filter(file -> file.size() <= largest).toList();
    for (int number = 0; number < files.size(); number++) {
      numbers.put(files.get(number).path(), number);
    }
  }

  /** The same files, for a format that reads them in this order. */
  static List<StoredFile> ofAll(FileStore store, List<StoredFile> files) {
    ReadAhead ahead = new ReadAhead(store, files.stream().map(StoredFile::entry).toList(), false);
    return files.stream().map(file -> file.through(ahead)).toList();
  }

  /** As {@link FileStore#read}. A failure to fetch a file comes only when that file is opened. */
  InputStream read(FileEntry file, long offset) throws IOException {
    Integer number = numbers.get(file.path());
    int length = lengthHeld(file);
    if (number == null || (length < file.size() && offset >= length)) {
      return store.read(file, offset);
    }
    byte[] contents = Background.await(take(number));
    InputStream stream = new ByteArrayInputStream(contents, (int) Math.min(offset, length), length);
    return length == file.size() ? stream : withRest(stream, file);
  }

  /** The rest is opened only if the reader gets to it. */
  private InputStream withRest(InputStream head, FileEntry file) {
    return new BulkInput() {
      private @Nullable InputStream rest;

      @Override
      protected int readSome(byte[] target, int offset, int length) throws IOException {
        if (head.available() > 0) {
          return head.read(target, offset, length);
        }
        if (rest == null) {
          rest = store.read(file, HEAD);
        }
        return rest.read(target, offset, length);
      }

      @Override
      public void close() throws IOException {
        if (rest != null) {
          rest.close();
        }
      }
    };
  }

  private synchronized CompletableFuture<byte[]> take(int number) {
    if (!held.containsKey(number)) {
      fetch(List.of(number));
    }
    CompletableFuture<byte[]> wanted = requireNonNull(held.get(number));
    if (number > lastOpened || !held.containsKey(number + 1)) {
      fetchAfter(number);
    }
    lastOpened = number;
    if (areReadOnce) {
      held.remove(number);
      heldBytes -= weight(number);
    }
    for (Iterator<Integer> oldest = held.keySet().iterator(); heldBytes > 2L * mostBytesAhead; ) {
      heldBytes -= weight(oldest.next());
      oldest.remove();
    }
    return wanted;
  }

  private void fetchAfter(int number) {
    if (number > lastOpened && lastOpened >= 0) {
      reach = Math.min(store.parallelRequests() * run - 1, 2 * reach + 1);
    }
    if (held.containsKey(number + 1) && held.containsKey(number + Math.max(1, reach - run + 1))) {
      return; // There is no room for a whole run yet.
    }
    List<Integer> missing = new ArrayList<>();
    long bytes = 0;
    for (int next = number + 1; next <= number + reach && next < files.size(); next++) {
      bytes += weight(next);
      if (bytes <= mostBytesAhead && !held.containsKey(next)) {
        missing.add(next);
      }
    }
    for (int first = 0; first < missing.size(); first += run) {
      fetch(missing.subList(first, Math.min(first + run, missing.size())));
    }
  }

  private void fetch(List<Integer> inRow) {
    List<Runnable> reads = new ArrayList<>();
    for (int number : inRow) {
      heldBytes += weight(number);
      held.put(number, Background.start(() -> readHeld(files.get(number)), reads::add));
    }
    Background.THREADS.execute(() -> reads.forEach(Runnable::run));
  }

  private byte[] readHeld(FileEntry file) throws IOException {
    byte[] contents = new byte[lengthHeld(file)];
    try (InputStream stream = store.read(file, 0)) {
      // A store may notice only at the end that the file has changed.
      if (stream.readNBytes(contents, 0, contents.length) < contents.length
          || (contents.length == file.size() && stream.read() >= 0)) {
        throw new IOException("it is not of the size that the store gave");
      }
    }
    return contents;
  }

  private long weight(int number) {
    return (long) lengthHeld(files.get(number)) + OVERHEAD;
  }

  private static int lengthHeld(FileEntry file) {
    return file.size() <= LARGEST_FILE ? (int) file.size() : HEAD;
  }
}
