package dev.millrace.connectors.standin;

import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.duckdb.Chunk;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One column's way from a query into a batch: SQL turns it into values that a chunk can carry.
 *
 * @param carrier how the first of the selected values lies in a chunk
 * @param selected the value, and for a {@code datetimeoffset} its offset too
 */
record CarriedColumn(Column column, Column carrier, List<String> selected) {
  private static final Set<Kind> INTEGERS = Set.of(Kind.BYTE, Kind.INT16, Kind.INT32, Kind.INT64);
  private static final Set<String> COARSE_OR_FINE =
      Set.of("TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS");
  private static final Column OFFSET = Column.of("offset", DataType.INT16);

  /**
   * Empty unless the value is stored as a table would store the column's type.
   *
   * @param value SQL for the stored value
   */
  static Optional<CarriedColumn> of(Column column, String storedType, String value) {
    return StoredTypes.of(storedType)
        .filter(stored -> !COARSE_OR_FINE.contains(storedType) && holds(stored, column.type()))
        .map(stored -> of(column, storedType, stored, value));
  }

  private static boolean holds(DataType stored, DataType wanted) {
    return stored.kind() == Kind.DECIMAL
        ? wanted.kind() == Kind.DECIMAL
            && stored.scale() == wanted.scale()
            && stored.precision() <= StoredTypes.MOST_DECIMAL_DIGITS
        : stored.kind() == wanted.kind()
            || (INTEGERS.contains(stored.kind()) && INTEGERS.contains(wanted.kind()));
  }

  private static CarriedColumn of(Column column, String storedType, DataType stored, String value) {
    if (storedType.startsWith("STRUCT")) {
      String ticks = StoredTypes.toTicks(stored, value);
      return stored.kind() == Kind.DATE_TIME
          ? as(column, DataType.INT64, ticks)
          : as(column, DataType.INT64, ticks, StoredTypes.offsetMinutes(value));
    }
    return switch (stored.kind()) {
      case BYTE, INT16, INT32, INT64 -> as(column, DataType.INT64, value + "::BIGINT");
      case DECIMAL -> as(column, stored, value + "::" + StoredTypes.name(stored));
      case TIME -> as(column, DataType.INT64, "epoch_ns(" + value + ")");
      case DATE_TIME_OFFSET -> as(column, DataType.DATE_TIME, value);
      case BINARY, GUID -> as(column, DataType.BINARY, value + "::BLOB");
      default -> as(column, stored, value);
    };
  }

  private static CarriedColumn as(Column column, DataType carrier, String... selected) {
    return new CarriedColumn(column, Column.of(column.name(), carrier), List.of(selected));
  }

  /**
   * @param index that of its first selected value in the chunk
   */
  void read(Chunk chunk, int index, int at, int rows, Vector to) {
    if (to instanceof OffsetVector instants) {
      readOffsets(chunk, index + 1, at, rows, instants);
    }
    try {
      chunk.read(index, at, rows, carrier, to);
    } catch (BadRowException tooFar) {
      throw ResultReader.unfit(column, tooFar.row(), ResultReader.OUTSIDE_YEARS);
    }
    switch (column.type().kind()) {
      case TIME -> fromNanoseconds((LongVector) to, rows);
      case DATE, DATE_TIME, DATE_TIME_OFFSET -> checkYears((LongVector) to, rows);
      default -> {}
    }
  }

  private void readOffsets(Chunk chunk, int index, int at, int rows, OffsetVector to) {
    Arrays.fill(to.offsetMinutes, (short) 0);
    if (selected.size() > 1) {
      chunk.read(index, at, rows, OFFSET, to);
      for (int row = 0; row < rows; row++) {
        to.offsetMinutes[row] = to.nulls[row] ? 0 : (short) to.values[row];
      }
    }
  }

  private void fromNanoseconds(LongVector times, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!times.nulls[row] && times.values[row] % Ticks.NANOSECONDS != 0) {
        throw ResultReader.unfit(column, row, ResultReader.TOO_FINE);
      }
      times.values[row] /= Ticks.NANOSECONDS;
    }
  }

  private void checkYears(LongVector times, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!times.nulls[row] && (times.values[row] < 0 || times.values[row] >= Ticks.YEAR_10000)) {
        throw ResultReader.unfit(column, row, ResultReader.OUTSIDE_YEARS);
      }
    }
  }
}
