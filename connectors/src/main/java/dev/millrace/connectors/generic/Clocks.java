package dev.millrace.connectors.generic;

import dev.millrace.connectors.database.JdbcRows;
import dev.millrace.connectors.database.jdbc.JdbcValues;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Dates and times through drivers with or without {@code java.time}, never in the host's zone. */
public final class Clocks {

  private Clocks() {}

  /**
   * @param triesJavaTime false for a driver whose {@code java.time} is not to be relied on
   */
  public static JdbcRows.Cell cell(Kind kind, boolean triesJavaTime) {
    AtomicBoolean hasJavaTime = new AtomicBoolean(triesJavaTime);
    AtomicBoolean hasWorked = new AtomicBoolean();
    return (rows, column, vector, row) -> {
      TemporalAccessor value = null;
      if (hasJavaTime.get()) {
        try {
          value = rows.getObject(column, javaType(kind));
          hasWorked.compareAndSet(false, value != null);
        } catch (SQLException failure) {
          // Not every driver says "not supported" with the exception that is meant for it.
          if (hasWorked.get()) {
            throw failure;
          }
          hasJavaTime.set(false);
        }
      }
      if (!hasJavaTime.get()) {
        value = readWithoutJavaTime(kind, rows, column);
      }
      if (value != null) {
        if (kind != Kind.DATE && value.get(ChronoField.NANO_OF_SECOND) % Ticks.NANOSECONDS != 0) {
          throw new BadRowException(
              "TypeConversionFailure",
              row,
              rows.getMetaData().getColumnLabel(column),
              "The value '%s' has more than seven digits of a second. Cast it in a query."
                  .formatted(value));
        }
        set((LongVector) vector, row, value);
      }
    };
  }

  private static Class<? extends TemporalAccessor> javaType(Kind kind) {
    return switch (kind) {
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      case DATE_TIME -> LocalDateTime.class;
      default -> OffsetDateTime.class;
    };
  }

  private static void set(LongVector vector, int row, TemporalAccessor value) {
    switch (value) {
      case LocalDate date -> vector.set(row, Ticks.of(date.atStartOfDay()));
      case LocalTime time -> vector.set(row, time.toNanoOfDay() / Ticks.NANOSECONDS);
      case OffsetDateTime instant ->
          ((OffsetVector) vector)
              .set(
                  row,
                  Ticks.of(LocalDateTime.ofInstant(instant.toInstant(), ZoneOffset.UTC)),
                  instant.getOffset().getTotalSeconds() / 60);
      default -> vector.set(row, Ticks.of(LocalDateTime.from(value)));
    }
  }

  /** The calendar that the driver counts the instant in also turns it back into the same fields. */
  private static @Nullable TemporalAccessor readWithoutJavaTime(
      Kind kind, ResultSet rows, int column) throws SQLException {
    if (kind == Kind.DATE) {
      java.sql.Date date = rows.getDate(column, utc());
      return date == null ? null : fields(date, utc()).toLocalDate();
    }
    LocalDateTime clock = reading(rows.getTimestamp(column, utc()));
    if (clock == null) {
      return null;
    }
    return switch (kind) {
      case TIME -> clock.toLocalTime();
      case DATE_TIME_OFFSET -> clock.atOffset(ZoneOffset.UTC);
      default -> clock;
    };
  }

  /** A calendar that skips no hour. */
  static Calendar utc() {
    return new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
  }

  /** The fields of a timestamp that a driver has counted in {@link #utc}. */
  static @Nullable LocalDateTime reading(@Nullable Timestamp stamp) {
    return stamp == null
        ? null
        : fields(stamp, utc()).withNano(stamp.toInstant().get(ChronoField.NANO_OF_SECOND));
  }

  /** Binds a DateTime for a driver that would parse text in the host's zone. */
  public static void bindWithCalendar(
      PreparedStatement statement, int index, Vector vector, int row) throws SQLException {
    if (vector.nulls[row]) {
      statement.setNull(index, Types.TIMESTAMP);
      return;
    }
    LocalDateTime clock = (LocalDateTime) JdbcValues.object(Kind.DATE_TIME, vector, row);
    Calendar utc = utc();
    utc.clear();
    utc.set(
        clock.getYear(),
        clock.getMonthValue() - 1,
        clock.getDayOfMonth(),
        clock.getHour(),
        clock.getMinute(),
        clock.getSecond());
    statement.setTimestamp(index, Timestamp.from(utc.toInstant().plusNanos(clock.getNano())), utc);
  }

  private static LocalDateTime fields(java.util.Date instant, Calendar calendar) {
    calendar.setTime(instant);
    return LocalDateTime.of(
        calendar.get(Calendar.YEAR),
        calendar.get(Calendar.MONTH) + 1,
        calendar.get(Calendar.DAY_OF_MONTH),
        calendar.get(Calendar.HOUR_OF_DAY),
        calendar.get(Calendar.MINUTE),
        calendar.get(Calendar.SECOND));
  }

  /** Without {@code java.time}, values go as SQL spells them. */
  public static JdbcValues.Binder binder(Kind kind, boolean triesJavaTime) {
    JdbcValues.Binder standard = JdbcValues.binder(kind);
    AtomicBoolean hasJavaTime = new AtomicBoolean(triesJavaTime);
    DateTimeFormatter iso =
        switch (kind) {
          case DATE -> DateTimeFormatter.ISO_LOCAL_DATE;
          case TIME -> DateTimeFormatter.ISO_LOCAL_TIME;
          case DATE_TIME -> DateTimeFormatter.ISO_LOCAL_DATE_TIME;
          default -> DateTimeFormatter.ISO_OFFSET_DATE_TIME;
        };
    return (statement, index, vector, row) -> {
      if (vector.nulls[row]) {
        statement.setNull(index, hasJavaTime.get() ? JdbcValues.sqlType(kind) : Types.VARCHAR);
        return;
      }
      if (hasJavaTime.get()) {
        try {
          standard.bind(statement, index, vector, row);
          return;
        } catch (SQLException older) {
          hasJavaTime.set(false);
        }
      }
      TemporalAccessor value = (TemporalAccessor) JdbcValues.object(kind, vector, row);
      statement.setString(index, iso.format(value).replace('T', ' '));
    };
  }
}
