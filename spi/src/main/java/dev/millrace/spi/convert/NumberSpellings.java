package dev.millrace.spi.convert;

import dev.millrace.spi.convert.ConversionOptions.Spelling;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as people save them: with signs, exponents and thousands separators.
 *
 * <p>With no culture, a comma is never a decimal separator, not even in 1.234,5: the next row's
 * 1.234 would then be read a thousand times too small.
 */
final class NumberSpellings {
  /** PostgreSQL's limits, the widest of any store. */
  private static final int MOST_WHOLE_DIGITS = 131_072;

  private static final int MOST_FRACTION_DIGITS = 16_383;
  private static final Pattern SEPARATED = Pattern.compile("[-+]?[0-9]*+[.,][0-9.,]*+");

  private enum Group {
    SIGN,
    WHOLE,
    SEPARATOR,
    FRACTION,
    EXPONENT
  }

  private final @Nullable Locale culture;
  private final char point;
  private @Nullable ShapeMatcher<Group> form;

  NumberSpellings(Spelling spelling) {
    culture = spelling.culture();
    point = spelling.decimalSeparator();
  }

  BigDecimal read(String text) {
    if (text.length() > MOST_WHOLE_DIGITS + MOST_FRACTION_DIGITS) {
      throw tooManyDigits();
    }
    ShapeMatcher<Group> parts = form();
    if (!parts.matches(withLeadingSign(text))
        || !(parts.has(Group.WHOLE) || parts.has(Group.FRACTION))
        || (parts.has(Group.SEPARATOR) && parts.initial(Group.WHOLE) == '0')) {
      throw notANumber(text);
    }
    String whole = parts.text(Group.WHOLE);
    if (culture == null && !parts.has(Group.FRACTION) && hasOneComma(whole)) {
      throw needsCulture("has a comma that may separate thousands or decimals");
    }
    StringBuilder plain = new StringBuilder(parts.text(Group.SIGN));
    for (int i = 0; i < whole.length(); i++) {
      if (Character.isDigit(whole.charAt(i))) {
        plain.append(whole.charAt(i));
      }
    }
    plain.append('.').append(parts.text(Group.FRACTION)).append(parts.text(Group.EXPONENT));
    BigDecimal value = new BigDecimal(plain.toString());
    if (value.precision() - value.scale() > MOST_WHOLE_DIGITS
        || value.scale() > MOST_FRACTION_DIGITS) {
      throw tooManyDigits();
    }
    return value;
  }

  private ShapeMatcher<Group> form() {
    if (form == null) {
      // Groups of two are India's: 12,34,567.
      Pattern pattern =
          Pattern.compile(
              "(?<sign>[-+]?)(?<whole>[0-9]{1,3}(?<separator>["
                  + (point == '.' ? ',' : '.')
                  + " \u00A0\u202F'’])(?:[0-9]{2,3}\\k<separator>){0,30}[0-9]{3}|[0-9]++)?(?:["
                  + point
                  + "](?<fraction>[0-9]++)?)?(?<exponent>[eE][-+]?[0-9]{1,9})?");
      form = new ShapeMatcher<>(Group.values(), pattern);
    }
    return form;
  }

  /** Accountants write (5) or 5- for -5, and typesetters have a minus of their own. */
  private static String withLeadingSign(String text) {
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text.replace('−', '-');
  }

  private static boolean hasOneComma(String digits) {
    return digits.contains(",") && digits.indexOf(',') == digits.lastIndexOf(',');
  }

  private Unfit notANumber(String text) {
    if (!SEPARATED.matcher(text.replaceAll("\\h", "")).matches()) {
      return Unfit.notA("a number", text, "Correct the value, or load it into a text column.");
    }
    if (culture == null) {
      return needsCulture("is not a number with a decimal point");
    }
    return new Unfit(
        "is not a number in culture '%s', whose decimal separator is '%s'. Correct the value or 'culture'."
            .formatted(culture.toLanguageTag(), point));
  }

  static Unfit needsCulture(String fault) {
    return new Unfit(
        fault
            + ". Set 'culture' in the translator's 'typeConversionSettings' or on the mapping's"
            + " source: de-DE reads 1.234,5 and en-US reads 1,234.5.");
  }

  private static Unfit tooManyDigits() {
    return new Unfit("has more digits than any column of numbers holds. Load it as text.");
  }
}
