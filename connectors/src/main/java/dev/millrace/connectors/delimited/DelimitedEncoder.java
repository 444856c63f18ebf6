package dev.millrace.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.text.TextTarget;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.LargeValue;
import java.util.List;

/** Spells rows so that a {@link RowScanner} of the same dialect reads the same values back. */
final class DelimitedEncoder implements TextTarget.LargeRowEncoder {
  /** The first byte of a byte-order mark, which a reader would drop from the top of a file. */
  static final byte MARK_START = (byte) 0xEF;

  /** Room is made for so much text at a time, as if all of it needed escaping. */
  private static final int PIECE = 1 << 14;

  private final Dialect dialect;
  private final List<Column> columns;
  private final boolean[] isAlwaysQuoted;
  private final long quotes;
  private final long escapes;
  private final PlainFields[] plain;
  private final Lines lines;

  DelimitedEncoder(Dialect dialect, List<Column> offered, boolean quotesAllText) {
    this.dialect = dialect;
    this.columns = offered;
    this.isAlwaysQuoted = new boolean[offered.size()];
    plain = new PlainFields[offered.size()];
    for (int i = 0; i < plain.length; i++) {
      boolean isText = offered.get(i).type().kind() == DataType.Kind.STRING;
      isAlwaysQuoted[i] = isText && quotesAllText && dialect.hasQuote();
      plain[i] = new PlainFields(i, dialect, isAlwaysQuoted[i], after(i), plain.length == 1);
    }
    lines = new Lines(plain.length);
    quotes = Words.pattern(dialect.hasQuote() ? dialect.quote : dialect.escape);
    escapes = Words.pattern(dialect.escape);
  }

  /** The row of names, which are quoted only where they must be. */
  String header() {
    Bytes line = new Bytes();
    for (int column = 0; column < columns.size(); column++) {
      String name = columns.get(column).name();
      byte[] bytes = name.getBytes(UTF_8);
      if (dialect.hasQuote() && hasUsualDelimiter(bytes, 0, bytes.length)) {
        appendQuoted(bytes, 0, bytes.length, line);
      } else if (!appendCarefully(bytes, 0, bytes.length, line)) {
        throw MillraceException.user(
            "DelimitedTextInvalidSettings", unwritable("The column name '" + name + "'"));
      }
      line.append(after(column));
    }
    return new String(line.array, 0, line.size, UTF_8);
  }

  @Override
  public void encode(Batch batch, Bytes into) {
    int room = 0;
    for (int column = 0; column < plain.length; column++) {
      room += plain[column].room((BytesVector) batch.vectors[column]);
    }
    Lines.GapFiller filler =
        (row, column) -> appendField((BytesVector) batch.vectors[column], row, column, into);
    for (int row = 0; row < batch.size; row = lines.end) {
      lines.start(row, batch.size, room);
      for (int column = 0; column < plain.length; column++) {
        plain[column].addTo(lines, (BytesVector) batch.vectors[column]);
      }
      lines.join(into, filler);
    }
  }

  /** Quotes make any value safe, so nothing need be known of one before it is written. */
  @Override
  public boolean canStream() {
    return dialect.hasQuote();
  }

  @Override
  public void encodeLarge(Batch batch, Bytes into, Runnable flush) {
    for (int column = 0; column < batch.vectors.length; column++) {
      BytesVector values = (BytesVector) batch.vectors[column];
      LargeValue large = values.large(0);
      if (large == null) {
        appendField(values, 0, column, into);
        continue;
      }
      into.append((byte) dialect.quote);
      large.forEachPiece((bytes, length) -> {
        appendEscaped(bytes, 0, length, into);
        flush.run();
      });
      into.append((byte) dialect.quote);
      into.append(after(column));
    }
  }

  private void appendField(BytesVector values, int row, int column, Bytes into) {
    if (values.nulls[row]) {
      into.append(dialect.nullValue);
    } else if (isAlwaysQuoted[column]) {
      appendQuoted(values.data(), values.starts[row], values.ends[row], into);
    } else if (!appendCarefully(values.data(), values.starts[row], values.ends[row], into)) {
      throw new BadRowException(
          "DelimitedTextInvalidSettings",
          row,
          columns.get(column).name(),
          unwritable("The value '" + Messages.shorten(values.string(row)) + "'"));
    }
    into.append(after(column));
  }

  private byte[] after(int column) {
    return column == columns.size() - 1 ? dialect.rowEnd : dialect.delimiter;
  }

  private void appendQuoted(byte[] bytes, int start, int end, Bytes into) {
    into.append((byte) dialect.quote);
    appendEscaped(bytes, start, end, into);
    into.append((byte) dialect.quote);
  }

  private void appendEscaped(byte[] bytes, int start, int end, Bytes into) {
    for (int left = end - start; left > 0; left -= PIECE) {
      appendPiece(bytes, end - left, end - Math.max(0, left - PIECE), into);
    }
  }

  private void appendPiece(byte[] bytes, int start, int end, Bytes into) {
    byte[] target = into.reserve(2 * (end - start) + Words.SIZE);
    int size = into.size;
    int at = start;
    while (at <= end - Words.SIZE) {
      long word = Words.get(bytes, at);
      long special = Words.equal(word, quotes) | Words.equal(word, escapes);
      Words.put(target, size, word);
      if (special == 0) {
        size += Words.SIZE;
        at += Words.SIZE;
      } else {
        size += Words.first(special);
        at += Words.first(special);
        target[size++] = (byte) dialect.escape;
        target[size++] = bytes[at++];
      }
    }
    for (; at < end; at++) {
      if (bytes[at] == dialect.quote || bytes[at] == dialect.escape) {
        target[size++] = (byte) dialect.escape;
      }
      target[size++] = bytes[at];
    }
    into.size = size;
  }

  /** Quotes or escapes the value if it must. False if the dialect has no way to spell it. */
  private boolean appendCarefully(byte[] bytes, int start, int end, Bytes into) {
    if (dialect.hasQuote()) {
      if (needsQuotes(bytes, start, end)) {
        appendQuoted(bytes, start, end, into);
      } else {
        into.append(bytes, start, end - start);
      }
      return true;
    }
    int before = into.size;
    for (int at = start; at < end; at++) {
      if (dialect.escapesBareText() && dialect.needsEscape(bytes, at, end)) {
        into.append((byte) dialect.escape);
      }
      into.append(bytes[at]);
    }
    // With no quotes, an empty field is all that empty text can be.
    boolean readsAsNull = end > start && dialect.isNullValue(into.array, before, into.size);
    return !readsAsNull && (dialect.escapesBareText() || !endsEarly(bytes, start, end));
  }

  private boolean needsQuotes(byte[] bytes, int start, int end) {
    if (dialect.isNullValue(bytes, start, end) || (end > start && bytes[start] == MARK_START)) {
      return true;
    }
    if (columns.size() == 1
        && (end == start
            || Character.isWhitespace(bytes[start])
            || hasUsualDelimiter(bytes, start, end))) {
      return true; // It could be taken for a blank line, or for a row with another delimiter.
    }
    for (int at = start; at < end; at++) {
      byte each = bytes[at];
      if (each == dialect.quote
          || each == '\r'
          || each == '\n'
          || (each != dialect.escape && dialect.needsEscape(bytes, at, end))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a reader would end the field inside the value, with the delimiter's help or not. */
  private boolean endsEarly(byte[] bytes, int start, int end) {
    for (byte[] following : List.of(dialect.delimiter, dialect.rowEnd)) {
      Bytes field = new Bytes();
      field.append(bytes, start, end - start);
      field.append(following);
      for (int at = 0; at < end - start; at++) {
        if (dialect.endsField(field.array, at, field.size)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hasUsualDelimiter(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      if (OtherDelimiter.isUsual(bytes[at])) {
        return true;
      }
    }
    return false;
  }

  private static String unwritable(String what) {
    return what
        + " holds a delimiter or a line break, or is the 'nullValue', so it would not read back."
        + " Give the sink dataset a 'quoteChar'.";
  }
}
