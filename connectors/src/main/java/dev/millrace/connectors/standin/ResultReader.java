package dev.millrace.connectors.standin;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.connectors.database.JdbcRows;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.task.Cancellation;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a script's result, of any types, a value at a time. The result stays its owner's to close.
 */
final class ResultReader implements SplitReader {
  static final String OUTSIDE_YEARS = "it is outside the years 1 to 9999";
  static final String TOO_FINE = "it is finer than 100 ns";

  private final JdbcRows rows;
  private final Cancellation cancellation;

  /**
   * @param columns what to read each of the result's columns as
   */
  ResultReader(ResultSet rows, List<Column> columns, Cancellation cancellation)
      throws SQLException {
    this.cancellation = cancellation;
    List<JdbcRows.Cell> cells = new ArrayList<>();
    for (Column column : columns) {
      cells.add(cell(column, rows.getMetaData().getColumnTypeName(cells.size() + 1)));
    }
    this.rows = new JdbcRows(rows, cells, Failures::explain);
  }

  /** A result's columns as DuckDB sees them. */
  static List<Column> columns(ResultSetMetaData result) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(column(result.getColumnLabel(i), result.getColumnTypeName(i), true));
    }
    return columns;
  }

  static Column column(String name, String storedType, boolean isNullable) {
    return new Column(
        name, StoredTypes.of(storedType).orElse(DataType.STRING), isNullable, storedType);
  }

  @Override
  public boolean read(Batch batch) {
    // The driver ignores a statement's cancellation once its first rows have come.
    cancellation.check();
    return rows.read(batch);
  }

  private static JdbcRows.Cell cell(Column column, String storedType) {
    DataType type = column.type();
    return switch (type.kind()) {
      case DATE, TIME, DATE_TIME, DATE_TIME_OFFSET -> timeCell(column, storedType);
      case DECIMAL ->
          (rows, index, vector, row) ->
              ((DecimalVector) vector)
                  .set(
                      row,
                      requireNonNullElse(rows.getBigDecimal(index), BigDecimal.ZERO)
                          .setScale(type.scale()));
      default -> JdbcRows.cell(type.kind());
    };
  }

  private static JdbcRows.Cell timeCell(Column column, String storedType) {
    // java.sql.Timestamp, the driver's own choice, moves the days of the calendar reform.
    boolean isTimestamp = storedType.matches("TIMESTAMP(_[A-Z]+)?");
    return (rows, index, vector, row) -> {
      try {
        Object value =
            isTimestamp ? rows.getObject(index, LocalDateTime.class) : rows.getObject(index);
        if (vector instanceof OffsetVector instants) {
          readInstant(value, instants, row);
        } else {
          ((LongVector) vector).set(row, ticks(value));
        }
      } catch (DateTimeException unfit) {
        throw unfit(column, row, String.valueOf(unfit.getMessage()));
      }
    };
  }

  static BadRowException unfit(Column column, int row, String cause) {
    return new BadRowException(
        "DateOutOfRange",
        row,
        column.name(),
        "The value does not fit %s: %s. Cast the column to text in a query."
            .formatted(column.type().interimName(), cause));
  }

  private static void readInstant(@Nullable Object value, OffsetVector vector, int row)
      throws SQLException {
    if (value instanceof Struct struct) {
      vector.set(
          row, ticks(value), requireNonNullElse((Short) struct.getAttributes()[1], (short) 0));
    } else {
      vector.set(row, ticks(value), 0);
    }
  }

  private static long ticks(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> 0;
      case Struct struct -> ticks(Ticks.toDateTime((Long) struct.getAttributes()[0]));
      case LocalDate date -> ticks(date.atStartOfDay());
      case OffsetDateTime instant -> ticks(instant.withOffsetSameInstant(UTC).toLocalDateTime());
      case LocalTime time -> wholeTicks(time);
      case LocalDateTime time -> {
        if (time.getYear() < 1 || time.getYear() > 9999) {
          throw new DateTimeException(OUTSIDE_YEARS);
        }
        yield Ticks.of(time.toLocalDate().atStartOfDay()) + wholeTicks(time.toLocalTime());
      }
      default -> throw new IllegalStateException("DuckDB gave a time as " + value.getClass());
    };
  }

  private static long wholeTicks(LocalTime time) {
    if (time.toNanoOfDay() % Ticks.NANOSECONDS != 0) {
      throw new DateTimeException(TOO_FINE);
    }
    return time.toNanoOfDay() / Ticks.NANOSECONDS;
  }

  @Override
  public long bytesRead() {
    return rows.bytesRead();
  }

  @Override
  public void close() {}
}
