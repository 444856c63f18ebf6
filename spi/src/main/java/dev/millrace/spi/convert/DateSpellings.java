package dev.millrace.spi.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.spi.data.Bytes;
import java.time.Month;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites dates and times as people save them into ISO 8601, where they have one reading. */
final class DateSpellings {
  private static final int LONGEST = 100;
  private static final String FRACTION = "(?:[.,](?<fraction>\\d+))?";
  private static final String AFTER_CLOCK =
      "\\h*(?:(?<half>[AP])\\.?M\\.?)?\\h*(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?";
  private static final String TIME =
      "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)" + FRACTION + ")?" + AFTER_CLOCK;
  private static final String PART = "(?:\\d{1,5}|\\p{L}{3,})";
  private static final String GAP = "(?:(?<=\\d)(?:st|nd|rd|th))?[-/.,\\h]+";
  private static final Pattern TIME_ALONE = Pattern.compile(TIME, Pattern.CASE_INSENSITIVE);
  private static final Pattern DATE =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h+)?"
              + "(?<first>%1$s)%2$s(?<middle>%1$s)%2$s(?<last>\\d{1,5})".formatted(PART, GAP)
              + "(?:(?:T|,?\\h+)%s)?(?<era>\\h+BC)?".formatted(TIME),
          Pattern.CASE_INSENSITIVE);
  private static final Pattern COMPACT =
      Pattern.compile(
          "(?<first>\\d{4})(?<middle>\\d\\d)(?<last>\\d\\d)"
              + "(?:[T ]?(?<hour>\\d\\d):?(?<minute>\\d\\d):?(?<second>\\d\\d)"
              + FRACTION
              + AFTER_CLOCK
              + "(?<era>\\h+BC)?)?",
          Pattern.CASE_INSENSITIVE);

  private enum Group {
    FIRST,
    MIDDLE,
    LAST,
    ERA,
    HOUR,
    MINUTE,
    SECOND,
    FRACTION,
    HALF,
    OFFSET
  }

  /** The last text that was rewritten, which may yet name no real day or time. */
  final Bytes iso = new Bytes();

  private final boolean isTimeOfDay;
  private final ShapeMatcher<Group> parts;
  private final @Nullable Locale culture;
  private final boolean isMonthFirst;
  private final Map<String, Integer> months = new HashMap<>();

  DateSpellings(@Nullable Locale culture, boolean isTimeOfDay) {
    this.isTimeOfDay = isTimeOfDay;
    parts =
        isTimeOfDay
            ? new ShapeMatcher<>(Group.values(), TIME_ALONE)
            : new ShapeMatcher<>(Group.values(), DATE, COMPACT);
    this.culture = culture;
    isMonthFirst = culture != null && putsMonthFirst(culture);
  }

  private static boolean putsMonthFirst(Locale culture) {
    String pattern =
        DateTimeFormatterBuilder.getLocalizedDateTimePattern(
            FormatStyle.SHORT, null, IsoChronology.INSTANCE, culture);
    return pattern.indexOf('M') < pattern.indexOf('d');
  }

  /**
   * Puts it into {@link #iso}, unless it is of no known form.
   *
   * @throws Unfit if the text has two readings
   */
  boolean rewrite(String text) {
    iso.size = 0;
    if (text.length() > LONGEST || !parts.matches(text)) {
      return false;
    }
    return isTimeOfDay ? addTime() : addDate() && (!parts.has(Group.HOUR) || addTime());
  }

  private boolean addDate() {
    if (isNumber(Group.FIRST) && parts.length(Group.FIRST) >= 4) {
      return addDate(Group.FIRST, Group.MIDDLE, Group.LAST);
    }
    if (parts.length(Group.LAST) != 4) {
      throw new Unfit(
          "has no year of four digits. Set 'dateTimeFormat' in the translator's"
              + " 'typeConversionSettings', or 'format' on the mapping's source, as in dd/MM/yy.");
    }
    return isMonthFirst()
        ? addDate(Group.LAST, Group.FIRST, Group.MIDDLE)
        : addDate(Group.LAST, Group.MIDDLE, Group.FIRST);
  }

  private boolean isMonthFirst() {
    if (!isNumber(Group.FIRST) || !isNumber(Group.MIDDLE)) {
      return !isNumber(Group.FIRST);
    }
    if (culture != null) {
      return isMonthFirst;
    }
    int one = parts.number(Group.FIRST);
    int other = parts.number(Group.MIDDLE);
    if (one != other && Math.max(one, other) <= 12 && Math.min(one, other) > 0) {
      throw new Unfit(
          "may have the day or the month first. Set 'culture' (en-GB for day first, en-US for"
              + " month first) or 'dateTimeFormat' in the translator's 'typeConversionSettings'.");
    }
    return one <= 12;
  }

  private boolean addDate(Group year, Group month, Group day) {
    int number = parts.number(year);
    if (number == 0 || !isNumber(day) || Math.max(month(month), parts.number(day)) > 99) {
      return false;
    }
    int isoYear = parts.has(Group.ERA) ? 1 - number : number;
    iso.append((byte) (isoYear < 0 ? '-' : '+'));
    add(Math.abs(isoYear), 5, '-');
    add(month(month), 2, '-');
    add(parts.number(day), 2, 'T');
    iso.size -= parts.has(Group.HOUR) ? 0 : 1;
    return true;
  }

  private boolean addTime() {
    int hour = parts.number(Group.HOUR);
    if (parts.has(Group.HALF)) {
      if (hour > 12) {
        return false;
      }
      hour = hour % 12 + (Character.toUpperCase(parts.initial(Group.HALF)) == 'P' ? 12 : 0);
    }
    add(hour, 2, ':');
    add(parts.number(Group.MINUTE), 2, ':');
    add(parts.number(Group.SECOND), 2, '.');
    if (parts.has(Group.FRACTION)) {
      iso.append(parts.text(Group.FRACTION).getBytes(UTF_8));
    } else {
      iso.append((byte) '0');
    }
    if (parts.has(Group.OFFSET)) {
      iso.append(parts.text(Group.OFFSET).getBytes(UTF_8));
    }
    return true;
  }

  private void add(int number, int width, char after) {
    iso.size = Digits.write(iso.reserve(width), iso.size, number, width);
    iso.append((byte) after);
  }

  /** Zero for a word that is no month. */
  private int month(Group part) {
    if (isNumber(part)) {
      return parts.number(part);
    }
    if (months.isEmpty()) {
      months.put("sept", 9);
      learnMonths(Locale.ENGLISH);
      learnMonths(requireNonNullElse(culture, Locale.ENGLISH));
    }
    return months.getOrDefault(parts.text(part).toLowerCase(Locale.ROOT), 0);
  }

  private void learnMonths(Locale language) {
    for (Month month : Month.values()) {
      for (TextStyle length : List.of(TextStyle.FULL, TextStyle.SHORT)) {
        String name = month.getDisplayName(length, language);
        months.put(name.replace(".", "").toLowerCase(Locale.ROOT), month.getValue());
      }
    }
  }

  private boolean isNumber(Group part) {
    return Character.isDigit(parts.initial(part));
  }
}
