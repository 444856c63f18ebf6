package dev.millrace.spi.convert;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Matches patterns that treat all digits alike. A column's values come in few shapes, such as
 * {@code 00/00/0000}, so each shape is matched only once. For one thread.
 *
 * @param <G> the groups, which the patterns name in lower case. A pattern need not have all.
 */
final class ShapeMatcher<G extends Enum<G>> {
  private static final int MOST_SHAPES = 512;
  private static final int LONGEST_SHAPE = 100;
  private static final int[] NO_MATCH = {};

  private final List<Pattern> patterns;
  private final G[] groups;

  /** For each shape, where each group starts and ends. */
  private final Map<String, int[]> known = new HashMap<>();

  private String text = "";
  private int[] places = NO_MATCH;

  /**
   * @param patterns in the order in which they are tried
   */
  ShapeMatcher(G[] groups, Pattern... patterns) {
    this.groups = groups;
    this.patterns = List.of(patterns);
  }

  /** If it does, the other methods tell of this text. */
  boolean matches(String next) {
    if (known.size() > MOST_SHAPES) {
      known.clear();
    }
    text = next;
    places =
        next.length() > LONGEST_SHAPE
            ? match(next)
            : known.computeIfAbsent(shape(next), this::match);
    return places.length > 0;
  }

  private static String shape(String text) {
    char[] shape = text.toCharArray();
    for (int i = 0; i < shape.length; i++) {
      shape[i] = (char) (shape[i] - '0') <= 9 ? '0' : shape[i];
    }
    return new String(shape);
  }

  private int[] match(String shape) {
    for (Pattern pattern : patterns) {
      Matcher parts = pattern.matcher(shape);
      if (parts.matches()) {
        int[] found = new int[2 * groups.length];
        for (G group : groups) {
          Integer number = pattern.namedGroups().get(group.name().toLowerCase(Locale.ROOT));
          found[2 * group.ordinal()] = number == null ? -1 : parts.start(number);
          found[2 * group.ordinal() + 1] = number == null ? -1 : parts.end(number);
        }
        return found;
      }
    }
    return NO_MATCH;
  }

  boolean has(G group) {
    return start(group) >= 0;
  }

  /** Zero for a group that is absent. */
  int length(G group) {
    return end(group) - start(group);
  }

  /** Empty for a group that is absent. */
  String text(G group) {
    return has(group) ? text.substring(start(group), end(group)) : "";
  }

  /** Its first character. */
  char initial(G group) {
    return text.charAt(start(group));
  }

  /** Of a group of a few digits; 0 if it is absent. */
  int number(G group) {
    int number = 0;
    for (int at = start(group); at < end(group); at++) {
      number = number * 10 + (text.charAt(at) - '0');
    }
    return number;
  }

  private int start(G group) {
    return places[2 * group.ordinal()];
  }

  private int end(G group) {
    return places[2 * group.ordinal() + 1];
  }
}
