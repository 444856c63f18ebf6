package dev.millrace.connectors.delimited;

import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.BytesVector;
import java.util.Arrays;

/**
 * Writes those fields of one column that need no escaping, which is nearly all of them. It copies
 * and checks a word at a time, with everything that it can decided beforehand.
 */
final class PlainFields {
  /** A longer value leaves a gap, so that the room for a row is known. */
  private static final int LONGEST = 256;

  /** A numeral is copied as one word or four, which spares the processor a guess at its length. */
  private static final int LONGEST_NUMERAL = 4 * Words.SIZE;

  private final int column;
  private final boolean takesAny;
  private final boolean takesNumerals;
  private final int nullLength;
  private final long quotes;
  private final long otherSpecials;
  private final long aboveControls;
  private final int quoteLength;

  /** The closing quote, if any, and then the delimiter or the row's end. */
  private final long ending;

  private final int endingLength;

  /** A NULL, and then the delimiter or the row's end. */
  private final long nullField;

  private final int nullFieldLength;

  /**
   * @param after the delimiter, or the row's end
   * @param isAlone it is the only column, whose unquoted values need more care
   */
  PlainFields(int column, Dialect dialect, boolean isQuoted, byte[] after, boolean isAlone) {
    this.column = column;
    int quote = dialect.hasQuote() ? dialect.quote : dialect.escape;
    int otherSpecial = isQuoted ? dialect.escape : dialect.delimiter[0];
    nullLength = isQuoted ? -1 : dialect.nullValue.length;
    quotes = Words.pattern(quote);
    otherSpecials = Words.pattern(otherSpecial);
    aboveControls = Words.pattern(isQuoted ? 0 : '\r' + 1);
    quoteLength = isQuoted ? 1 : 0;
    endingLength = quoteLength + after.length;
    ending = isQuoted ? word(after) << Byte.SIZE | dialect.quote : word(after);
    nullFieldLength = dialect.nullValue.length + after.length;
    nullField = word(after) << (Byte.SIZE * dialect.nullValue.length) | word(dialect.nullValue);
    takesAny = endingLength <= Words.SIZE && (isQuoted || (dialect.takesAnyLineEnd && !isAlone));
    takesNumerals =
        !isQuoted && !BytesVector.isInNumerals(quote) && !BytesVector.isInNumerals(otherSpecial);
  }

  private static long word(byte[] bytes) {
    return Words.get(Arrays.copyOf(bytes, Words.SIZE), 0);
  }

  /** The most bytes that one of these values may take or spoil. */
  int room(BytesVector values) {
    return (needsNoCheck(values) ? LONGEST_NUMERAL : 1 + LONGEST) + Words.SIZE;
  }

  /** Adds a field to each line, or a gap where its value needs more care. */
  void addTo(Lines lines, BytesVector values) {
    boolean needsNoCheck = needsNoCheck(values);
    for (int row = lines.first; row < lines.end; ) {
      int next =
          values.nulls[row]
              ? addNulls(lines, values.nulls, row)
              : needsNoCheck ? addNumerals(lines, values, row) : addTexts(lines, values, row);
      if (next == row) {
        lines.addGap(next++, column);
      }
      row = next;
    }
  }

  private boolean needsNoCheck(BytesVector values) {
    return takesNumerals && values.holdsNumerals();
  }

  // These three return the row that they stop at. They hold their arrays in locals,
  // since the compiler reads every field again after a word has been stored.

  private int addNulls(Lines lines, boolean[] nulls, int from) {
    byte[] target = lines.bytes;
    int[] places = lines.ends;
    int row = from;
    for (int last = nullFieldLength > Words.SIZE ? from : lines.end;
        row < last && nulls[row];
        row++) {
      Words.put(target, places[row], nullField);
      places[row] += nullFieldLength;
    }
    return row;
  }

  private int addNumerals(Lines lines, BytesVector values, int from) {
    byte[] source = values.data();
    int[] starts = values.starts;
    int[] ends = values.ends;
    boolean[] nulls = values.nulls;
    byte[] target = lines.bytes;
    int[] places = lines.ends;
    int lastEnd = lastEnd(source);
    int row = from;
    for (int last = lines.end; row < last; row++) {
      int start = starts[row];
      int length = ends[row] - start;
      if (nulls[row] || ends[row] > lastEnd || length == nullLength || length > LONGEST_NUMERAL) {
        break;
      }
      int to = places[row];
      places[row] = to + length + endingLength;
      Words.put(target, to, Words.get(source, start));
      if (length > Words.SIZE) {
        Words.put(target, to + Words.SIZE, Words.get(source, start + Words.SIZE));
        Words.put(target, to + 2 * Words.SIZE, Words.get(source, start + 2 * Words.SIZE));
        Words.put(target, to + 3 * Words.SIZE, Words.get(source, start + 3 * Words.SIZE));
      }
      Words.put(target, to + length, ending);
    }
    return row;
  }

  private int addTexts(Lines lines, BytesVector values, int from) {
    byte[] source = values.data();
    int[] starts = values.starts;
    int[] ends = values.ends;
    boolean[] nulls = values.nulls;
    byte[] target = lines.bytes;
    int[] places = lines.ends;
    int lastEnd = lastEnd(source);
    int row = from;
    for (int last = lines.end; row < last; row++) {
      int start = starts[row];
      int length = ends[row] - start;
      if (nulls[row] || ends[row] > lastEnd || length == nullLength || length > LONGEST) {
        break;
      }
      target[places[row]] = (byte) quotes;
      int to = places[row] + quoteLength;
      long word = Words.get(source, start);
      Words.put(target, to, word);
      long specials = (byte) word == DelimitedEncoder.MARK_START ? 1 : specials(word);
      boolean isPlain =
          length <= Words.SIZE
              ? Words.first(specials) >= length
              : specials == 0 && copyRest(source, start, length, target, to);
      if (!isPlain) {
        break;
      }
      Words.put(target, to + length, ending);
      places[row] = to + length + endingLength;
    }
    return row;
  }

  /** Copies what follows the first word, and says whether it is plain. */
  private boolean copyRest(byte[] source, int start, int length, byte[] target, int to) {
    long word = Words.get(source, start + length - Words.SIZE);
    Words.put(target, to + length - Words.SIZE, word);
    long specials = specials(word);
    for (int done = Words.SIZE; done < length - Words.SIZE; done += Words.SIZE) {
      word = Words.get(source, start + done);
      Words.put(target, to + done, word);
      specials |= specials(word);
    }
    return specials == 0;
  }

  /** Past this, reading whole words would leave the array. */
  private int lastEnd(byte[] source) {
    return takesAny ? source.length - 3 * Words.SIZE : -1;
  }

  private long specials(long word) {
    return Words.equal(word, quotes)
        | Words.equal(word, otherSpecials)
        | Words.below(word, aboveControls);
  }
}
