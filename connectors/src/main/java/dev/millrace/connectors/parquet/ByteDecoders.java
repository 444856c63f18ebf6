package dev.millrace.connectors.parquet;

import dev.millrace.connectors.text.Utf8Check;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.LargeValue;
import dev.millrace.spi.data.Spill;
import dev.millrace.spi.data.TwoLongs;
import dev.millrace.spi.data.Vector;
import java.math.BigInteger;

/** How values that are stored as bytes are read. */
final class ByteDecoders {
  private ByteDecoders() {}

  static ValueType bytes(DataType type, String name) {
    return new ValueType(type, name, ByteDecoders::put, ByteDecoders::lend);
  }

  static ValueType text() {
    return new ValueType(
        DataType.STRING,
        "STRING",
        (values, vector, row) -> {
          if (values.firstNotUtf8(values.current, values.current + 1) == values.current) {
            throw notUtf8();
          }
          put(values, vector, row);
        },
        (values, from, to, vector, row) ->
            lend(values, from, values.firstNotUtf8(from, to), vector, row));
  }

  /** Sets a vector's only row to a value that was left in the file. */
  static void putUnread(Ranges.Range value, ValueType type, BytesVector vector) {
    boolean isText = type.type().kind() == DataType.Kind.STRING;
    Spill spill = vector.spill();
    if (spill == null) {
      LargeValue.checkFitsInMemory(value.length(), 0, null);
      byte[] whole = value.file().read(value.start(), value.length());
      if (isText && new Utf8Check().firstInvalid(whole, 0, whole.length) >= 0) {
        throw notUtf8();
      }
      vector.lend(whole);
      vector.mark(0, 0, whole.length);
      return;
    }
    LargeValue large = spill.create();
    value.forEachPiece(piece -> large.append(piece, 0, piece.length));
    if (isText && !Utf8Check.isValid(large)) {
      throw notUtf8();
    }
    vector.setLarge(0, large);
  }

  /** A number in two's complement; {@link Long#MAX_VALUE} if a long does not hold it. */
  static long bigEndian(Values values) {
    int start = values.starts[values.current];
    int end = values.ends[values.current];
    long number = values.bytes[start] >> 7;
    for (int at = start; at < end; at++) {
      if (number != number << Byte.SIZE >> Byte.SIZE) {
        return Long.MAX_VALUE;
      }
      number = number << Byte.SIZE | (values.bytes[at] & 0xFF);
    }
    return start == end ? Long.MAX_VALUE : number;
  }

  /** Sets a decimal of 9 to 16 bytes, if its high half shows that it has few enough digits. */
  static boolean putTwoLongs(
      Values values, int precision, int scale, DecimalVector vector, int row) {
    int start = values.starts[values.current];
    int highBytes = values.length(values.current) - Long.BYTES;
    if (highBytes < 1 || highBytes > Long.BYTES) {
      return false;
    }
    long high =
        Long.reverseBytes(Words.get(values.bytes, start)) >> (Long.SIZE - highBytes * Byte.SIZE);
    if (precision > DecimalVector.DIGITS_IN_TWO_LONGS || !TwoLongs.surelyFits(high, precision)) {
      return false;
    }
    vector.set(row, high, Long.reverseBytes(Words.get(values.bytes, start + highBytes)), scale);
    return true;
  }

  static BigInteger bigInteger(Values values) {
    return new BigInteger(
        values.bytes, values.starts[values.current], values.length(values.current));
  }

  /** Only a batch's last value can be large, since it is more than a batch may hold. */
  private static int lend(Values values, int from, int to, Vector vector, int row) {
    BytesVector ranges = (BytesVector) vector;
    int end = to > from && values.length(to - 1) > LargeValue.ROW_BYTES ? to - 1 : to;
    ranges.lend(values.bytes);
    System.arraycopy(values.starts, from, ranges.starts, row, end - from);
    System.arraycopy(values.ends, from, ranges.ends, row, end - from);
    return end;
  }

  private static void put(Values values, Vector vector, int row) {
    BytesVector ranges = (BytesVector) vector;
    int start = values.starts[values.current];
    int length = values.length(values.current);
    Spill spill = ranges.spill();
    if (length > LargeValue.ROW_BYTES && spill != null) {
      LargeValue large = spill.create();
      large.append(values.bytes, start, length);
      ranges.setLarge(row, large);
    } else {
      ranges.mark(row, start, start + length);
    }
  }

  private static ValueType.Unfit notUtf8() {
    return new ValueType.Unfit(
        "The value is marked as text, but is not UTF-8. Write the file again, with the column as"
            + " UTF-8 or as binary.");
  }
}
