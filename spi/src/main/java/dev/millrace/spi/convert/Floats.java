package dev.millrace.spi.convert;

import java.util.Arrays;
import tools.jackson.core.io.NumberOutput;

/** Takes floating-point numbers to and from their decimal digits, with no object for any. */
final class Floats {
  /** What {@link #write} may take or spoil. */
  static final int ROOM = 8 + NumberOutput.MAX_DOUBLE_BYTES;

  private static final int LEAST_PLAIN_EXPONENT = -4;
  private static final int MOST_PLAIN_EXPONENT = 14;

  /** Below these, every decimal survives a trip through binary floating point. */
  private static final long SAFE_IN_DOUBLE = 1_000_000_000_000_000L;

  private static final long SAFE_IN_SINGLE = 1_000_000;
  private static final int LARGEST_EXACT_POWER_IN_SINGLE = 10;

  /** With it, the digits as a double and what that leaves out are both exact. */
  private static final long MOST_DIGITS = 1L << 62;

  /** So far from a tie that the error of measuring does not matter. */
  private static final double CLEARLY_UNDER_HALF = 0.499;

  /** The powers of ten that a double holds exactly. */
  private static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private static final double[] INVERSES = Arrays.stream(POWERS).map(power -> 1 / power).toArray();

  private Floats() {}

  /**
   * The float nearest to {@code digits / 10^places}, if that surely rounds to those digits again,
   * and so loses none of them. Otherwise NaN.
   */
  static double keeping(long digits, int places, boolean isSingle) {
    if (places >= POWERS.length || digits <= -MOST_DIGITS || digits >= MOST_DIGITS) {
      return Double.NaN;
    }
    double power = POWERS[places];
    double rough = (double) digits;
    // Where both operands are exact, the division rounds correctly.
    if (!isSingle && Math.abs(digits) < SAFE_IN_DOUBLE) {
      return rough / power;
    }
    if (isSingle && Math.abs(digits) < SAFE_IN_SINGLE && places <= LARGEST_EXACT_POWER_IN_SINGLE) {
      return (float) rough / (float) power;
    }
    double leftOut = (double) (digits - (long) rough);
    // The guess is checked below, so it need not wait for exact divisions.
    double guess = rough * INVERSES[places];
    guess -= (Math.fma(guess, power, -rough) - leftOut) * INVERSES[places];
    double nearest = isSingle ? (float) guess : guess;
    // These are in units of the last digit. The gap to the next float is smaller toward zero.
    double error = Math.abs(Math.fma(nearest, power, -rough) - leftOut);
    double size = Math.abs(nearest);
    double gap = (size - (isSingle ? Math.nextDown((float) size) : Math.nextDown(size))) * power;
    return error < CLEARLY_UNDER_HALF * Math.min(gap, 1) ? nearest : Double.NaN;
  }

  /** Writes the fewest digits that read back as the value, as .NET does. Returns their end. */
  static int write(byte[] array, int at, double value, boolean isSingle, byte point) {
    // These spell as Java does: with a point and a digit after it, and then perhaps an exponent.
    int end =
        isSingle
            ? NumberOutput.outputFloat((float) value, array, at)
            : NumberOutput.outputDouble(value, array, at);
    if (!Double.isFinite(value)) {
      return end;
    }
    int first = array[at] == '-' ? at + 1 : at;
    int mark = exponentMark(array, first, end);
    int digitsEnd = array[mark - 2] == '.' && array[mark - 1] == '0' ? mark - 2 : mark;
    int result = mark == end ? digitsEnd : applyExponent(array, first, digitsEnd, mark, end);
    for (int i = first; point != '.' && i < result; i++) {
      array[i] = array[i] == '.' ? point : array[i];
    }
    return result;
  }

  /** The end if there is none. It has at most a sign and three digits after it. */
  private static int exponentMark(byte[] array, int first, int end) {
    for (int at = end - 2; at > first && at >= end - 5; at--) {
      if (array[at] == 'E') {
        return at;
      }
    }
    return end;
  }

  private static int applyExponent(byte[] array, int first, int digitsEnd, int mark, int end) {
    boolean isSmall = array[mark + 1] == '-';
    int size = 0;
    for (int at = mark + (isSmall ? 2 : 1); at < end; at++) {
      size = size * 10 + (array[at] - '0');
    }
    int places = Math.max(0, digitsEnd - first - 2);
    if (isSmall ? -size < LEAST_PLAIN_EXPONENT : size > MOST_PLAIN_EXPONENT) {
      array[digitsEnd] = 'E';
      array[digitsEnd + 1] = (byte) (isSmall ? '-' : '+');
      return Digits.write(array, digitsEnd + 2, size, size < 100 ? 2 : 3);
    }
    if (isSmall) {
      System.arraycopy(array, first + 2, array, first + 2 + size, places);
      array[first + 1 + size] = array[first];
      Digits.write(array, first, 0, 1 + size);
      array[first + 1] = '.';
      return first + 2 + size + places;
    }
    for (int place = 0; place < size; place++) {
      array[first + 1 + place] = place < places ? array[first + 2 + place] : (byte) '0';
    }
    array[first + 1 + size] = '.';
    return places > size ? digitsEnd : first + 1 + size;
  }
}
