package dev.millrace.spi.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Whole numbers of up to 38 digits, as the high and the low half of their two's complement. */
public final class TwoLongs {
  /** What {@link #toEights} divides by. */
  public static final int EIGHT_DIGITS = 100_000_000;

  /** The most groups that it gives. */
  public static final int EIGHTS = 5;

  /** The high half of each power of ten. */
  private static final long[] HIGH_POWERS = new long[DecimalVector.DIGITS_IN_TWO_LONGS + 1];

  static {
    long low = 1;
    for (int i = 1; i < HIGH_POWERS.length; i++, low *= 10) {
      HIGH_POWERS[i] = highOfProduct(HIGH_POWERS[i - 1], low, 10);
    }
  }

  private TwoLongs() {}

  /** Whether the high half alone shows that a number has at most so many digits. */
  public static boolean surelyFits(long high, int digits) {
    long limit = HIGH_POWERS[Math.clamp(digits, 0, HIGH_POWERS.length - 1)];
    return high < limit && high > -limit;
  }

  /** For a factor that is not negative. The low half is that of the low half's product. */
  public static long highOfProduct(long high, long low, long factor) {
    return high * factor + Math.unsignedMultiplyHigh(low, factor);
  }

  /** The low half is that of the low half's negation. */
  public static long highOfNegation(long high, long low) {
    return low == 0 ? -high : ~high;
  }

  /**
   * Puts its digits, without the sign, into groups of eight with the least first.
   *
   * @return how many, which is at least one
   */
  public static int toEights(long high, long low, int[] groups) {
    long top = high < 0 ? highOfNegation(high, low) : high;
    long rest = high < 0 ? -low : low;
    int count = 0;
    while (top != 0 || rest < 0) {
      // Long division, by pieces so short that a remainder fits in front of each.
      long middle = (top % EIGHT_DIGITS) << Integer.SIZE | rest >>> Integer.SIZE;
      long bottom = (middle % EIGHT_DIGITS) << Integer.SIZE | (rest & 0xFFFF_FFFFL);
      groups[count++] = (int) (bottom % EIGHT_DIGITS);
      top /= EIGHT_DIGITS;
      rest = (middle / EIGHT_DIGITS) << Integer.SIZE | bottom / EIGHT_DIGITS;
    }
    do {
      groups[count++] = (int) (rest % EIGHT_DIGITS);
      rest /= EIGHT_DIGITS;
    } while (rest != 0);
    return count;
  }

  public static BigDecimal toDecimal(long high, long low, int scale) {
    ByteBuffer digits = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low);
    return new BigDecimal(new BigInteger(digits.array()), scale);
  }
}
