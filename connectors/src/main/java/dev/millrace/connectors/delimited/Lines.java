package dev.millrace.connectors.delimited;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;

/**
 * A few of a batch's rows while they are spelt a column at a time, which takes half the steps of
 * going along each row. Each line grows in room of its own until they are joined.
 */
final class Lines {
  /** So many stay in the processor's nearest cache. */
  private static final int MOST = 64;

  private static final int FEWEST = 8;
  private static final int CACHE_LINE = 64;
  private static final int USUAL_BYTES = 256 << 10;

  /** Spells the field that a line has left out, with what follows it. */
  interface GapFiller {
    void fill(int row, int column);
  }

  /** Where each line ends so far, by its row in the batch. */
  final int[] ends = new int[Batch.CAPACITY];

  byte[] bytes = {};

  /** The first row in hand. */
  int first;

  /** The row after the last in hand. */
  int end;

  private final int width;
  private final int[] gapCounts = new int[MOST];

  /** For each line, and each of its gaps, the place in {@link #bytes} and then the column. */
  private int[] gaps = {};

  private int room;

  Lines(int width) {
    this.width = width;
  }

  /**
   * Starts empty lines for some of the rows in a range.
   *
   * @param mostBytes of any line
   */
  void start(int from, int to, int mostBytes) {
    // Lines that lay a power of two apart would compete for the same few places in the cache.
    room = (Math.ceilDiv(mostBytes, CACHE_LINE) | 1) * CACHE_LINE;
    int count = Math.min(to - from, Math.clamp(USUAL_BYTES / room, FEWEST, MOST));
    if (bytes.length < count * room) {
      bytes = new byte[count * room];
    }
    if (gaps.length < count * 2 * width) {
      gaps = new int[count * 2 * width];
    }
    first = from;
    end = from + count;
    for (int line = 0; line < count; line++) {
      ends[from + line] = line * room;
      gapCounts[line] = 0;
    }
  }

  void addGap(int row, int column) {
    int line = row - first;
    int gap = 2 * (line * width + gapCounts[line]++);
    gaps[gap] = ends[row];
    gaps[gap + 1] = column;
  }

  /**
   * @param filler appends to the same bytes
   */
  void join(Bytes into, GapFiller filler) {
    for (int line = 0; line < end - first; line++) {
      int from = line * room;
      for (int gap = 2 * line * width, left = gapCounts[line]; left > 0; left--, gap += 2) {
        into.append(bytes, from, gaps[gap] - from);
        from = gaps[gap];
        filler.fill(first + line, gaps[gap + 1]);
      }
      into.append(bytes, from, ends[first + line] - from);
    }
  }
}
