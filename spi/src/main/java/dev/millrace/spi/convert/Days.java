package dev.millrace.spi.convert;

import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.spi.data.Ticks;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Turns days since the start of year 1 into the digits of their dates, and dates into days. */
final class Days {
  private static final int FROM_MARCH_TO_YEAR_ONE = 306;
  private static final int PAGE = 128;

  /**
   * The digits that have been asked for, or 0. Data keeps to a few years, and so to a few pages.
   * Threads share them with no lock: one that misses another's work does it again.
   */
  private static final long[] @Nullable [] KNOWN =
      new long[(int) (Ticks.YEAR_10000 / Ticks.PER_DAY) / PAGE + 1][];

  private Days() {}

  /** {@code yyyyMMdd}, as {@link EightDigits#split} gives it, for the years 1 to 9999. */
  static long digits(int days) {
    long[] page = KNOWN[days / PAGE];
    long known = page == null ? 0 : page[days % PAGE];
    return known != 0 ? known : learn(days);
  }

  private static long learn(int days) {
    LocalDate date = date(days);
    long digits =
        EightDigits.split(
            (date.getYear() * 100L + date.getMonthValue()) * 100 + date.getDayOfMonth());
    long[] page = requireNonNullElseGet(KNOWN[days / PAGE], () -> new long[PAGE]);
    page[days % PAGE] = digits;
    KNOWN[days / PAGE] = page;
    return digits;
  }

  static LocalDate date(long days) {
    return LocalDate.ofEpochDay(days - Ticks.EPOCH_DAY);
  }

  /** Counts years from March, which puts the leap day last, so that the sum needs no branch. */
  static int of(int year, int month, int day) {
    int isEarly = (14 - month) / 12;
    int years = year - isEarly;
    int centuries = Math.floorDiv(years, 100);
    int dayOfYear = (153 * (month - 3 + 12 * isEarly) + 2) / 5 + day - 1;
    int leapDays = (years >> 2) - centuries + (centuries >> 2);
    return years * 365 + leapDays + dayOfYear - FROM_MARCH_TO_YEAR_ONE;
  }
}
