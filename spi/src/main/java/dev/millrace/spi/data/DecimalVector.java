package dev.millrace.spi.data;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Decimals of any precision. A value of up to 18 digits, with a scale from 0 to 18, is a long and a
 * scale, and makes no object; any other is wide. That is a {@link BigDecimal}, or two longs where a
 * reader has it so. Where the column's type has a scale, every value has that scale. PostgreSQL's
 * NaN and infinities count as wide.
 */
public final class DecimalVector extends Vector {
  public static final int NARROW_DIGITS = 18;

  public static final int DIGITS_IN_TWO_LONGS = 38;

  private static final long NARROW_LIMIT = 1_000_000_000_000_000_000L;

  /** In {@link #scales}: the value is wide, so call {@link #get}. */
  public static final byte WIDE = -1;

  public final long[] unscaled = new long[Batch.CAPACITY];
  public final byte[] scales = new byte[Batch.CAPACITY];

  // Made for the first wide value. One that has no object is in two longs.
  private @Nullable BigDecimal[] wide = {};
  private long[] highs = {};
  private long[] lows = {};
  private byte[] wideScales = {};

  /** Sets a narrow value. */
  public void set(int row, long digits, int scale) {
    nulls[row] = false;
    unscaled[row] = digits;
    scales[row] = (byte) scale;
  }

  public void set(int row, BigDecimal value) {
    BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
    if (plain.precision() <= NARROW_DIGITS && plain.scale() <= NARROW_DIGITS) {
      set(row, plain.unscaledValue().longValue(), plain.scale());
      return;
    }
    setWide(row, plain);
  }

  /**
   * Sets a value from the halves of its unscaled digits, in two's complement. Neither the digits
   * nor the scale may be more than {@link #DIGITS_IN_TWO_LONGS}.
   */
  public void set(int row, long high, long low, int scale) {
    if (high == low >> 63 && low > -NARROW_LIMIT && low < NARROW_LIMIT && scale <= NARROW_DIGITS) {
      set(row, low, scale);
      return;
    }
    setWide(row, null);
    highs[row] = high;
    lows[row] = low;
    wideScales[row] = (byte) scale;
  }

  private void setWide(int row, @Nullable BigDecimal value) {
    if (wide.length == 0) {
      wide = new BigDecimal[Batch.CAPACITY];
      highs = new long[Batch.CAPACITY];
      lows = new long[Batch.CAPACITY];
      wideScales = new byte[Batch.CAPACITY];
    }
    set(row, 0, WIDE);
    wide[row] = value;
  }

  /** Whether a row is wide and has a {@link #high}, a {@link #low} and a {@link #wideScale}. */
  public boolean isInTwoLongs(int row) {
    return scales[row] == WIDE && isFinite(row) && wide[row] == null;
  }

  public long high(int row) {
    return highs[row];
  }

  public long low(int row) {
    return lows[row];
  }

  public int wideScale(int row) {
    return wideScales[row];
  }

  /** Sets NaN or an infinity. */
  public void setNotFinite(int row, double value) {
    set(row, Double.doubleToLongBits(value), WIDE);
  }

  /** Sets a value that is not NULL to one of another vector's. */
  public void set(int row, DecimalVector source, int sourceRow) {
    if (source.isInTwoLongs(sourceRow)) {
      set(row, source.high(sourceRow), source.low(sourceRow), source.wideScale(sourceRow));
    } else if (source.isFinite(sourceRow)) {
      set(row, source.get(sourceRow));
    } else {
      setNotFinite(row, source.notFinite(sourceRow));
    }
  }

  public boolean isFinite(int row) {
    return scales[row] != WIDE || unscaled[row] == 0;
  }

  /** The value of a row that is not finite. */
  public double notFinite(int row) {
    return Double.longBitsToDouble(unscaled[row]);
  }

  /**
   * @throws BadRowException if the value is not finite, so that a sink with no such values refuses
   *     it
   */
  public BigDecimal get(int row) {
    if (!isFinite(row)) {
      throw new BadRowException(
          "TypeConversionFailure",
          row,
          null,
          "The value "
              + notFinite(row)
              + " has no equal among the sink's decimals. Correct the value, or use a"
              + " floating-point or text column.");
    }
    if (scales[row] != WIDE) {
      return BigDecimal.valueOf(unscaled[row], scales[row]);
    }
    BigDecimal value = wide[row];
    return value != null ? value : TwoLongs.toDecimal(high(row), low(row), wideScale(row));
  }

  @Override
  void select(Vector source, int[] rows, int count) {
    super.select(source, rows, count);
    DecimalVector from = (DecimalVector) source;
    for (int row = 0; row < count; row++) {
      if (!nulls[row] && from.scales[rows[row]] == WIDE) {
        set(row, from, rows[row]);
      } else {
        unscaled[row] = from.unscaled[rows[row]];
        scales[row] = from.scales[rows[row]];
      }
    }
  }
}
