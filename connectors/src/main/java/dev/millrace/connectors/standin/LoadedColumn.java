package dev.millrace.connectors.standin;

import dev.millrace.connectors.standin.storage.StoredColumn;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.connectors.tsql.syntax.TSqlType;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column's way from a batch into its table. A chunk cannot carry every type, so it takes values
 * much as a batch holds them, and SQL then makes the stored ones.
 */
final class LoadedColumn {
  private static final long VECTOR_BYTES = Batch.CAPACITY * (Long.BYTES + 1L);

  private final Column column;
  private final DataType type;
  private final StoredColumn stored;
  private final String carried;
  private final TSqlType.@Nullable Range range;

  /**
   * @param carried its name among the {@link HeldRows}
   */
  LoadedColumn(Column column, StoredColumn stored, String carried) {
    this.column = column;
    this.type = column.type();
    this.stored = stored;
    this.carried = carried;
    String declared = stored.declaredType();
    this.range = declared == null ? null : TSqlType.parse(declared).range().orElse(null);
  }

  Column column() {
    return column;
  }

  /** Its columns among the {@link HeldRows}. An offset is a second one. */
  List<Column> carriers() {
    DataType carrier =
        switch (type.kind()) {
          case BOOLEAN, BYTE, INT16, INT32, INT64, DATE, TIME, DATE_TIME, DATE_TIME_OFFSET ->
              DataType.INT64;
          case SINGLE, DOUBLE -> DataType.DOUBLE;
          case DECIMAL -> isHugeInteger() ? DataType.STRING : type;
          case STRING -> DataType.STRING;
          case BINARY, GUID -> DataType.BINARY;
        };
    Column value = Column.of(carried, carrier);
    return type.kind() == DataType.Kind.DATE_TIME_OFFSET
        ? List.of(value, Column.of(carried + "_offset", DataType.INT16))
        : List.of(value);
  }

  /** SQL for the stored value, from the carried one. */
  String storedValue() {
    String value =
        switch (stored.storedType()) {
          case "TIMESTAMP WITH TIME ZONE" ->
              "timezone('UTC', " + StoredTypes.fromTicks(DataType.dateTime(6), carried) + ")";
          case "TIMESTAMP_NS" ->
              "make_timestamp_ns((" + carried + " - " + Ticks.UNIX_EPOCH + ") * 100)";
          default ->
              switch (type.kind()) {
                case DATE, TIME, DATE_TIME -> StoredTypes.fromTicks(type, carried);
                case DATE_TIME_OFFSET -> StoredTypes.withOffset(carried, carried + "_offset");
                case BINARY, GUID -> padded("from_base64(" + carried + ")");
                default -> padded(carried);
              };
        };
    return "CAST(" + value + " AS " + stored.storedType() + ")";
  }

  private String padded(String value) {
    String declared = stored.declaredType();
    if (declared == null || !TSqlType.parse(declared).isPadded()) {
      return value;
    }
    return type.kind() == DataType.Kind.STRING
        ? "%s || repeat(' ', %d - length(%1$s))".formatted(value, type.precision())
        : "%s || repeat('\\x00'::BLOB, %d - octet_length(%1$s))".formatted(value, type.precision());
  }

  /** Refuses the values that a batch can hold and the column's type cannot. */
  void check(Vector vector, int rows) {
    if (range != null && vector instanceof DecimalVector amounts) {
      BigDecimal least = new BigDecimal(range.least());
      BigDecimal most = new BigDecimal(range.most());
      for (int row = 0; row < rows; row++) {
        if (!amounts.nulls[row]
            && !isSmall(amounts, row)
            && (amounts.get(row).compareTo(least) < 0 || amounts.get(row).compareTo(most) > 0)) {
          throw outside(row, range.least() + " to " + range.most());
        }
      }
    } else if (vector instanceof LongVector ticks) {
      switch (type.kind()) {
        case TIME -> check(ticks, rows, 0, Ticks.PER_DAY - 1, "00:00 to 23:59:59.9999999");
        case DATE, DATE_TIME, DATE_TIME_OFFSET -> {
          if (range == null) {
            check(ticks, rows, 0, Ticks.YEAR_10000 - 1, "the years 1 to 9999");
          } else {
            check(
                ticks,
                rows,
                Ticks.of(LocalDateTime.parse(range.least())),
                Ticks.of(LocalDateTime.parse(range.most())),
                range.least() + " to " + range.most());
          }
        }
        default -> {}
      }
    }
  }

  /** Whether its digits alone show that an amount fits, which spares making an object of it. */
  private boolean isSmall(DecimalVector amounts, int row) {
    long most = type.precision() > DecimalVector.NARROW_DIGITS ? Long.MAX_VALUE : Integer.MAX_VALUE;
    return amounts.scales[row] == type.scale() && Math.abs(amounts.unscaled[row]) <= most;
  }

  private void check(LongVector ticks, int rows, long first, long last, String held) {
    for (int row = 0; row < rows; row++) {
      if (!ticks.nulls[row] && (ticks.values[row] < first || ticks.values[row] > last)) {
        throw outside(row, held);
      }
    }
  }

  private BadRowException outside(int row, String held) {
    return new BadRowException(
        "TypeConversionFailure",
        row,
        column.name(),
        "The value is outside what %s holds: %s. Correct it, or copy it to a wider type or to text."
            .formatted(column.physicalType(), held));
  }

  /**
   * Fills the next empty vectors, one for each of its {@link #carriers}, and returns roughly the
   * memory that they take.
   */
  long copy(Vector from, int rows, Iterator<Vector> carriers) {
    Vector to = carriers.next();
    System.arraycopy(from.nulls, 0, to.nulls, 0, rows);
    switch (from) {
      case LongVector longs -> System.arraycopy(longs.values, 0, ((LongVector) to).values, 0, rows);
      case DoubleVector doubles ->
          System.arraycopy(doubles.values, 0, ((DoubleVector) to).values, 0, rows);
      case DecimalVector decimals -> copyDecimals(decimals, rows, to);
      case BytesVector values -> copyBytes(values, rows, (BytesVector) to);
    }
    if (from instanceof OffsetVector instants) {
      LongVector offsets = (LongVector) carriers.next();
      for (int row = 0; row < rows; row++) {
        offsets.set(row, instants.offsetMinutes[row]);
      }
    }
    return VECTOR_BYTES + (to instanceof BytesVector values ? values.buffer().array.length : 0);
  }

  private static void copyBytes(BytesVector from, int rows, BytesVector to) {
    byte[] data = from.data();
    for (int row = 0; row < rows; row++) {
      if (!from.nulls[row]) {
        to.append(row, data, from.starts[row], from.ends[row] - from.starts[row]);
      }
    }
  }

  private void copyDecimals(DecimalVector from, int rows, Vector to) {
    int scale = type.scale();
    for (int row = 0; row < rows; row++) {
      if (from.nulls[row]) {
        continue;
      }
      if (to instanceof BytesVector digits) {
        digits.append(row, from.get(row).toPlainString());
      } else if (from.scales[row] == scale) {
        ((DecimalVector) to).set(row, from.unscaled[row], scale);
      } else if (from.isInTwoLongs(row) && from.wideScale(row) == scale) {
        ((DecimalVector) to).set(row, from, row);
      } else {
        ((DecimalVector) to).set(row, from.get(row).setScale(scale));
      }
    }
  }

  private boolean isHugeInteger() {
    return type.precision() > StoredTypes.MOST_DECIMAL_DIGITS;
  }
}
