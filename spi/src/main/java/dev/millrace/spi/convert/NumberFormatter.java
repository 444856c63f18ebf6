package dev.millrace.spi.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.TextStyle;
import dev.millrace.spi.data.TwoLongs;
import dev.millrace.spi.data.Vector;

/** From a number or a boolean to text, as .NET spells it. Decimals keep their scale. */
final class NumberFormatter extends Step {
  private static final int LONGEST_NARROW = 32;

  /** A sign, eight digits and a point. */
  private static final int SHORT_ROOM = 10;

  private static final byte[] NO_PLACES = new byte[Batch.CAPACITY];

  private final BytesVector text = (BytesVector) output;
  private final int[] wideGroups = new int[TwoLongs.EIGHTS];
  private final byte[] wideDigits = new byte[Digits.WIDE_WIDTH];
  private final long[] digits = new long[Batch.CAPACITY];
  private final Kind kind;
  private final char point;
  private final byte[] yes;
  private final byte[] no;

  NumberFormatter(DataType source, Column target, ConversionOptions options) {
    super(target, options);
    kind =
        options.treatsBooleanAsNumber() && source.kind() == Kind.BOOLEAN
            ? Kind.BYTE
            : source.kind();
    point = options.writing().decimalSeparator();
    boolean isJson = options.style() == TextStyle.JSON;
    yes = (isJson ? "true" : "True").getBytes(UTF_8);
    no = (isJson ? "false" : "False").getBytes(UTF_8);
  }

  @Override
  void begin(Vector input, int size) {
    if (point == '.') {
      text.markAsNumerals();
    }
  }

  @Override
  int convertEasyRows(Vector input, int from, int size) {
    if (input instanceof DecimalVector decimals) {
      return writeRows(input.nulls, decimals.unscaled, decimals.scales, from, size);
    }
    return input instanceof LongVector integers && kind != Kind.BOOLEAN
        ? writeRows(input.nulls, integers.values, NO_PLACES, from, size)
        : from;
  }

  private int writeRows(boolean[] nulls, long[] values, byte[] places, int from, int size) {
    int row = from;
    if (from == 0) {
      EightDigits.splitEach(values, size, digits);
      row = writeShortRows(nulls, values, places, size);
    }
    row = writeNarrowRows(nulls, values, places, row, size);
    System.arraycopy(nulls, from, text.nulls, from, row - from);
    return row;
  }

  /**
   * Stops at a number of more than eight digits. Each has room of one size, with its leading zeros
   * in it, so that none waits for the length of the one before.
   */
  private int writeShortRows(boolean[] nulls, long[] values, byte[] places, int size) {
    byte[] array = text.buffer().reserve(size * SHORT_ROOM + EightDigits.WIDTH);
    int[] starts = text.starts;
    int[] ends = text.ends;
    long[] split = digits;
    int row = 0;
    for (; row < size; row++) {
      if (nulls[row]) {
        continue;
      }
      long value = values[row];
      int scale = places[row];
      if (value <= -EightDigits.LIMIT
          || value >= EightDigits.LIMIT
          || scale < 0
          || scale >= EightDigits.WIDTH) {
        break;
      }
      int at = row * SHORT_ROOM + 1;
      EightDigits.writeAll(array, at, split[row]);
      int start = at + EightDigits.leadingZeros(split[row], scale);
      array[start - 1] = '-';
      starts[row] = start + (int) (value >> 63);
      ends[row] =
          EightDigits.writeFraction(array, at + EightDigits.WIDTH, split[row], scale, (byte) point);
    }
    text.buffer().size = row * SHORT_ROOM;
    return row;
  }

  /** Stops at a number whose digits a long does not hold. */
  private int writeNarrowRows(boolean[] nulls, long[] values, byte[] places, int from, int size) {
    Bytes buffer = text.buffer();
    byte[] array = buffer.reserve((size - from) * LONGEST_NARROW);
    int end = buffer.size;
    int row = from;
    for (; row < size; row++) {
      text.starts[row] = end;
      if (!nulls[row]) {
        if (places[row] == DecimalVector.WIDE || values[row] == Long.MIN_VALUE) {
          break;
        }
        end = writeNarrow(array, end, values[row], places[row]);
      }
      text.ends[row] = end;
    }
    buffer.size = end;
    return row;
  }

  @Override
  void convert(Vector input, int row) {
    if (input instanceof DecimalVector decimals) {
      if (decimals.isInTwoLongs(row)) {
        writeWide(row, decimals.high(row), decimals.low(row), decimals.wideScale(row));
      } else if (decimals.scales[row] == DecimalVector.WIDE) {
        text.append(
            row,
            decimals.isFinite(row)
                ? decimals.get(row).toPlainString().replace('.', point)
                : Double.toString(decimals.notFinite(row)));
      } else {
        writeNarrow(row, decimals.unscaled[row], decimals.scales[row]);
      }
    } else if (input instanceof DoubleVector floats) {
      writeFloat(row, floats.values[row]);
    } else if (kind == Kind.BOOLEAN) {
      text.append(row, ((LongVector) input).values[row] == 0 ? no : yes);
    } else {
      writeNarrow(row, ((LongVector) input).values[row], 0);
    }
  }

  private void writeNarrow(int row, long digits, int places) {
    if (digits == Long.MIN_VALUE) {
      text.append(row, Long.toString(digits));
      return;
    }
    Bytes buffer = text.buffer();
    byte[] array = buffer.reserve(LONGEST_NARROW);
    int start = buffer.size;
    buffer.size = writeNarrow(array, start, digits, places);
    text.mark(row, start, buffer.size);
  }

  private int writeNarrow(byte[] array, int start, long digits, int places) {
    array[start] = '-';
    int first = digits < 0 ? start + 1 : start;
    return Digits.writeDecimal(array, first, Math.abs(digits), places, (byte) point);
  }

  private void writeWide(int row, long high, long low, int places) {
    int count = Digits.writeWide(wideDigits, high, low, wideGroups);
    int whole = Math.max(1, count - places);
    Bytes buffer = text.buffer();
    int start = buffer.size;
    if (high < 0) {
      buffer.append((byte) '-');
    }
    buffer.append(wideDigits, wideDigits.length - places - whole, whole);
    if (places > 0) {
      buffer.append((byte) point);
      buffer.append(wideDigits, wideDigits.length - places, places);
    }
    text.mark(row, start, buffer.size);
  }

  private void writeFloat(int row, double value) {
    Bytes buffer = text.buffer();
    byte[] array = buffer.reserve(Floats.ROOM);
    int start = buffer.size;
    buffer.size = Floats.write(array, start, value, kind == Kind.SINGLE, (byte) point);
    text.mark(row, start, buffer.size);
  }
}
