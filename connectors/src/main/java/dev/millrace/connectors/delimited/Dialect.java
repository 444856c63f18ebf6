package dev.millrace.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.Json;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** The characters that give a delimited file its shape, as UTF-8. */
final class Dialect {
  /** Equal to no byte. */
  static final int NONE = 256;

  static final Setting<String> COLUMN_DELIMITER =
      Setting.text("columnDelimiter", "One or more characters between fields.").orElse(",");
  static final Setting<String> ROW_DELIMITER =
      Setting.text(
              "rowDelimiter",
              "What ends a row. CRLF is written by default; with any line end, all three are read.")
          .orElse("");
  static final Setting<String> QUOTE =
      Setting.text("quoteChar", "The ASCII character around a quoted field, or empty for none.")
          .orElse("\"");
  static final Setting<String> ESCAPE =
      Setting.text(
              "escapeChar",
              "The ASCII character before a quote, or, where nothing is quoted, before a"
                  + " delimiter.")
          .orElse("\\");
  static final Setting<String> NULL_VALUE =
      Setting.text("nullValue", "The unquoted field that stands for NULL.").orElse("");

  private static final Pattern CODE_POINT = Pattern.compile("\\\\u\\p{XDigit}{4}");

  final String delimiterText;
  final byte[] delimiter;

  /** As it is written. */
  final String rowEndText;

  final byte[] rowEnd;

  /** CRLF, CR and LF all end a row that is read. */
  final boolean takesAnyLineEnd;

  final int quote;

  /** The quote itself where quotes are doubled; {@link #NONE} only where there is no quote. */
  final int escape;

  final byte[] nullValue;

  /** The most bytes that {@link #endsField} looks at. */
  final int lookahead;

  Dialect(Settings dataset) {
    delimiterText = controls(dataset.get(COLUMN_DELIMITER));
    String givenRowEnd = controls(dataset.get(ROW_DELIMITER));
    rowEndText = givenRowEnd.isEmpty() ? "\r\n" : givenRowEnd;
    delimiter = delimiterText.getBytes(UTF_8);
    rowEnd = rowEndText.getBytes(UTF_8);
    takesAnyLineEnd = List.of("\r\n", "\n", "\r").contains(rowEndText);
    quote = character(dataset, QUOTE);
    int givenEscape = character(dataset, ESCAPE);
    escape = givenEscape == NONE ? quote : givenEscape;
    nullValue = dataset.get(NULL_VALUE).getBytes(UTF_8);
    lookahead = Math.max(2, Math.max(delimiter.length, rowEnd.length));
    if (delimiter.length == 0) {
      throw dataset.invalid(
          "'columnDelimiter' is empty. To read whole lines, give a character that the file does"
              + " not hold, such as \\u0001.");
    }
    String rowEnds = takesAnyLineEnd ? "\r\n" : rowEndText;
    String marks = ascii(quote) + ascii(escape);
    if (share(delimiterText, rowEnds) || share(marks, delimiterText + rowEnds + "\r\n")) {
      throw dataset.invalid(
          "'columnDelimiter' and 'rowDelimiter' must share no character with each other, or with"
              + " 'quoteChar' or 'escapeChar'.");
    }
    String nullText = dataset.get(NULL_VALUE);
    if (nullText.contains(delimiterText)
        || share(nullText, rowEnds)
        || (hasQuote() && nullText.startsWith(ascii(quote)))) {
      throw dataset.invalid("'nullValue' must hold no delimiter, and not start with a quote.");
    }
  }

  boolean hasQuote() {
    return quote != NONE;
  }

  /** Whether the escape character works in unquoted fields. */
  boolean escapesBareText() {
    return quote == NONE && escape != NONE;
  }

  /** Whether one byte, whatever stands around it, tells that a field has ended. */
  boolean isSimple() {
    return delimiter.length == 1 && takesAnyLineEnd && !escapesBareText();
  }

  boolean endsField(byte[] bytes, int at, int limit) {
    return at >= limit || isDelimiter(bytes, at, limit) || rowEndLength(bytes, at, limit) > 0;
  }

  boolean isDelimiter(byte[] bytes, int at, int limit) {
    return startsWith(bytes, at, limit, delimiter, delimiter.length);
  }

  /** The length of the row's end that stands here, or 0. */
  int rowEndLength(byte[] bytes, int at, int limit) {
    if (!takesAnyLineEnd) {
      return startsWith(bytes, at, limit, rowEnd, rowEnd.length) ? rowEnd.length : 0;
    }
    if (bytes[at] == '\r') {
      return at + 1 < limit && bytes[at + 1] == '\n' ? 2 : 1;
    }
    return bytes[at] == '\n' ? 1 : 0;
  }

  /** Whether unquoted text needs an escape before the character that starts here. */
  boolean needsEscape(byte[] bytes, int at, int limit) {
    return at < limit
        && (bytes[at] == escape
            || startsWith(bytes, at, limit, delimiter, firstCharacterLength(delimiter))
            || (takesAnyLineEnd
                ? bytes[at] == '\r' || bytes[at] == '\n'
                : startsWith(bytes, at, limit, rowEnd, firstCharacterLength(rowEnd))));
  }

  boolean isNullValue(byte[] bytes, int start, int end) {
    return end - start == nullValue.length
        && Arrays.equals(bytes, start, end, nullValue, 0, nullValue.length);
  }

  /** A delimiter as it is typed in JSON. */
  static String show(String text) {
    return Json.write(Json.NODES.stringNode(text));
  }

  private static int firstCharacterLength(byte[] text) {
    return text[0] >= 0 ? 1 : Integer.numberOfLeadingZeros(~text[0] << 24);
  }

  private static boolean startsWith(byte[] bytes, int at, int limit, byte[] text, int length) {
    return at + length <= limit
        && bytes[at] == text[0]
        && (length == 1 || Arrays.equals(bytes, at, at + length, text, 0, length));
  }

  /** ADF's expressions have no escapes, so a delimiter from a parameter may come spelt out. */
  private static String controls(String text) {
    return switch (text) {
      case "\\t" -> "\t";
      case "\\n" -> "\n";
      case "\\r" -> "\r";
      case "\\r\\n" -> "\r\n";
      default ->
          CODE_POINT.matcher(text).matches()
              ? Character.toString(HexFormat.fromHexDigits(text, 2, text.length()))
              : text;
    };
  }

  private static int character(Settings dataset, Setting<String> setting) {
    String text = dataset.get(setting);
    if (text.isEmpty()) {
      return NONE;
    }
    if (text.length() > 1 || text.charAt(0) > 0x7F) {
      throw dataset.invalid(
          "'%s' must be one ASCII character or empty, not %s."
              .formatted(setting.name(), show(text)));
    }
    return text.charAt(0);
  }

  private static String ascii(int character) {
    return character == NONE ? "" : Character.toString(character);
  }

  private static boolean share(String one, String other) {
    return one.codePoints().anyMatch(each -> other.indexOf(each) >= 0);
  }
}
