package dev.millrace.connectors.postgres;

import static dev.millrace.connectors.postgres.BigEndian.getLong;
import static dev.millrace.connectors.postgres.BigEndian.getShort;
import static dev.millrace.connectors.postgres.BigEndian.putLong;
import static dev.millrace.connectors.postgres.BigEndian.putShort;
import static dev.millrace.spi.data.DecimalVector.DIGITS_IN_TWO_LONGS;

import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.TwoLongs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/**
 * The binary form of {@code numeric}. Four 16-bit fields come first: the number of groups, the
 * power of 10,000 of the first group, the sign and the scale. Then come groups of four digits,
 * aligned on the decimal point.
 */
final class Numerics {
  private static final int HEADER = 8;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;
  private static final int NOT_A_NUMBER = 0xC000;
  private static final int INFINITY = 0xD000;
  private static final int NEGATIVE_INFINITY = 0xF000;
  private static final int MOST_WHOLE_DIGITS = 131_072;
  private static final int GREATEST_SCALE = 16_383;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  /** In a header: more than three groups, a value that is not finite, or a scale above 15. */
  private static final long NOT_SHORT = 0xFFFC_0000_BFFF_FFF0L;

  private static final int LEAST_SHIFT = -11;
  private static final double[] FRACTIONS =
      LongStream.of(POWERS).mapToDouble(power -> 1.0 / power).toArray();

  private Numerics() {}

  /**
   * Decodes a column. A number of up to three groups, as most are, takes no branch on its length.
   */
  static void decode(byte[] bytes, int[] starts, int size, DecimalVector vector) {
    int lastWord = bytes.length - HEADER - Long.BYTES;
    for (int row = 0; row < size; row++) {
      if (vector.nulls[row]) {
        continue;
      }
      int at = starts[row];
      long header = getLong(bytes, at);
      int scale = (short) header;
      // The power of ten that takes three groups to the unscaled number.
      int shift = 4 * ((short) (header >> 32) - 2) + scale;
      if ((header & NOT_SHORT) != 0 || shift > 0 || shift < LEAST_SHIFT || at > lastWord) {
        decode(bytes, at, vector, row);
        continue;
      }
      long groups = getLong(bytes, at + HEADER) & ~(-1L >>> (16 * (header >>> 48)));
      long digits =
          ((groups >>> 48) * BASE + (groups >>> 32 & 0xFFFF)) * BASE + (groups >>> 16 & 0xFFFF);
      // The digits that go are zeros, so the quotient is whole. It is below 10^12, where a double
      // errs by less than 0.001, so rounding finds it exactly.
      long unscaled = (long) (digits * FRACTIONS[-shift] + 0.5);
      vector.unscaled[row] = (header & (long) NEGATIVE << 16) == 0 ? unscaled : -unscaled;
      vector.scales[row] = (byte) scale;
    }
  }

  static void decode(byte[] bytes, int at, DecimalVector vector, int row) {
    int groups = getShort(bytes, at) & 0xFFFF;
    int wholeGroups = getShort(bytes, at + 2) + 1;
    int sign = getShort(bytes, at + 4) & 0xFFFF;
    int scale = getShort(bytes, at + 6);
    if (sign > NEGATIVE) {
      vector.setNotFinite(
          row,
          sign == NOT_A_NUMBER
              ? Double.NaN
              : sign == INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
      return;
    }
    if (Math.max(0, 4 * wholeGroups) + scale > DIGITS_IN_TWO_LONGS) {
      BigDecimal magnitude =
          new BigDecimal(whole(bytes, at + HEADER, groups), 4 * (groups - wholeGroups))
              .setScale(scale);
      vector.set(row, sign == NEGATIVE ? magnitude.negate() : magnitude);
      return;
    }
    long high = 0;
    long low = 0;
    for (int i = 0, left = 4 * wholeGroups + scale; left > 0; i++, left -= 4) {
      long group = i < groups ? getShort(bytes, at + HEADER + 2 * i) : 0;
      long digits = left < 4 ? dropDigits(group, 4 - left) : group;
      long factor = POWERS[Math.min(left, 4)];
      high = TwoLongs.highOfProduct(high, low, factor);
      low = low * factor + digits;
      high += Long.compareUnsigned(low, digits) < 0 ? 1 : 0;
    }
    if (sign == NEGATIVE) {
      high = TwoLongs.highOfNegation(high, low);
      low = -low;
    }
    vector.set(row, high, low, scale);
  }

  /** Halves the work, so that a very long number does not take quadratic time. */
  private static BigInteger whole(byte[] bytes, int at, int groups) {
    if (groups <= 4) {
      long digits = 0;
      for (int i = 0; i < groups; i++) {
        digits = digits * BASE + getShort(bytes, at + 2 * i);
      }
      return BigInteger.valueOf(digits);
    }
    int low = lowGroups(groups);
    return whole(bytes, at, groups - low)
        .multiply(baseToThe(low))
        .add(whole(bytes, at + 2 * (groups - low), low));
  }

  /** The reverse of {@link #whole}. */
  private static void putWhole(BigInteger number, byte[] bytes, int at, int groups) {
    if (groups <= 4) {
      putGroups(number.longValue(), bytes, at, at + 2 * groups);
      return;
    }
    int low = lowGroups(groups);
    BigInteger[] parts = number.divideAndRemainder(baseToThe(low));
    putWhole(parts[0], bytes, at, groups - low);
    putWhole(parts[1], bytes, at + 2 * (groups - low), low);
  }

  private static void putGroups(long number, byte[] bytes, int start, int end) {
    long rest = number;
    for (int place = end - 2; place >= start; place -= 2) {
      long higher = rest / BASE;
      putShort(bytes, place, (int) (rest - higher * BASE));
      rest = higher;
    }
  }

  private static int lowGroups(int groups) {
    return groups <= 12 ? 4 : groups / 2;
  }

  private static BigInteger baseToThe(int groups) {
    return groups == 4 ? BigInteger.valueOf(POWERS[16]) : BigInteger.TEN.pow(4 * groups);
  }

  /** Drops 1 to 4 digits. Dividing by a constant is many times faster than by a variable. */
  private static long dropDigits(long digits, int count) {
    return switch (count) {
      case 1 -> digits / 10;
      case 2 -> digits / 100;
      case 3 -> digits / 1000;
      default -> digits / BASE;
    };
  }

  /** The bytes that {@link #encode(long, int, byte[], int, int)} needs. */
  static int length(long unscaled, int scale) {
    long magnitude = Math.abs(unscaled) | 1;
    int guess =
        ((64 - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12; // log10(2) is 1233/4096
    int digits = magnitude >= POWERS[guess] ? guess + 1 : guess;
    return HEADER + 2 * ((digits + (-scale & 3) + 3) >> 2);
  }

  static void encode(long unscaled, int scale, byte[] bytes, int at, int length) {
    int groups = (length - HEADER) >> 1;
    int padding = -scale & 3;
    int weight = groups - 1 - ((scale + padding) >> 2);
    putLong(bytes, at, header(groups, weight, unscaled < 0, scale));
    long magnitude = Math.abs(unscaled);
    long rest = dropDigits(magnitude, 4 - padding);
    putShort(
        bytes, at + length - 2, (int) ((magnitude - rest * POWERS[4 - padding]) * POWERS[padding]));
    putGroups(rest, bytes, at + HEADER, at + length - 2);
  }

  /** Encodes a wide value. */
  static byte[] encode(DecimalVector vector, int row, String column) {
    if (!vector.isFinite(row)) {
      double special = vector.notFinite(row);
      byte[] bytes = new byte[HEADER];
      putShort(
          bytes,
          4,
          Double.isNaN(special) ? NOT_A_NUMBER : special > 0 ? INFINITY : NEGATIVE_INFINITY);
      return bytes;
    }
    if (vector.isInTwoLongs(row)) {
      return encode(vector.high(row), vector.low(row), vector.wideScale(row));
    }
    BigDecimal value = vector.get(row);
    int scale = value.scale();
    if (scale > GREATEST_SCALE || value.precision() - scale > MOST_WHOLE_DIGITS) {
      throw new BadRowException(
          "DecimalTooLong",
          row,
          column,
          "The value has more digits than PostgreSQL's numeric holds. Load it into a text column.");
    }
    int padding = -scale & 3;
    int groups = (value.precision() + padding + 3) / 4;
    byte[] bytes = new byte[HEADER + 2 * groups];
    putLong(
        bytes, 0, header(groups, groups - 1 - (scale + padding) / 4, value.signum() < 0, scale));
    BigInteger padded = value.unscaledValue().abs().multiply(BigInteger.valueOf(POWERS[padding]));
    putWhole(padded, bytes, HEADER, groups);
    return bytes;
  }

  /** The server drops the leading groups that are zero. */
  private static byte[] encode(long high, long low, int scale) {
    int[] eights = new int[TwoLongs.EIGHTS];
    int used = TwoLongs.toEights(high, low, eights);
    int padding = -scale & 3;
    int groups = 2 * used + 1;
    byte[] bytes = new byte[HEADER + 2 * groups];
    putLong(bytes, 0, header(groups, groups - 1 - (scale + padding) / 4, high < 0, scale));
    long carry = 0;
    for (int i = 0, end = bytes.length; i < used; i++, end -= 4) {
      long padded = eights[i] * POWERS[padding] + carry;
      carry = padded / TwoLongs.EIGHT_DIGITS;
      putGroups(padded - carry * TwoLongs.EIGHT_DIGITS, bytes, end - 4, end);
    }
    putShort(bytes, HEADER, (int) carry);
    return bytes;
  }

  private static long header(int groups, int weight, boolean isNegative, int scale) {
    return (long) groups << 48
        | (weight & 0xFFFFL) << 32
        | (isNegative ? (long) NEGATIVE << 16 : 0)
        | scale;
  }
}
