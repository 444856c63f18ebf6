package dev.millrace.spi.convert;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Ticks;

/**
 * Reads runs of {@code yyyy-MM-dd}, on one thread. Data keeps to few months, so the first eight
 * bytes are looked up, and only the day is read.
 */
final class IsoDates {
  private static final int LENGTH = 10;

  private static final int SLOT_BITS = 11;

  /** With it, no two months from 1970 to 2040 share a slot. */
  private static final long MIXER = 0x5C6D4F698A2D83CBL;

  /** By slot, a month's first eight bytes. */
  private final long[] fronts = new long[1 << SLOT_BITS];

  /** By slot, the day before a month, above a byte for its length. */
  private final int[] months = new int[1 << SLOT_BITS];

  /**
   * Reads rows as ticks, and passes over NULLs.
   *
   * @return the first row that is anything else; {@code size} if none is
   */
  int parse(BytesVector text, int from, int size, long[] ticks) {
    int row = from;
    while ((row = parseKnown(text, row, size, ticks)) < size && learn(text, row)) {}
    return row;
  }

  private int parseKnown(BytesVector text, int from, int size, long[] ticks) {
    byte[] bytes = text.data();
    for (int row = from; row < size; row++) {
      if (text.nulls[row]) {
        continue;
      }
      int start = text.starts[row];
      if (text.ends[row] - start != LENGTH) {
        return row;
      }
      long front = EightDigits.load(bytes, start);
      int slot = slotOf(front);
      int month = months[slot];
      int day = EightDigits.parseLastTwo(EightDigits.load(bytes, start + 2));
      if (fronts[slot] != front || day < 1 || day > (byte) month) {
        return row;
      }
      ticks[row] = ((month >> Byte.SIZE) + day) * Ticks.PER_DAY;
    }
    return size;
  }

  /** Returns whether the row starts with a month that was not known. */
  private boolean learn(BytesVector text, int row) {
    if (text.ends[row] - text.starts[row] != LENGTH) {
      return false;
    }
    long front = EightDigits.load(text.data(), text.starts[row]);
    int slot = slotOf(front);
    int spelt = EightDigits.parseMonth(front);
    int year = spelt / 100;
    int month = spelt % 100;
    if (fronts[slot] == front || year < 1 || month < 1 || month > 12) {
      return false;
    }
    int first = Days.of(year, month, 1);
    fronts[slot] = front;
    months[slot] =
        (first - 1) << Byte.SIZE | (Days.of(year + month / 12, month % 12 + 1, 1) - first);
    return true;
  }

  private static int slotOf(long front) {
    return (int) ((front * MIXER) >>> (Long.SIZE - SLOT_BITS));
  }
}
