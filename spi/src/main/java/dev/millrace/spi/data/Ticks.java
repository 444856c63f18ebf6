package dev.millrace.spi.data;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * Time as .NET and SQL Server count it: in steps of 100 ns from the start of year 1, on the
 * proleptic Gregorian calendar.
 */
public final class Ticks {
  /** The length of one tick. */
  public static final int NANOSECONDS = 100;

  public static final long PER_MICROSECOND = 10;
  public static final long PER_SECOND = 10_000_000;
  public static final long PER_MINUTE = 60 * PER_SECOND;
  public static final long PER_DAY = 24 * 60 * PER_MINUTE;

  /** 1970, in days and in microseconds since the first tick, and in ticks. */
  public static final long EPOCH_DAY = 719_162;

  public static final long EPOCH_MICROSECOND = EPOCH_DAY * PER_DAY / PER_MICROSECOND;
  public static final long UNIX_EPOCH = EPOCH_DAY * PER_DAY;

  public static final long YEAR_10000 = 3_652_059 * PER_DAY;

  /** PostgreSQL's {@code infinity}. A sink that has no such value rejects the row. */
  public static final long INFINITY = Long.MAX_VALUE;

  public static final long NEGATIVE_INFINITY = Long.MIN_VALUE;

  private Ticks() {}

  /** Drops what is finer than a tick. */
  public static long of(LocalDateTime time) {
    long days = time.toLocalDate().toEpochDay() + EPOCH_DAY;
    return Math.addExact(
        Math.multiplyExact(days, PER_DAY), time.toLocalTime().toNanoOfDay() / NANOSECONDS);
  }

  /** An engine's date or timestamp, which counts units of so many ticks from its epoch. */
  public static long since(long epoch, long value, long unit, Column column, int row) {
    try {
      return Math.multiplyExact(Math.addExact(value, epoch), unit);
    } catch (ArithmeticException overflow) {
      throw new BadRowException(
          "DateOutOfRange", row, column.name(), "The date lies beyond the year 29,000.");
    }
  }

  public static LocalDateTime toDateTime(long ticks) {
    return LocalDateTime.of(
        LocalDate.ofEpochDay(Math.floorDiv(ticks, PER_DAY) - EPOCH_DAY),
        LocalTime.ofNanoOfDay(Math.floorMod(ticks, PER_DAY) * NANOSECONDS));
  }
}
