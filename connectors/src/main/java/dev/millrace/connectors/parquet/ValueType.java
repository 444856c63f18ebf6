package dev.millrace.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * How the values of a leaf are read.
 *
 * @param name Parquet's own, for messages
 */
record ValueType(DataType type, String name, Decoder decoder, Runs runs) {

  /** Sets a row to the current value, which is not NULL. It keeps no state. */
  interface Decoder {
    void decode(Values values, Vector vector, int row);
  }

  /** Sets rows as the decoder would, in a loop of its own, and leaves their NULLs as they are. */
  interface Runs {
    /** Returns the first value that it leaves to the decoder, or else {@code to}. */
    int take(Values values, int from, int to, Vector vector, int row);
  }

  ValueType(DataType type, String name, Decoder decoder) {
    this(type, name, decoder, (values, from, to, vector, row) -> from);
  }

  /** The same, where a number within limits needs only to be multiplied and added to. */
  ValueType linear(long least, long most, long factor, long offset) {
    return new ValueType(
        type, name, decoder, new Linear(least, most, factor, offset, type.scale()));
  }

  private record Linear(long least, long most, long factor, long offset, int scale)
      implements Runs {
    @Override
    public int take(Values values, int from, int to, Vector vector, int row) {
      if (vector instanceof DecimalVector decimals) {
        Arrays.fill(decimals.scales, row, row + to - from, (byte) scale);
        return take(values.numbers, from, to, decimals.unscaled, row - from);
      }
      if (vector instanceof OffsetVector instants) {
        Arrays.fill(instants.offsetMinutes, row, row + to - from, (short) 0);
      }
      return take(values.numbers, from, to, ((LongVector) vector).values, row - from);
    }

    private int take(long[] numbers, int from, int to, long[] into, int shift) {
      for (int i = from; i < to; i++) {
        if (numbers[i] < least || numbers[i] > most) {
          return i;
        }
        into[i + shift] = numbers[i] * factor + offset;
      }
      return to;
    }
  }

  /** A value that its type here cannot hold. The message gives the cause and the way out. */
  static final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unfit(String message) {
      super(message, null, false, false);
    }
  }

  static ValueType of(SchemaElement leaf, StoredCalendar calendar, boolean timesAsText) {
    LogicalType logical = Field.logicalType(leaf);
    Optional<StoredTime> time = StoredTime.of(leaf, calendar);
    if (time.isPresent()) {
      return timesAsText ? time.get().asText() : time.get().asTicks();
    }
    if (logical.isSetDECIMAL()) {
      return decimal(
          requireNonNull(leaf.getType()),
          logical.getDECIMAL().getPrecision(),
          logical.getDECIMAL().getScale());
    }
    if (leaf.getConverted_type() == ConvertedType.DECIMAL) {
      return decimal(requireNonNull(leaf.getType()), leaf.getPrecision(), leaf.getScale());
    }
    if (logical.isSetUNKNOWN()) {
      return new ValueType(
          DataType.STRING, Column.ONLY_NULLS, (values, vector, row) -> vector.setNull(row));
    }
    return switch (requireNonNull(leaf.getType())) {
      case BOOLEAN -> within(DataType.BOOLEAN, "BOOLEAN", 0, 1);
      case INT32, INT64 -> integer(leaf, logical);
      case FLOAT ->
          floating(DataType.SINGLE, "FLOAT", values -> Float.intBitsToFloat((int) values.number()));
      case DOUBLE ->
          floating(DataType.DOUBLE, "DOUBLE", values -> Double.longBitsToDouble(values.number()));
      default -> bytes(leaf, logical);
    };
  }

  static ValueType whole(DataType type, String name, ToLongFunction<Values> value) {
    return new ValueType(
        type,
        name,
        (values, vector, row) -> ((LongVector) vector).set(row, value.applyAsLong(values)));
  }

  static ValueType spelt(String name, Function<Values, String> value) {
    return new ValueType(
        DataType.STRING,
        name,
        (values, vector, row) -> ((BytesVector) vector).append(row, value.apply(values)));
  }

  private static ValueType floating(DataType type, String name, ToDoubleFunction<Values> value) {
    return new ValueType(
        type,
        name,
        (values, vector, row) -> ((DoubleVector) vector).set(row, value.applyAsDouble(values)));
  }

  private static ValueType integer(SchemaElement leaf, LogicalType logical) {
    String name =
        leaf.isSetConverted_type()
            ? requireNonNull(leaf.getConverted_type()).name()
            : requireNonNull(leaf.getType()).name();
    if (logical.isSetINTEGER()) {
      name =
          (logical.getINTEGER().isIsSigned() ? "INT_" : "UINT_")
              + logical.getINTEGER().getBitWidth();
    }
    if (leaf.getType() == Type.INT64) {
      return name.equals("UINT_64")
          ? new ValueType(DataType.decimal(20, 0), name, ValueType::decodeUnsigned)
          : within(DataType.INT64, name, Long.MIN_VALUE, Long.MAX_VALUE);
    }
    return switch (name) {
      case "UINT_8" -> within(DataType.BYTE, name, 0, 255);
      case "INT_8", "INT_16" -> within(DataType.INT16, name, Short.MIN_VALUE, Short.MAX_VALUE);
      case "UINT_32" -> whole(DataType.INT64, name, values -> values.number() & 0xFFFF_FFFFL);
      default -> within(DataType.INT32, name, Integer.MIN_VALUE, Integer.MAX_VALUE);
    };
  }

  /** Its runs leave only the numbers that are outside the limits. */
  private static ValueType within(DataType type, String name, long least, long most) {
    Decoder refusal =
        (values, vector, row) -> {
          throw outsideItsType(values.number());
        };
    return new ValueType(type, name, refusal).linear(least, most, 1, 0);
  }

  private static void decodeUnsigned(Values values, Vector vector, int row) {
    long bits = values.number();
    if (bits >= 0 && bits < 1_000_000_000_000_000_000L) {
      ((DecimalVector) vector).set(row, bits, 0);
    } else {
      ((DecimalVector) vector).set(row, new BigDecimal(Long.toUnsignedString(bits)));
    }
  }

  private static ValueType decimal(Type physical, int precision, int scale) {
    String name = "DECIMAL(" + precision + "," + scale + ")";
    if (precision < 1 || scale < 0 || scale > precision) {
      throw new Malformed(name + " is not a type");
    }
    long narrowLimit =
        BigInteger.TEN.pow(Math.min(precision, DecimalVector.NARROW_DIGITS)).longValue();
    boolean mayBeNarrow = scale <= DecimalVector.NARROW_DIGITS;
    Decoder decoder =
        (values, vector, row) -> {
          if (!values.areNumbers
              && ByteDecoders.putTwoLongs(values, precision, scale, (DecimalVector) vector, row)) {
            return;
          }
          long digits = values.areNumbers ? values.number() : ByteDecoders.bigEndian(values);
          if (mayBeNarrow && digits > -narrowLimit && digits < narrowLimit) {
            ((DecimalVector) vector).set(row, digits, scale);
            return;
          }
          BigDecimal value =
              values.areNumbers
                  ? BigDecimal.valueOf(digits, scale)
                  : new BigDecimal(ByteDecoders.bigInteger(values), scale);
          if (value.precision() > precision) {
            throw outsideItsType(value.toPlainString());
          }
          ((DecimalVector) vector).set(row, value);
        };
    ValueType type = new ValueType(DataType.decimal(precision, scale), name, decoder);
    return mayBeNarrow && (physical == Type.INT32 || physical == Type.INT64)
        ? type.linear(1 - narrowLimit, narrowLimit - 1, 1, 0)
        : type;
  }

  private static ValueType bytes(SchemaElement leaf, LogicalType logical) {
    ConvertedType older = leaf.getConverted_type();
    if (logical.isSetSTRING()
        || logical.isSetENUM()
        || logical.isSetJSON()
        || older == ConvertedType.UTF8
        || older == ConvertedType.ENUM
        || older == ConvertedType.JSON) {
      return ByteDecoders.text();
    }
    if (logical.isSetUUID() && leaf.getType_length() == 16) {
      return ByteDecoders.bytes(DataType.GUID, "UUID");
    }
    if (logical.isSetFLOAT16()) {
      return floating(
          DataType.SINGLE, "FLOAT16", values -> Float.float16ToFloat(values.buffer().getShort()));
    }
    return older == ConvertedType.INTERVAL
        ? spelt("INTERVAL", ValueType::spellInterval)
        : ByteDecoders.bytes(DataType.BINARY, requireNonNull(leaf.getType()).name());
  }

  private static String spellInterval(Values values) {
    ByteBuffer parts = values.buffer();
    return "P%sM%sDT%sS"
        .formatted(
            Integer.toUnsignedString(parts.getInt()),
            Integer.toUnsignedString(parts.getInt()),
            BigDecimal.valueOf(Integer.toUnsignedLong(parts.getInt()), 3)
                .stripTrailingZeros()
                .toPlainString());
  }

  private static Unfit outsideItsType(Object value) {
    return new Unfit(
        "The value '"
            + value
            + "' is outside the type that the file gives its column. Write the file again, with a"
            + " wider type.");
  }
}
