package dev.millrace.spark;

import static dev.millrace.spi.data.Ticks.EPOCH_DAY;
import static dev.millrace.spi.data.Ticks.EPOCH_MICROSECOND;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Moves values that are not NULL between the vectors that carry a flow's types and Spark's rows.
 */
final class Cells {
  /** The row borrows text from the vector. */
  interface ToSpark {
    void move(Vector from, int row, InternalRow to, int column);
  }

  interface FromSpark {
    void move(UnsafeRow from, int column, Vector to, int row);
  }

  private Cells() {}

  static ToSpark toSpark(DataType type) {
    return switch (type) {
      case BooleanType any -> (from, row, to, at) -> to.setBoolean(at, whole(from, row) != 0);
      case ByteType any -> (from, row, to, at) -> to.setByte(at, signedByte(whole(from, row)));
      case ShortType any -> (from, row, to, at) -> to.setShort(at, (short) whole(from, row));
      case IntegerType any -> (from, row, to, at) -> to.setInt(at, (int) whole(from, row));
      case LongType any -> (from, row, to, at) -> to.setLong(at, whole(from, row));
      case FloatType any ->
          (from, row, to, at) -> to.setFloat(at, (float) ((DoubleVector) from).values[row]);
      case DoubleType any ->
          (from, row, to, at) -> to.setDouble(at, ((DoubleVector) from).values[row]);
      case DateType any ->
          (from, row, to, at) ->
              to.setInt(at, (int) (Math.floorDiv(whole(from, row), Ticks.PER_DAY) - EPOCH_DAY));
      case TimestampType any ->
          (from, row, to, at) ->
              to.setLong(
                  at, Math.floorDiv(whole(from, row), Ticks.PER_MICROSECOND) - EPOCH_MICROSECOND);
      case DecimalType exact ->
          (from, row, to, at) -> to.update(at, decimal((DecimalVector) from, row, exact));
      case BinaryType any -> (from, row, to, at) -> to.update(at, ((BytesVector) from).bytes(row));
      default -> (from, row, to, at) -> to.update(at, text((BytesVector) from, row));
    };
  }

  private static long whole(Vector vector, int row) {
    return ((LongVector) vector).values[row];
  }

  private static byte signedByte(long value) {
    if (value != (byte) value) {
      throw MillraceException.user(
          "TypeConversionFailure",
          "The value "
              + value
              + " is not a byte, which is from -128 to 127. Declare it as a short.");
    }
    return (byte) value;
  }

  private static Decimal decimal(DecimalVector from, int row, DecimalType type) {
    return from.scales[row] == DecimalVector.WIDE
        ? Decimal.apply(from.get(row), type.precision(), type.scale())
        : Decimal.createUnsafe(from.unscaled[row], type.precision(), type.scale());
  }

  private static UTF8String text(BytesVector from, int row) {
    return UTF8String.fromBytes(from.data(), from.starts[row], from.ends[row] - from.starts[row]);
  }

  static FromSpark fromSpark(DataType type, Column carrier) {
    return switch (type) {
      case NullType any -> (from, at, to, row) -> to.setNull(row);
      case BooleanType any -> (from, at, to, row) -> set(to, row, from.getBoolean(at) ? 1 : 0);
      case ByteType any -> (from, at, to, row) -> set(to, row, from.getByte(at));
      case ShortType any -> (from, at, to, row) -> set(to, row, from.getShort(at));
      case IntegerType any -> (from, at, to, row) -> set(to, row, from.getInt(at));
      case LongType any -> (from, at, to, row) -> set(to, row, from.getLong(at));
      case FloatType any -> (from, at, to, row) -> ((DoubleVector) to).set(row, from.getFloat(at));
      case DoubleType any ->
          (from, at, to, row) -> ((DoubleVector) to).set(row, from.getDouble(at));
      case DateType any ->
          (from, at, to, row) ->
              set(to, row, Ticks.since(EPOCH_DAY, from.getInt(at), Ticks.PER_DAY, carrier, row));
      case TimestampType any ->
          (from, at, to, row) ->
              set(
                  to,
                  row,
                  Ticks.since(
                      EPOCH_MICROSECOND, from.getLong(at), Ticks.PER_MICROSECOND, carrier, row));
      case DecimalType exact -> decimals(exact, carrier.type().scale());
      case StringType any -> Cells::appendBytes;
      case BinaryType any -> Cells::appendBytes;
      default -> throw new IllegalStateException("No vector carries " + type);
    };
  }

  private static void set(Vector vector, int row, long value) {
    ((LongVector) vector).set(row, value);
  }

  private static FromSpark decimals(DecimalType type, int scale) {
    if (type.precision() <= DecimalVector.NARROW_DIGITS && type.scale() == scale) {
      return (from, at, to, row) -> ((DecimalVector) to).set(row, from.getLong(at), scale);
    }
    return (from, at, to, row) -> {
      BigDecimal value = from.getDecimal(at, type.precision(), type.scale()).toJavaBigDecimal();
      ((DecimalVector) to).set(row, value.setScale(scale, RoundingMode.HALF_UP));
    };
  }

  /** A row has text and bytes alike, as an offset and a length. */
  private static void appendBytes(UnsafeRow from, int at, Vector to, int row) {
    long place = from.getLong(at);
    int start = (int) (from.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET + (place >> Integer.SIZE));
    ((BytesVector) to).append(row, (byte[]) from.getBaseObject(), start, (int) place);
  }
}
