package dev.millrace.spi.convert;

import dev.millrace.spi.data.TwoLongs;

/** Writes decimal digits into arrays that have room for them. Each writer returns the new end. */
final class Digits {
  /** 10^0 to 10^18. */
  static final long[] POWERS = new long[19];

  /** The digits of two longs, rounded up to whole words. */
  static final int WIDE_WIDTH = TwoLongs.EIGHTS * EightDigits.WIDTH;

  private static final byte[] PAIRS = new byte[200];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
    for (int i = 0; i < 100; i++) {
      PAIRS[2 * i] = (byte) ('0' + i / 10);
      PAIRS[2 * i + 1] = (byte) ('0' + i % 10);
    }
  }

  private Digits() {}

  /** How many digits a value that is not negative has; none for zero. */
  static int count(long value) {
    // 1233 / 4096 is just under log10(2), so the guess is right or one short.
    int guess = ((Long.SIZE - Long.numberOfLeadingZeros(value)) * 1233) >>> 12;
    return value >= POWERS[guess] ? guess + 1 : guess;
  }

  static int writePair(byte[] array, int at, int value) {
    array[at] = PAIRS[2 * value];
    array[at + 1] = PAIRS[2 * value + 1];
    return at + 2;
  }

  /** Writes a value's last {@code width} digits, with leading zeros. */
  static int write(byte[] array, int at, long value, int width) {
    var unused = writeLast(array, at, value, width);
    return at + width;
  }

  /** Writes {@code value / 10^places}, for a value that is not negative. */
  static int writeDecimal(byte[] array, int at, long value, int places, byte point) {
    if (value < EightDigits.LIMIT && places < EightDigits.WIDTH) {
      return EightDigits.write(array, at, value, places, point);
    }
    if (places < EightDigits.WIDTH) {
      long front = value / EightDigits.LIMIT;
      long last = EightDigits.split(value - front * EightDigits.LIMIT);
      int end = writeDecimal(array, at, front, 0, point);
      EightDigits.writeAll(array, end, last);
      return EightDigits.writeFraction(array, end + EightDigits.WIDTH, last, places, point);
    }
    int wholeWidth = Math.max(1, count(value) - places);
    long whole = writeLast(array, at + wholeWidth + 1, value, places);
    array[write(array, at, whole, wholeWidth)] = point;
    return at + wholeWidth + 1 + places;
  }

  /**
   * Fills {@link #WIDE_WIDTH} bytes with the digits of {@link TwoLongs}, and zeros before them.
   * Returns their {@link #count}.
   *
   * @param groups room to work in
   */
  static int writeWide(byte[] array, long high, long low, int[] groups) {
    int used = TwoLongs.toEights(high, low, groups);
    for (int i = 0; i < TwoLongs.EIGHTS; i++) {
      long digits = i < used ? EightDigits.split(groups[i]) : 0;
      EightDigits.writeAll(array, WIDE_WIDTH - (i + 1) * EightDigits.WIDTH, digits);
    }
    return (used - 1) * EightDigits.WIDTH + count(groups[used - 1]);
  }

  /** Returns the digits that were left over. */
  private static long writeLast(byte[] array, int at, long value, int width) {
    long rest = value;
    int end = at + width;
    for (; end - at >= 2; end -= 2) {
      long next = rest / 100;
      writePair(array, end - 2, (int) (rest - next * 100));
      rest = next;
    }
    if (end > at) {
      long next = rest / 10;
      array[at] = (byte) ('0' + rest - next * 10);
      rest = next;
    }
    return rest;
  }
}
