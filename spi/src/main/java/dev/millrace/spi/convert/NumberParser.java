package dev.millrace.spi.convert;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.TwoLongs;
import dev.millrace.spi.data.Vector;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** From text to a number. Plain digits are read in place; {@link NumberSpellings} has the rest. */
final class NumberParser extends NumberStep {
  /** Eight digits with so many zeros after them still fit a long. */
  private static final int LARGEST_EASY_SCALE = DecimalVector.NARROW_DIGITS - EightDigits.WIDTH;

  private final NumberSpellings spellings;
  private final char point;
  private final byte[] sameScales = new byte[Batch.CAPACITY];
  private final EightDigits.FixedPoint fixed;
  private final boolean doubtsThousands;

  /** The output's values, if {@link #fixed} can read its type. */
  private final long @Nullable [] fixedValues;

  /** Whether the batch in hand has rows that {@link #fixed} did not read. */
  private boolean hasOthers;

  NumberParser(Column target, ConversionOptions options) {
    super(target, options);
    spellings = new NumberSpellings(options.reading());
    point = options.reading().decimalSeparator();
    fixed = new EightDigits.FixedPoint(Math.clamp(scale, 0, EightDigits.WIDTH - 1), point);
    if (output instanceof DecimalVector decimals) {
      fixedValues = scale >= 0 && scale < EightDigits.WIDTH ? decimals.unscaled : null;
    } else {
      fixedValues = output instanceof LongVector whole ? whole.values : null;
    }
    Arrays.fill(sameScales, (byte) scale);
    doubtsThousands = options.reading().culture() == null && output instanceof LongVector;
  }

  /** Reads every short value that is digits and a point, with just the target's places. */
  @Override
  void begin(Vector input, int size) {
    hasOthers = fixedValues == null || fixed.parse((BytesVector) input, size, most, fixedValues);
  }

  @Override
  int convertEasyRows(Vector input, int from, int size) {
    int end = hasOthers ? firstOther(from, size) : size;
    if (output instanceof DecimalVector decimals && scale >= 0 && scale <= LARGEST_EASY_SCALE) {
      end = readDecimalRows((BytesVector) input, decimals.unscaled, end, size);
      System.arraycopy(sameScales, from, decimals.scales, from, end - from);
    }
    if (end > from) {
      System.arraycopy(input.nulls, from, output.nulls, from, end - from);
    }
    return end;
  }

  private int firstOther(int from, int size) {
    int row = from;
    while (fixedValues != null && row < size && fixedValues[row] >= 0) {
      row++;
    }
    return row;
  }

  /** Stops at anything but up to eight digits and a point, with no more places than the scale. */
  private int readDecimalRows(BytesVector text, long[] unscaled, int from, int size) {
    byte[] bytes = text.data();
    for (int row = from; row < size; row++) {
      if (!text.nulls[row]) {
        int start = text.starts[row];
        int length = text.ends[row] - start;
        if (!EightDigits.isShort(bytes, start, length)) {
          return row;
        }
        long word = EightDigits.load(bytes, start);
        int pointAt = EightDigits.indexOf(word, point);
        int zeros = scale;
        if (pointAt < length) {
          word = EightDigits.without(word, pointAt);
          length--;
          zeros -= length - pointAt;
        }
        long digits = EightDigits.parse(word, length);
        if (digits < 0 || zeros < 0 || length == 0 || digits * Digits.POWERS[zeros] > most) {
          return row;
        }
        unscaled[row] = digits * Digits.POWERS[zeros];
      }
    }
    return size;
  }

  @Override
  void convert(Vector input, int row) {
    BytesVector text = (BytesVector) input;
    byte[] bytes = text.data();
    int start = text.starts[row];
    int end = text.ends[row];
    if (!readShort(bytes, start, end - start, row) && !readPlain(bytes, start, end, row)) {
      readOther(text.string(row), row);
    }
  }

  private boolean readShort(byte[] bytes, int start, int length, int row) {
    if (!EightDigits.isShort(bytes, start, length)) {
      return false;
    }
    long word = EightDigits.load(bytes, start);
    int pointAt = EightDigits.indexOf(word, point);
    boolean hasPoint = pointAt < length;
    int count = hasPoint ? length - 1 : length;
    long digits = EightDigits.parse(hasPoint ? EightDigits.without(word, pointAt) : word, count);
    if (digits < 0 || count == 0) {
      return false;
    }
    putRead(row, digits, hasPoint ? count - pointAt : 0);
    return true;
  }

  /** Takes a minus, up to 38 digits and a point, and for a float a small negative exponent. */
  private boolean readPlain(byte[] bytes, int start, int end, int row) {
    boolean isNegative = start < end && bytes[start] == '-';
    long high = 0;
    long low = 0;
    int count = 0;
    int whole = -1;
    int at = isNegative ? start + 1 : start;
    while (at < end && count <= DecimalVector.DIGITS_IN_TWO_LONGS) {
      long word = EightDigits.loadPadded(bytes, at);
      int run = Math.min(EightDigits.leadingDigits(word), end - at);
      if (run > 0) {
        long digits = EightDigits.parse(word, run);
        high = TwoLongs.highOfProduct(high, low, Digits.POWERS[run]);
        low = low * Digits.POWERS[run] + digits;
        high += Long.compareUnsigned(low, digits) < 0 ? 1 : 0;
        count += run;
        at += run;
      }
      if (run < EightDigits.WIDTH && at < end) {
        if (bytes[at] != point || whole >= 0) {
          break;
        }
        whole = count;
        at++;
      }
    }
    int shift = at == end ? 0 : negativeExponent(bytes, at, end);
    int places = shift + (whole < 0 ? 0 : count - whole);
    if (shift < 0 || count == 0 || Math.max(count, places) > DecimalVector.DIGITS_IN_TWO_LONGS) {
      return false;
    }
    if (isNegative && (high | low) == 0 && output instanceof DoubleVector) {
      putSpecial(row, -0.0);
    } else if (count <= DecimalVector.NARROW_DIGITS) {
      putRead(row, isNegative ? -low : low, places);
    } else if (isNegative) {
      put(row, TwoLongs.highOfNegation(high, low), -low, places);
    } else {
      put(row, high, low, places);
    }
    return true;
  }

  /** The size of one such as {@code E-05}, if it is all of the range. Otherwise negative. */
  private int negativeExponent(byte[] bytes, int start, int end) {
    int length = end - start - 2;
    return output instanceof DoubleVector
            && (length == 1 || length == 2)
            && (bytes[start] == 'E' || bytes[start] == 'e')
            && bytes[start + 1] == '-'
        ? (int) EightDigits.parse(EightDigits.loadPadded(bytes, start + 2), length)
        : -1;
  }

  /** In a column of whole numbers, 1.000 is as likely to be a thousand as one. */
  private void putRead(int row, long digits, int places) {
    if (places == 3
        && doubtsThousands
        && Math.abs(digits) >= 1000
        && Math.abs(digits) < 1_000_000) {
      throw NumberSpellings.needsCulture("has a point that may separate thousands or decimals");
    }
    put(row, digits, places);
  }

  private void readOther(String text, int row) {
    switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "" -> output.setNull(row);
      case "nan" -> putSpecial(row, Double.NaN);
      case "infinity", "+infinity", "inf", "∞" -> putSpecial(row, Double.POSITIVE_INFINITY);
      case "-infinity", "-inf", "-∞" -> putSpecial(row, Double.NEGATIVE_INFINITY);
      default -> put(row, spellings.read(text.strip()));
    }
  }
}
