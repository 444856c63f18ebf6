package dev.millrace.spi.convert;

import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Vector;

/** From one kind of number, or a boolean, to another. */
final class NumberCast extends NumberStep {
  private final boolean isFromSingle;

  NumberCast(DataType source, Column target, ConversionOptions options) {
    super(target, options);
    isFromSingle = source.kind() == Kind.SINGLE;
  }

  @Override
  void convert(Vector input, int row) {
    if (input instanceof LongVector whole) {
      put(row, whole.values[row], 0);
    } else if (input instanceof DecimalVector decimals) {
      if (!decimals.isFinite(row)) {
        putSpecial(row, decimals.notFinite(row));
      } else if (decimals.isInTwoLongs(row)) {
        put(row, decimals.high(row), decimals.low(row), decimals.wideScale(row));
      } else if (decimals.scales[row] == DecimalVector.WIDE) {
        put(row, decimals.get(row));
      } else {
        put(row, decimals.unscaled[row], decimals.scales[row]);
      }
    } else {
      convertFloat(((DoubleVector) input).values[row], row);
    }
  }

  private void convertFloat(double value, int row) {
    if (!Double.isFinite(value) || value == 0) {
      putSpecial(row, value);
    } else if (output instanceof DoubleVector singles && (double) (float) value == value) {
      singles.set(row, value);
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p63) {
      put(row, (long) value, 0);
    } else {
      put(row, shortest(value, isFromSingle));
    }
  }
}
