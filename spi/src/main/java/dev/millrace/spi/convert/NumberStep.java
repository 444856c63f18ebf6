package dev.millrace.spi.convert;

import static dev.millrace.spi.data.DecimalVector.DIGITS_IN_TWO_LONGS;

import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.TwoLongs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** A step that ends in a number or a boolean. It holds the rules for what fits each such type. */
abstract class NumberStep extends Step {
  private static final String FRACTION = "digits of its fraction";

  private final Kind kind;
  private final int precision;
  final int scale;
  private final long least;
  final long most;

  NumberStep(Column target, ConversionOptions options) {
    super(target, options);
    kind = target.type().kind();
    precision = target.type().precision();
    scale = target.type().scale();
    most =
        switch (kind) {
          case BOOLEAN -> 1;
          case BYTE -> 255;
          case INT16 -> Short.MAX_VALUE;
          case INT32 -> Integer.MAX_VALUE;
          case DECIMAL -> Digits.POWERS[narrowDigits(precision)] - 1;
          default -> Long.MAX_VALUE;
        };
    least =
        switch (kind) {
          case BOOLEAN, BYTE -> 0;
          case DECIMAL -> -most;
          default -> -most - 1;
        };
  }

  private static int narrowDigits(int precision) {
    return precision == DataType.ANY
        ? DecimalVector.NARROW_DIGITS
        : Math.min(precision, DecimalVector.NARROW_DIGITS);
  }

  /** Stores {@code digits / 10^places}, with no object if it fits as it is. Places are 0 to 38. */
  final void put(int row, long digits, int places) {
    if (output instanceof LongVector whole) {
      if (places == 0 && digits >= least && digits <= most) {
        whole.set(row, digits);
        return;
      }
    } else if (output instanceof DecimalVector decimals) {
      if (putDecimal(decimals, row, digits, places)) {
        return;
      }
    } else {
      double nearest = Floats.keeping(digits, places, kind == Kind.SINGLE);
      if (!Double.isNaN(nearest)) {
        ((DoubleVector) output).set(row, nearest);
        return;
      }
    }
    put(row, BigDecimal.valueOf(digits, places));
  }

  /** The same for digits in {@link TwoLongs}. */
  final void put(int row, long high, long low, int places) {
    if (high == low >> 63) {
      put(row, low, places);
      return;
    }
    int zeros = zerosToAdd(places);
    int room =
        precision == DataType.ANY ? DIGITS_IN_TWO_LONGS : Math.min(precision, DIGITS_IN_TWO_LONGS);
    if (output instanceof DecimalVector decimals
        && zeros >= 0
        && TwoLongs.surelyFits(high, room - zeros)) {
      long factor = Digits.POWERS[zeros];
      decimals.set(row, TwoLongs.highOfProduct(high, low, factor), low * factor, places + zeros);
    } else {
      put(row, TwoLongs.toDecimal(high, low, places));
    }
  }

  /** To reach the target's places. Negative if that takes a {@link BigDecimal}. */
  private int zerosToAdd(int places) {
    int zeros = scale == DataType.ANY ? 0 : scale - places;
    return zeros < Digits.POWERS.length && scale <= DIGITS_IN_TWO_LONGS ? zeros : -1;
  }

  private boolean putDecimal(DecimalVector decimals, int row, long digits, int places) {
    int zeros = zerosToAdd(places);
    if (zeros < 0) {
      return false;
    }
    int wanted = places + zeros;
    long low = digits * Digits.POWERS[zeros];
    long high = Math.multiplyHigh(digits, Digits.POWERS[zeros]);
    if (high == low >> 63 && low >= least && low <= most && wanted <= DecimalVector.NARROW_DIGITS) {
      decimals.set(row, low, wanted);
      return true;
    }
    if (digits == Long.MIN_VALUE
        || (precision != DataType.ANY && Digits.count(Math.abs(digits)) + zeros > precision)) {
      return false;
    }
    decimals.set(row, high, low, wanted);
    return true;
  }

  final void put(int row, BigDecimal value) {
    switch (output) {
      case LongVector whole -> whole.set(row, toWhole(value));
      case DecimalVector decimals -> decimals.set(row, toDecimal(value));
      default -> ((DoubleVector) output).set(row, toFloatingPoint(value));
    }
  }

  /** Stores NaN, an infinity or a zero, whose sign only floating point keeps. */
  final void putSpecial(int row, double value) {
    if (output instanceof DoubleVector floats) {
      floats.set(row, value);
    } else if (value == 0) {
      put(row, 0, 0);
    } else if (output instanceof DecimalVector decimals
        && target.physicalType().equals("numeric")) {
      decimals.setNotFinite(
          row, value); // Only PostgreSQL's numeric of no stated size takes them all.
    } else {
      throw new Unfit(
          "has no equal in %s. Correct the value, or use a floating-point column."
              .formatted(target.physicalType()));
    }
  }

  private long toWhole(BigDecimal value) {
    BigDecimal whole = value.setScale(0, RoundingMode.DOWN);
    boolean isExact = whole.compareTo(value) == 0;
    long number = whole.longValue();
    boolean isInRange =
        whole.unscaledValue().bitLength() < Long.SIZE && number >= least && number <= most;
    if (kind == Kind.BOOLEAN && !(isExact && isInRange)) {
      throw new Unfit("is neither 0 nor 1. Correct the value, or use a column of numbers.");
    }
    if (!isInRange) {
      throw Unfit.outOfRange(target.physicalType());
    }
    if (!isExact) {
      drop("its fraction");
    }
    return number;
  }

  private BigDecimal toDecimal(BigDecimal value) {
    BigDecimal fitted =
        value.setScale(
            scale == DataType.ANY ? Math.max(0, value.scale()) : scale, RoundingMode.DOWN);
    if (precision != DataType.ANY && fitted.precision() > precision) {
      throw Unfit.outOfRange(target.physicalType());
    }
    if (fitted.compareTo(value) != 0) {
      if (fitted.signum() == 0 && scale > 0) {
        throw becomesZero();
      }
      drop(FRACTION);
    }
    return fitted;
  }

  private double toFloatingPoint(BigDecimal value) {
    boolean isSingle = kind == Kind.SINGLE;
    double nearest = isSingle ? value.floatValue() : value.doubleValue();
    if (Double.isInfinite(nearest)) {
      throw Unfit.outOfRange(target.physicalType());
    }
    if (nearest == 0 && value.signum() != 0) {
      throw becomesZero();
    }
    if (!readsBackAs(nearest, isSingle, value)) {
      if (Math.abs(nearest) >= (isSingle ? 0x1p24 : 0x1p53)) {
        throw new Unfit(
            "has more digits than %s keeps. Use a decimal column."
                .formatted(target.physicalType()));
      }
      drop(FRACTION);
    }
    return nearest;
  }

  /**
   * Whether the float, printed in the fewest digits or in as many as the value has, is the value.
   */
  private static boolean readsBackAs(double nearest, boolean isSingle, BigDecimal value) {
    if (shortest(nearest, isSingle).compareTo(value) == 0) {
      return true;
    }
    MathContext sameDigits =
        new MathContext(value.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
    return new BigDecimal(nearest).round(sameDigits).compareTo(value) == 0;
  }

  /** The decimal that people mean by a float: 0.1, not 0.1000000000000000055. */
  static BigDecimal shortest(double value, boolean isSingle) {
    return new BigDecimal(isSingle ? Float.toString((float) value) : Double.toString(value))
        .stripTrailingZeros();
  }

  private Unfit becomesZero() {
    return new Unfit(
        "would become zero in %s. Use a column with more digits after the point."
            .formatted(target.physicalType()));
  }
}
