package dev.millrace.connectors.parquet;

import dev.millrace.connectors.parquet.StoredColumn.Form;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.util.Arrays;

/** The values of one vector that are not NULL, side by side and as the file holds them. */
final class Cells {
  /** The Julian day, by which INT96 counts, of 1970-01-01. */
  static final long JULIAN_EPOCH = 2_440_588;

  private static final boolean[] NO_NULLS = new boolean[Batch.CAPACITY];

  int count;

  /** For a {@linkplain Form#isNumber number}. It may be the vector's own array, as may the rest. */
  long[] numbers = {};

  // For anything else.
  byte[] bytes = {};
  int[] starts = {};
  int[] ends = {};

  private final StoredColumn stored;
  private final boolean isTimeOfDay;
  private final Bytes made = new Bytes();
  private final long[] ownNumbers;
  private final int[] ownStarts;
  private final int[] ownEnds;

  Cells(StoredColumn stored) {
    this.stored = stored;
    isTimeOfDay = stored.column().type().kind() == DataType.Kind.TIME;
    ownNumbers = new long[stored.form().isNumber() ? Batch.CAPACITY : 0];
    ownStarts = new int[Batch.CAPACITY - ownNumbers.length];
    ownEnds = new int[ownStarts.length];
  }

  /**
   * Becomes the first rows of a vector, for as long as that stays as it is.
   *
   * @throws BadRowException for the first value that the file cannot hold
   */
  void take(Vector vector, int size) {
    switch (stored.form()) {
      case BOOLEAN, WHOLE -> numbers = ((LongVector) vector).values;
      case NARROW_DECIMAL -> takeNarrow((DecimalVector) vector, size);
      case FLOAT, DOUBLE -> takeFloats(((DoubleVector) vector).values, size);
      case DAYS -> takeDays((LongVector) vector, size);
      case MICROS, NANOS -> takeTimes((LongVector) vector, size);
      case INT96, WIDE_DECIMAL -> make(vector, size);
      case UUID, BYTES, TEXT -> {
        BytesVector values = (BytesVector) vector;
        bytes = values.data();
        starts = values.starts;
        ends = values.ends;
      }
    }
    count = size;
    if (!Arrays.equals(vector.nulls, 0, size, NO_NULLS, 0, size)) {
      dropNulls(vector.nulls, size);
    }
  }

  /** What the values take in the {@link Plain} encoding. */
  long plainBytes() {
    if (stored.width() > 0) {
      return (long) count * stored.width();
    }
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += ends[i] - starts[i];
    }
    return Integer.toUnsignedLong(sum) + (long) count * Integer.BYTES;
  }

  private void dropNulls(boolean[] nulls, int size) {
    int kept = 0;
    if (stored.form().isNumber()) {
      for (int row = 0; row < size; row++) {
        ownNumbers[kept] = numbers[row];
        kept += nulls[row] ? 0 : 1;
      }
    } else {
      for (int row = 0; row < size; row++) {
        ownStarts[kept] = starts[row];
        ownEnds[kept] = ends[row];
        kept += nulls[row] ? 0 : 1;
      }
    }
    numbers = ownNumbers;
    starts = ownStarts;
    ends = ownEnds;
    count = kept;
  }

  private void takeNarrow(DecimalVector decimals, int size) {
    byte[] scales = decimals.scales;
    boolean mayBeWide =
        scales[0] == DecimalVector.WIDE
            || (size > 1 && !Arrays.equals(scales, 0, size - 1, scales, 1, size));
    for (int row = 0; mayBeWide && row < size; row++) {
      if (scales[row] == DecimalVector.WIDE && !decimals.nulls[row]) {
        throw notFinite(decimals, row);
      }
    }
    numbers = decimals.unscaled;
  }

  private void takeFloats(double[] values, int size) {
    boolean isSingle = stored.form() == Form.FLOAT;
    for (int row = 0; row < size; row++) {
      ownNumbers[row] =
          isSingle
              ? Float.floatToRawIntBits((float) values[row])
              : Double.doubleToRawLongBits(values[row]);
    }
    numbers = ownNumbers;
  }

  private void takeDays(LongVector dates, int size) {
    for (int row = 0; row < size; row++) {
      ownNumbers[row] = finiteTicks(dates, row) / Ticks.PER_DAY - Ticks.EPOCH_DAY;
    }
    numbers = ownNumbers;
  }

  private void takeTimes(LongVector times, int size) {
    long origin = isTimeOfDay ? 0 : Ticks.UNIX_EPOCH;
    boolean inNanos = stored.form() == Form.NANOS;
    for (int row = 0; row < size; row++) {
      long ticks = finiteTicks(times, row);
      if (isTimeOfDay && ticks == Ticks.PER_DAY && !times.nulls[row]) {
        throw unfit(row, "24:00:00", "Correct the value, or map the column as a String.");
      }
      if (!inNanos) {
        ownNumbers[row] = ticks / Ticks.PER_MICROSECOND - origin / Ticks.PER_MICROSECOND;
      } else if (times.nulls[row]
          || Math.abs(ticks - origin) < Long.MAX_VALUE / Ticks.NANOSECONDS) {
        ownNumbers[row] = (ticks - origin) * Ticks.NANOSECONDS;
      } else {
        throw unfit(
            row,
            Ticks.toDateTime(ticks),
            "It holds the years 1678 to 2261. Set the sink's 'timestamps' to 'micros' or 'int96'.");
      }
    }
    numbers = ownNumbers;
  }

  private void make(Vector vector, int size) {
    int width = stored.width();
    bytes = made.reserve(size * width + Plain.PADDING);
    for (int row = 0; row < size; row++) {
      ownStarts[row] = row * width;
      ownEnds[row] = (row + 1) * width;
      if (vector.nulls[row]) {
        continue;
      }
      if (vector instanceof DecimalVector decimals) {
        putDecimal(decimals, row, ownStarts[row], ownEnds[row]);
      } else {
        long ticks = finiteTicks((LongVector) vector, row);
        long days = Math.floorDiv(ticks, Ticks.PER_DAY) - Ticks.EPOCH_DAY;
        Words.put(bytes, ownStarts[row], Math.floorMod(ticks, Ticks.PER_DAY) * Ticks.NANOSECONDS);
        Plain.putInt(bytes, ownStarts[row] + Long.BYTES, (int) (days + JULIAN_EPOCH));
      }
    }
    starts = ownStarts;
    ends = ownEnds;
  }

  /** As big-endian two's complement. */
  private void putDecimal(DecimalVector decimals, int row, int start, int end) {
    if (decimals.scales[row] != DecimalVector.WIDE) {
      long digits = decimals.unscaled[row];
      Arrays.fill(bytes, start, end - Long.BYTES, (byte) (digits >> 63));
      Words.put(bytes, end - Long.BYTES, Long.reverseBytes(digits));
    } else if (decimals.isInTwoLongs(row)) {
      int highBytes = Math.min(end - start - Long.BYTES, Long.BYTES);
      long high = decimals.high(row);
      Arrays.fill(bytes, start, end - Long.BYTES - highBytes, (byte) (high >> 63));
      long front = Long.reverseBytes(high << (Long.SIZE - highBytes * Byte.SIZE));
      Words.put(bytes, end - Long.BYTES - highBytes, front);
      Words.put(bytes, end - Long.BYTES, Long.reverseBytes(decimals.low(row)));
    } else if (decimals.isFinite(row)) {
      byte[] digits = decimals.get(row).unscaledValue().toByteArray();
      Arrays.fill(bytes, start, end - digits.length, (byte) (digits[0] >> 7));
      System.arraycopy(digits, 0, bytes, end - digits.length, digits.length);
    } else {
      throw notFinite(decimals, row);
    }
  }

  private long finiteTicks(LongVector times, int row) {
    long ticks = times.values[row];
    if ((ticks == Ticks.INFINITY || ticks == Ticks.NEGATIVE_INFINITY) && !times.nulls[row]) {
      throw unfit(
          row,
          ticks < 0 ? "-infinity" : "infinity",
          "Replace it in the source's query, or map the column as a String.");
    }
    return ticks;
  }

  private BadRowException notFinite(DecimalVector decimals, int row) {
    return unfit(row, decimals.notFinite(row), "Map the column as a Double or a String.");
  }

  private BadRowException unfit(int row, Object value, String wayOut) {
    Column column = stored.column();
    return new BadRowException(
        "TypeConversionFailure",
        row,
        column.name(),
        "The value '%s' has no equal in %s. %s".formatted(value, column.physicalType(), wayOut));
  }
}
