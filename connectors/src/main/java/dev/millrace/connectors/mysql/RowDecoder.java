package dev.millrace.connectors.mysql;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.mariadb.jdbc.client.ReadableByteBuf;

/**
 * Decodes rows as the server sent them. The driver's getters would make an object of each value,
 * take times through the host's zone, and turn a zero date into NULL.
 */
final class RowDecoder {
  /** The first two bits of a binary row's NULL map are unused. */
  private static final int NULL_MAP_OFFSET = 2;

  static final byte TEXT_NULL = (byte) 0xFB;

  /** How a value is laid out. */
  private enum Layout {
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BYTES,
    BIT,
    GUID,
    DATE_TIME,
    TIME,
    TEXT
  }

  private final List<Column> columns;
  private final MySqlType[] types;
  private final Layout[] layouts;
  private final int[] widths;
  private final boolean isBinary;
  private final boolean readsZeroDateAsNull;
  private final ReadableByteBuf in = new ReadableByteBuf(new byte[0]);

  /**
   * @param isBinary true for the result of a statement that the server has prepared
   */
  RowDecoder(
      List<Column> columns, List<MySqlType> types, boolean isBinary, MySqlType.Options options) {
    this.columns = columns;
    this.types = types.toArray(MySqlType[]::new);
    this.isBinary = isBinary;
    readsZeroDateAsNull = options.readsZeroDateAsNull();
    layouts = new Layout[types.size()];
    Arrays.setAll(layouts, i -> layout(types.get(i), columns.get(i), isBinary));
    widths = types.stream().mapToInt(RowDecoder::width).toArray();
  }

  private static Layout layout(MySqlType type, Column column, boolean isBinary) {
    Kind kind = column.type().kind();
    if (kind == Kind.SINGLE && !isBinary) {
      throw MillraceException.unsupported(
          ("Column '%s' is a float, which the server rounds to six digits in this kind of"
                  + " statement. Cast it to DOUBLE.")
              .formatted(column.name()));
    } else if (width(type) > 0) {
      return isBinary ? Layout.INTEGER : Layout.TEXT;
    }
    return switch (kind) {
      case DECIMAL -> Layout.DECIMAL;
      case BOOLEAN -> Layout.BIT;
      case GUID -> Layout.GUID;
      case SINGLE -> Layout.FLOAT;
      case DOUBLE -> isBinary ? Layout.DOUBLE : Layout.TEXT;
      case DATE, DATE_TIME -> isBinary ? Layout.DATE_TIME : Layout.TEXT;
      case TIME -> isBinary ? Layout.TIME : Layout.TEXT;
      default -> Layout.BYTES;
    };
  }

  private static int width(MySqlType type) {
    return switch (type.name()) {
      case "year" -> 2;
      case "mediumint" -> 4;
      default -> type.integerBytes();
    };
  }

  /** Decodes a row into the place after the batch's last. */
  void decode(byte[] packet, Batch batch) {
    int row = batch.size;
    in.buf(packet, packet.length, headerBytes());
    for (int column = 0; column < layouts.length; column++) {
      Vector vector = batch.vectors[column];
      if (skipNull(packet, column)) {
        vector.setNull(row);
        continue;
      }
      switch (layouts[column]) {
        case INTEGER -> integer(column, vector, row, readInteger(column));
        case FLOAT -> ((DoubleVector) vector).set(row, in.readFloat());
        case DOUBLE -> ((DoubleVector) vector).set(row, in.readDouble());
        case DECIMAL -> decimal((DecimalVector) vector, row);
        case BYTES -> {
          int length = in.readIntLengthEncodedNotNull();
          ((BytesVector) vector).append(row, packet, in.pos, length);
          in.skip(length);
        }
        // An expression over a bit column gives the digit rather than the bit.
        case BIT -> ((LongVector) vector).set(row, readText().charAt(0) & 1);
        case GUID ->
            ((BytesVector) vector)
                .append(row, HexFormat.of().parseHex(readText().replace("-", "")));
        case DATE_TIME -> dateTime(column, (LongVector) vector, row);
        case TIME -> ((LongVector) vector).set(row, readTime());
        case TEXT -> parse(column, vector, row, readText());
      }
    }
  }

  /** What precedes a row's values. */
  int headerBytes() {
    return isBinary ? 1 + (layouts.length + NULL_MAP_OFFSET + 7) / 8 : 0;
  }

  /**
   * The bytes of a value in the row with this header; empty if the value starts with its length.
   */
  OptionalInt fixedBytes(byte[] header, int column) {
    if (isBinary && isInNullMap(header, column)) {
      return OptionalInt.of(0);
    }
    return switch (layouts[column]) {
      case INTEGER -> OptionalInt.of(widths[column]);
      case FLOAT -> OptionalInt.of(Float.BYTES);
      case DOUBLE -> OptionalInt.of(Double.BYTES);
      default -> OptionalInt.empty();
    };
  }

  private static boolean isInNullMap(byte[] packet, int column) {
    int bit = column + NULL_MAP_OFFSET;
    return (packet[1 + (bit >> 3)] & (1 << (bit & 7))) != 0;
  }

  private boolean skipNull(byte[] packet, int column) {
    if (isBinary) {
      return isInNullMap(packet, column);
    }
    boolean isNull = packet[in.pos] == TEXT_NULL;
    in.skip(isNull ? 1 : 0);
    return isNull;
  }

  private String readText() {
    return in.readString(in.readIntLengthEncodedNotNull());
  }

  private long readInteger(int column) {
    boolean isUnsigned = types[column].isUnsigned();
    return switch (widths[column]) {
      case 1 -> isUnsigned ? in.readUnsignedByte() : in.readByte();
      case 2 -> isUnsigned ? in.readUnsignedShort() : in.readShort();
      case 4 -> isUnsigned ? in.readUnsignedInt() : in.readInt();
      default -> in.readLong();
    };
  }

  private void integer(int column, Vector vector, int row, long value) {
    if (vector instanceof DecimalVector unsigned) {
      if (value >= 0 && value < 1_000_000_000_000_000_000L) {
        unsigned.set(row, value, 0);
      } else {
        unsigned.set(row, new BigDecimal(Long.toUnsignedString(value)));
      }
    } else if ((value & ~1) == 0
        || widths[column] > 1
        || columns.get(column).type().kind() != Kind.BOOLEAN) {
      ((LongVector) vector).set(row, value);
    } else {
      throw unreadable(
          column,
          row,
          ("The value %s of a tinyint(1) is neither true nor false. Set the linked service's"
                  + " 'treatTinyAsBoolean' to false.")
              .formatted(value));
    }
  }

  private void decimal(DecimalVector vector, int row) {
    int length = in.readIntLengthEncodedNotNull();
    if (length > DecimalVector.NARROW_DIGITS) {
      vector.set(row, new BigDecimal(in.readString(length)));
      return;
    }
    int end = in.pos + length;
    boolean isNegative = in.buf[in.pos] == '-';
    long digits = 0;
    int scale = 0;
    for (int at = isNegative ? in.pos + 1 : in.pos; at < end; at++) {
      if (in.buf[at] == '.') {
        scale = end - at - 1;
      } else {
        digits = digits * 10 + (in.buf[at] - '0');
      }
    }
    in.pos(end);
    vector.set(row, isNegative ? -digits : digits, scale);
  }

  /** Trailing fields that are zero are left out, here and in a time. */
  private void dateTime(int column, LongVector vector, int row) {
    int length = in.readByte();
    int year = length >= 4 ? in.readUnsignedShort() : 0;
    int month = length >= 4 ? in.readByte() : 0;
    int day = length >= 4 ? in.readByte() : 0;
    long time = length >= 7 ? readClock(length > 7) : 0;
    date(column, vector, row, year * 10_000 + month * 100 + day, time);
  }

  private long readTime() {
    int length = in.readByte();
    if (length == 0) {
      return 0;
    }
    int sign = in.readByte() == 0 ? 1 : -1;
    return sign * (in.readUnsignedInt() * Ticks.PER_DAY + readClock(length > 8));
  }

  private long readClock(boolean hasFraction) {
    int seconds = in.readByte() * 3600 + in.readByte() * 60 + in.readByte();
    return seconds * Ticks.PER_SECOND + (hasFraction ? in.readInt() * Ticks.PER_MICROSECOND : 0);
  }

  /**
   * @param date as in 20240229
   */
  private void date(int column, LongVector vector, int row, int date, long time) {
    if (date == 0 && time == 0 && readsZeroDateAsNull) {
      vector.setNull(row);
      return;
    }
    try {
      long days = LocalDate.of(date / 10_000, date / 100 % 100, date % 100).toEpochDay();
      vector.set(row, (days + Ticks.EPOCH_DAY) * Ticks.PER_DAY + time);
    } catch (DateTimeException noSuchDay) {
      String wayOut =
          date == 0 && time == 0
              ? "To read it as NULL, set the linked service's 'convertZeroDateTime' to true."
              : "Correct it, or cast the column to text in a query.";
      throw unreadable(
          column,
          row,
          String.format(
              Locale.ROOT,
              "The value '%04d-%02d-%02d' is not a date. %s",
              date / 10_000,
              date / 100 % 100,
              date % 100,
              wayOut));
    }
  }

  private void parse(int column, Vector vector, int row, String text) {
    if (vector instanceof DoubleVector floats) {
      floats.set(row, Double.parseDouble(text));
    } else if (widths[column] > 0) {
      integer(column, vector, row, new BigInteger(text).longValue());
    } else if (types[column].name().equals("time")) {
      ((LongVector) vector).set(row, parseTime(text));
    } else {
      int date = Integer.parseInt(text.substring(0, 10).replace("-", ""));
      long time = text.length() > 10 ? parseTime(text.substring(11)) : 0;
      date(column, (LongVector) vector, row, date, time);
    }
  }

  private static long parseTime(String text) {
    String iso = text.replaceFirst("(-?)(.*):(.*):(.*)", "$1PT$2H$3M$4S");
    return Duration.parse(iso).toNanos() / 100;
  }

  private BadRowException unreadable(int column, int row, String message) {
    return new BadRowException("TypeConversionFailure", row, columns.get(column).name(), message);
  }
}
