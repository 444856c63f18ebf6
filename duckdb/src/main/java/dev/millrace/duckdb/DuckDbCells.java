package dev.millrace.duckdb;

import static dev.millrace.spi.data.Ticks.EPOCH_DAY;
import static dev.millrace.spi.data.Ticks.EPOCH_MICROSECOND;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Moves values between batches and DuckDB's vectors. The driver's own setters take a lock for each
 * cell, so this uses the vectors' memory, whose layout is part of DuckDB's C API.
 */
final class DuckDbCells {
  private static final VarHandle WRITABLE = memoryOf("data");
  private static final VarHandle VALIDITY = memoryOf("validity");

  private DuckDbCells() {}

  private static VarHandle memoryOf(String field) {
    return Internals.field(DuckDBWritableVector.class, field, ByteBuffer.class);
  }

  /** Bytes go in as base64, since the driver has no writable vector for them. */
  static DuckDBLogicalType logicalType(DataType type) throws SQLException {
    return type.kind() == DataType.Kind.DECIMAL
        ? DuckDBLogicalType.decimal(type.precision(), type.scale())
        : DuckDBLogicalType.of(
            switch (type.kind()) {
              case BOOLEAN -> DuckDBColumnType.BOOLEAN;
              case INT16 -> DuckDBColumnType.SMALLINT;
              case INT32 -> DuckDBColumnType.INTEGER;
              case INT64 -> DuckDBColumnType.BIGINT;
              case SINGLE -> DuckDBColumnType.FLOAT;
              case DOUBLE -> DuckDBColumnType.DOUBLE;
              case DATE -> DuckDBColumnType.DATE;
              case DATE_TIME -> DuckDBColumnType.TIMESTAMP;
              default -> DuckDBColumnType.VARCHAR;
            });
  }

  /** Puts the first rows of a batch's vector after the {@code at} that DuckDB's has already. */
  static void write(Vector from, DataType type, int rows, DuckDBWritableVector to, int at) {
    ByteBuffer memory = (ByteBuffer) WRITABLE.get(to);
    switch (from) {
      case BytesVector bytes when type.kind() == DataType.Kind.BINARY -> {
        for (int row = 0; row < rows; row++) {
          if (!from.nulls[row]) {
            to.setString(at + row, Base64.getEncoder().encodeToString(bytes.bytes(row)));
          }
        }
      }
      case BytesVector text -> DuckDbTexts.write(text, rows, to, memory, at);
      case DecimalVector decimals -> writeDecimals(decimals, type, rows, to, memory, at);
      case DoubleVector floats -> {
        for (int row = 0; row < rows; row++) {
          if (type.kind() == DataType.Kind.SINGLE) {
            memory.putFloat((at + row) * Float.BYTES, (float) floats.values[row]);
          } else {
            memory.putDouble((at + row) * Double.BYTES, floats.values[row]);
          }
        }
      }
      case LongVector whole -> writeWhole(whole.values, type, rows, memory, at);
    }
    writeValidity(from.nulls, rows, (ByteBuffer) VALIDITY.get(to), at);
  }

  /** A bit for each row, which is set unless the row is NULL. */
  private static void writeValidity(boolean[] nulls, int rows, ByteBuffer bits, int at) {
    for (int row = 0; row < rows; ) {
      int place = (at + row) / Long.SIZE * Long.BYTES;
      long word = bits.getLong(place);
      do {
        long bit = 1L << (at + row);
        word = nulls[row++] ? word & ~bit : word | bit;
      } while (row < rows && (at + row) % Long.SIZE != 0);
      bits.putLong(place, word);
    }
  }

  private static void writeWhole(
      long[] values, DataType type, int rows, ByteBuffer memory, int at) {
    int width = width(type);
    boolean isDate = type.kind() == DataType.Kind.DATE;
    boolean isTimestamp = type.kind() == DataType.Kind.DATE_TIME;
    for (int row = 0; row < rows; row++) {
      long value = values[row];
      if (isDate) {
        value = Math.floorDiv(value, Ticks.PER_DAY) - EPOCH_DAY;
      } else if (isTimestamp) {
        value = Math.floorDiv(value, Ticks.PER_MICROSECOND) - EPOCH_MICROSECOND;
      }
      put(memory, width, at + row, value);
    }
  }

  private static void writeDecimals(
      DecimalVector from,
      DataType type,
      int rows,
      DuckDBWritableVector to,
      ByteBuffer memory,
      int at) {
    int width = width(type);
    for (int row = 0; row < rows; row++) {
      if (from.nulls[row] || from.scales[row] != DecimalVector.WIDE) {
        put(memory, width, at + row, from.unscaled[row]);
      } else if (width > Long.BYTES
          && from.isInTwoLongs(row)
          && from.wideScale(row) == type.scale()) {
        int place = (at + row) * width;
        memory.putLong(place, from.low(row)).putLong(place + Long.BYTES, from.high(row));
      } else {
        to.setBigDecimal(at + row, from.get(row));
      }
    }
  }

  /** Fills an empty vector of a batch with DuckDB's rows from {@code at} on. */
  static void read(ChunkColumn from, int at, int rows, Column column, Vector to) {
    if (from.holdsRanges() != (to instanceof BytesVector)) {
      throw new IllegalStateException("DuckDB gave '" + column.name() + "' as another type");
    }
    ByteBuffer memory = from.cells();
    DataType type = column.type();
    readValidity(from.validity(), at, rows, to.nulls);
    switch (to) {
      case BytesVector text -> DuckDbTexts.read(memory, at, rows, text);
      case DecimalVector decimals -> readDecimals(memory, at, rows, type, decimals);
      case DoubleVector floats -> {
        for (int row = 0; row < rows; row++) {
          floats.values[row] =
              type.kind() == DataType.Kind.SINGLE
                  ? memory.getFloat((at + row) * Float.BYTES)
                  : memory.getDouble((at + row) * Double.BYTES);
        }
      }
      case LongVector whole -> readWhole(memory, at, rows, column, whole);
    }
  }

  /**
   * @param bits null if no row is NULL
   */
  private static void readValidity(@Nullable ByteBuffer bits, int at, int rows, boolean[] nulls) {
    Arrays.fill(nulls, false);
    for (int row = 0; bits != null && row < rows; row++) {
      nulls[row] = isNull(bits, at + row);
    }
  }

  static boolean isNull(ByteBuffer bits, int row) {
    return (bits.get(row >> 3) & (1 << (row & 7))) == 0;
  }

  private static void readWhole(ByteBuffer memory, int at, int rows, Column column, LongVector to) {
    int width = width(column.type());
    for (int row = 0; row < rows; row++) {
      to.values[row] = get(memory, width, at + row);
    }
    if (column.type().kind() == DataType.Kind.DATE) {
      toTicks(to, rows, EPOCH_DAY, Ticks.PER_DAY, column);
    } else if (column.type().kind() == DataType.Kind.DATE_TIME) {
      toTicks(to, rows, EPOCH_MICROSECOND, Ticks.PER_MICROSECOND, column);
    }
  }

  private static void toTicks(LongVector times, int rows, long epoch, long unit, Column column) {
    for (int row = 0; row < rows; row++) {
      times.values[row] =
          times.nulls[row] ? 0 : Ticks.since(epoch, times.values[row], unit, column, row);
    }
  }

  private static void readDecimals(
      ByteBuffer memory, int at, int rows, DataType type, DecimalVector to) {
    int width = width(type);
    for (int row = 0; row < rows; row++) {
      if (!to.nulls[row]) {
        long low = get(memory, width, at + row);
        long high =
            width <= Long.BYTES ? low >> 63 : memory.getLong((at + row) * width + Long.BYTES);
        to.set(row, high, low, type.scale());
      }
    }
  }

  /** The bytes of one cell. */
  private static int width(DataType type) {
    int digits = type.precision();
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case INT16 -> 2;
      case INT32, DATE, SINGLE -> 4;
      case DECIMAL -> digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : 16;
      default -> 8;
    };
  }

  private static void put(ByteBuffer memory, int width, int index, long value) {
    int place = index * width;
    switch (width) {
      case 1 -> memory.put(place, (byte) value);
      case 2 -> memory.putShort(place, (short) value);
      case 4 -> memory.putInt(place, (int) value);
      case 8 -> memory.putLong(place, value);
      default -> memory.putLong(place, value).putLong(place + Long.BYTES, value >> 63);
    }
  }

  private static long get(ByteBuffer memory, int width, int index) {
    return switch (width) {
      case 1 -> memory.get(index);
      case 2 -> memory.getShort(index * width);
      case 4 -> memory.getInt(index * width);
      default -> memory.getLong(index * width);
    };
  }
}
