package dev.millrace.spi.convert;

import dev.millrace.spi.data.Ticks;
import java.time.LocalDate;
import java.util.concurrent.atomic.AtomicLongArray;

/** Turns days since the start of year 1 into dates that are packed in an int, and back. */
final class Days {
  private static final int UNIX_EPOCH = (int) Ticks.EPOCH_DAY;
  private static final int FROM_MARCH_TO_YEAR_ONE = 306;

  /** Days in the high half and their date in the low. Data keeps to a few years, so most hit. */
  private static final AtomicLongArray RECENT = new AtomicLongArray(1 << 13);

  private Days() {}

  static int date(int days) {
    int slot = days & (RECENT.length() - 1);
    long known = RECENT.getOpaque(slot);
    if (known >> Integer.SIZE == days && known != 0) {
      return (int) known;
    }
    LocalDate date = LocalDate.ofEpochDay((long) days - UNIX_EPOCH);
    int packed = (date.getYear() << 9) | (date.getMonthValue() << 5) | date.getDayOfMonth();
    RECENT.setOpaque(slot, ((long) days << Integer.SIZE) | Integer.toUnsignedLong(packed));
    return packed;
  }

  static int year(int date) {
    return date >> 9;
  }

  static int month(int date) {
    return (date >> 5) & 15;
  }

  static int day(int date) {
    return date & 31;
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
