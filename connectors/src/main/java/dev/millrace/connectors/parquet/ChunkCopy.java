package dev.millrace.connectors.parquet;

import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Some column chunks of a file, on the local disk. Rows need a page of each column in turn, and a
 * store that is far away gives its bytes quickly only in their own order.
 */
final class ChunkCopy implements AutoCloseable {
  /** Reading through this much costs less than a new request. */
  private static final int LONGEST_GAP = 1 << 20;

  /**
   * @param end in the file
   * @param place where it starts in the copy
   */
  private record Run(long end, long place) {}

  private final ScratchFile bytes = new ScratchFile("a Parquet file's row group");

  /** By where they start in the file. */
  private final NavigableMap<Long, Run> runs = new TreeMap<>();

  /** Replaces what it holds. The chunks lie within the file. */
  void fill(InputFile file, List<Footer.Chunk> chunks) {
    runs.clear();
    bytes.clear();
    NavigableMap<Long, Long> ends = new TreeMap<>();
    for (Footer.Chunk chunk :
        chunks.stream().sorted(Comparator.comparingLong(Footer.Chunk::start)).toList()) {
      boolean isNear = !ends.isEmpty() && chunk.start() - ends.lastEntry().getValue() < LONGEST_GAP;
      long start = isNear ? ends.lastKey() : chunk.start();
      ends.merge(start, chunk.start() + chunk.length(), Math::max);
    }
    ends.forEach((start, end) -> fetch(file, start, end));
  }

  /** False if it does not hold those bytes of the file. */
  boolean read(long start, byte[] into, int length) {
    Map.Entry<Long, Run> run = runs.floorEntry(start);
    if (run == null || start + length > run.getValue().end()) {
      return false;
    }
    bytes.read(run.getValue().place() + start - run.getKey(), into, 0, length);
    return true;
  }

  @Override
  public void close() {
    bytes.close();
  }

  private void fetch(InputFile file, long start, long end) {
    long place = bytes.size();
    byte[] buffer = new byte[Ranges.LARGEST_READ];
    try (InputStream stream = file.open(start)) {
      for (long left = end - start; left > 0; left -= buffer.length) {
        int count = (int) Math.min(left, buffer.length);
        Ranges.fill(stream, buffer, count);
        bytes.append(buffer, 0, count);
      }
    } catch (IOException failure) {
      throw file.unreadable(failure);
    }
    runs.put(start, new Run(end, place));
  }
}
