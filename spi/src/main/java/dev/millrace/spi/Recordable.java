package dev.millrace.spi;

import java.math.BigDecimal;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/**
 * The limits within which a value can be stored and read back. One past them has to fail its own
 * activity, since a commit that fails stops every run in the process.
 */
public final class Recordable {
  /** Where a failure says that the value was, if a task gave it. */
  public static final String OUTPUT = "The activity's output";

  private static final int DEEPEST = 200;
  private static final int MOST_DIGITS = 900;

  private Recordable() {}

  public static void check(JsonNode value) {
    check(value, 0);
  }

  static void check(JsonNode value, int depth) {
    if (depth <= 1 && PackedArray.isPacked(value)) {
      return;
    }
    if (depth > DEEPEST) {
      throw tooLarge("is nested more than " + DEEPEST + " deep");
    }
    if ((value.isBigDecimal() || value.isBigInteger())
        && digits(value.decimalValue()) > MOST_DIGITS) {
      throw tooLarge("holds a number of more than " + MOST_DIGITS + " digits");
    }
    if (value.isContainer()) {
      for (JsonNode child : value) {
        check(child, depth + 1);
      }
    }
  }

  /** Goes from the start of an array to its end, and says whether it is well within the limits. */
  static boolean skipArray(JsonParser parser) {
    boolean isPlain = true;
    int outside = parser.streamReadContext().getNestingDepth() - 1;
    for (int depth = outside + 1; depth > outside; ) {
      JsonToken token = parser.nextToken();
      depth = parser.streamReadContext().getNestingDepth();
      isPlain &= depth < DEEPEST / 2 && (!token.isNumeric() || isShort(parser));
    }
    return isPlain;
  }

  private static boolean isShort(JsonParser number) {
    char[] text = number.getStringCharacters();
    int end = number.getStringOffset() + number.getStringLength();
    for (int i = number.getStringOffset(); i < end; i++) {
      if (text[i] == 'e' || text[i] == 'E') {
        return digits(number.getDecimalValue()) < MOST_DIGITS / 3;
      }
    }
    return number.getStringLength() < MOST_DIGITS / 3;
  }

  /** As it is written, with no exponent. */
  private static long digits(BigDecimal number) {
    long scale = number.scale();
    return scale < 0 ? number.precision() - scale : Math.max(number.precision(), scale);
  }

  private static MillraceException tooLarge(String how) {
    return MillraceException.user(
        "ValueTooLarge", "A value " + how + ", which is the limit. Pass it on as text instead.");
  }
}
