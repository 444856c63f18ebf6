package dev.millrace.connectors.delimited;

import dev.millrace.connectors.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Notices a file saved with one of the usual delimiters under a dataset that names another. Such a
 * file is often well formed, as one wide column or as numbers cut at their decimal commas.
 */
final class OtherDelimiter {
  /** A dataset that names any other delimiter was not left at a default, and is believed. */
  private static final String USUAL = ",;\t|";

  private static final int SAMPLE_SIZE = 1 << 15;
  private static final int SAMPLED_LINES = 20;
  private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<=\\d),(?=\\d)");

  private OtherDelimiter() {}

  static boolean isUsual(byte character) {
    return USUAL.indexOf(character) >= 0;
  }

  /** The cause and the way out, if the lines from {@code top} on have another delimiter. */
  static Optional<String> suspect(TextFile text, Dialect dialect, long top, boolean isNamed) {
    String declared = dialect.delimiterText;
    if (!dialect.takesAnyLineEnd || declared.length() > 1 || !isUsual(dialect.delimiter[0])) {
      return Optional.empty();
    }
    byte[] sample;
    try (InputStream stream = text.open(top)) {
      sample = stream.readNBytes(SAMPLE_SIZE);
    } catch (IOException e) {
      throw text.file().unreadable(e);
    }
    String first = String.join("", linesOutsideQuotes(sample, dialect, 1));
    for (int i = 0; i < USUAL.length(); i++) {
      String other = USUAL.substring(i, i + 1);
      if (other.equals(declared) || !first.contains(other)) {
        continue;
      }
      if (first.equalsIgnoreCase("sep=" + other)) {
        return Optional.of(
            "Its 'sep=' line names the delimiter %s. Set the dataset's 'columnDelimiter' to that."
                .formatted(Dialect.show(other)));
      }
      if (fitsBetter(
          linesOutsideQuotes(sample, dialect, SAMPLED_LINES), other, declared, isNamed)) {
        return Optional.of(
            ("Its fields seem to be divided by %1$s, not by %2$s. Set the dataset's"
                 + " 'columnDelimiter' to %1$s. If %1$s is part of the values, quote them; to read"
                 + " whole lines, give a delimiter that the file does not hold, such as \\u0001.")
                .formatted(Dialect.show(other), Dialect.show(declared)));
      }
    }
    return Optional.empty();
  }

  private static boolean fitsBetter(
      List<String> lines, String other, String declared, boolean isNamed) {
    long others = count(lines.getFirst(), other);
    long declareds = count(lines.getFirst(), declared);
    if (isNamed && declareds == 0) {
      return lines.size() == 1 || lines.stream().skip(1).anyMatch(line -> line.contains(other));
    }
    if (lines.stream().anyMatch(line -> count(line, other) != others)) {
      return false;
    }
    return isNamed
        ? others >= declareds && lines.size() > 1
        : declareds == 0 || lines.stream().allMatch(line -> hasOnlyDecimalCommas(line, declared));
  }

  private static boolean hasOnlyDecimalCommas(String line, String declared) {
    return !DECIMAL_COMMA.matcher(line).replaceAll("").contains(declared);
  }

  private static long count(String line, String delimiter) {
    return line.chars().filter(each -> each == delimiter.charAt(0)).count();
  }

  /** The first lines that are not blank, with each quoted stretch cut down to one quote. */
  private static List<String> linesOutsideQuotes(byte[] sample, Dialect dialect, int most) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    boolean isQuoted = false;
    for (int at = 0; at < sample.length && lines.size() < most; at++) {
      byte each = sample[at];
      if (each == dialect.quote) {
        isQuoted = !isQuoted;
        line.append('"');
      } else if (each == dialect.escape && (isQuoted || !dialect.hasQuote())) {
        at++;
      } else if (!isQuoted && (each == '\r' || each == '\n')) {
        endLine(line, lines);
      } else if (!isQuoted) {
        line.append((char) (each & 0xFF));
      }
    }
    if (sample.length < SAMPLE_SIZE || lines.isEmpty()) {
      endLine(line, lines);
    }
    return lines;
  }

  private static void endLine(StringBuilder line, List<String> lines) {
    if (!line.toString().isBlank()) {
      lines.add(line.toString());
    }
    line.setLength(0);
  }
}
