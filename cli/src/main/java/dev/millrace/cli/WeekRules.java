package dev.millrace.cli;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Calendar;
import java.util.Locale;
import java.util.Map;

/**
 * Jackson and SQLite's driver each make a {@link Calendar}. To learn how its weeks are counted, the
 * JDK parses the names of all its thousand locales, which takes a tenth of a start. So it is told.
 */
final class WeekRules {
  private WeekRules() {}

  @SuppressWarnings("unchecked")
  static void tellCalendar() {
    try {
      Field field = Calendar.class.getDeclaredField("cachedLocaleData");
      field.setAccessible(true);
      if (field.get(null) instanceof Map<?, ?> known) {
        // The first day of a week, and the fewest days in a year's first week.
        int[] american = {Calendar.SUNDAY, 1};
        ((Map<Locale, int[]>) known).putAll(Map.of(Locale.US, american, Locale.ENGLISH, american));
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException _) {
      // Without the launcher, or on another JDK, it finds out for itself.
    }
  }
}
