package dev.millrace.spi.convert;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Ticks;

/**
 * The days that short texts have been read as, in whatever spelling or format. A column of dates
 * has few different ones, and looking one up is many times quicker than reading it. For one thread.
 */
final class KnownDates {
  /** Longer text has a time of day, and seldom comes twice. */
  private static final int LONGEST = 12;

  private static final int MOST_SLOTS = 1 << 13;
  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final int DAY_SHIFT = 40;
  private static final long BELOW_DAY = (1L << DAY_SHIFT) - 1;

  /** For each slot, the first eight bytes; and then the length, the other bytes and the day. */
  private long[] entries = new long[2 * 16];

  private int count;

  static boolean isShort(BytesVector text, int row) {
    return text.length(row) > 0 && text.length(row) <= LONGEST;
  }

  /** The ticks of a short text; negative if it is not known. */
  long get(BytesVector text, int row) {
    long found = entries[find(front(text, row), back(text, row)) + 1];
    return found == 0 ? -1 : (found >>> DAY_SHIFT) * Ticks.PER_DAY;
  }

  /** Keeps only a midnight. A full table starts afresh, and larger unless it is at its largest. */
  void put(BytesVector text, int row, long ticks) {
    if (ticks < 0 || ticks >= Ticks.YEAR_10000 || ticks % Ticks.PER_DAY != 0) {
      return;
    }
    int slots = entries.length / 2;
    if (++count > slots - slots / 4) {
      entries = new long[2 * Math.min(2 * slots, MOST_SLOTS)];
      count = 1;
    }
    int at = find(front(text, row), back(text, row));
    entries[at] = front(text, row);
    entries[at + 1] = back(text, row) | (ticks / Ticks.PER_DAY) << DAY_SHIFT;
  }

  /** Its entry, or else an empty one. */
  private int find(long front, long back) {
    int last = entries.length - 2;
    int at = (int) (((front * MIXER + back) * MIXER) >>> 48) & last;
    while (entries[at + 1] != 0
        && (entries[at] != front || (entries[at + 1] & BELOW_DAY) != back)) {
      at = (at + 2) & last;
    }
    return at;
  }

  private static long front(BytesVector text, int row) {
    return word(text.data(), text.starts[row], text.ends[row]);
  }

  private static long back(BytesVector text, int row) {
    return word(text.data(), text.starts[row] + Long.BYTES, text.ends[row]) << Byte.SIZE
        | text.length(row);
  }

  private static long word(byte[] bytes, int start, int end) {
    int length = Math.min(end - start, Long.BYTES);
    return length <= 0
        ? 0
        : EightDigits.loadPadded(bytes, start) & (-1L >>> (Long.SIZE - length * Byte.SIZE));
  }
}
