package dev.millrace.spi.convert;

import dev.millrace.spi.data.BytesVector;
import java.util.Arrays;

/**
 * What short texts have been read as, in whatever spelling or format. A column of dates has few
 * different ones, and looking one up is many times quicker than reading it. For one thread.
 */
final class KnownDates {
  static final long UNKNOWN = Long.MIN_VALUE;

  /** Longer text has a time of day, and seldom comes twice. */
  private static final int LONGEST = 12;

  private static final int SLOT_BITS = 13;
  private static final int MOST = 3 << (SLOT_BITS - 2);
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** The first eight bytes; the others, with the length; and the ticks. */
  private static final int ENTRY = 3;

  private final long[] entries = new long[ENTRY << SLOT_BITS];
  private int count;

  static boolean isShort(BytesVector text, int row) {
    return text.length(row) > 0 && text.length(row) <= LONGEST;
  }

  /** The ticks of a short text, or {@link #UNKNOWN}. */
  long get(BytesVector text, int row) {
    int at = find(front(text, row), back(text, row));
    return entries[at + 1] == 0 ? UNKNOWN : entries[at + 2];
  }

  void put(BytesVector text, int row, long ticks) {
    if (++count > MOST) {
      Arrays.fill(entries, 0);
      count = 1;
    }
    int at = find(front(text, row), back(text, row));
    entries[at] = front(text, row);
    entries[at + 1] = back(text, row);
    entries[at + 2] = ticks;
  }

  /** Its entry, or else an empty one. */
  private int find(long front, long back) {
    int at = ENTRY * (int) (((front * MIXER + back) * MIXER) >>> (Long.SIZE - SLOT_BITS));
    while (entries[at + 1] != 0 && (entries[at] != front || entries[at + 1] != back)) {
      at = at + ENTRY == entries.length ? 0 : at + ENTRY;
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
