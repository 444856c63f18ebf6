package dev.millrace.connectors.delimited;

import dev.millrace.connectors.text.Utf8Check;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;

/**
 * Reads runs of the rows that most files consist of: of the right width, not empty, in a
 * {@linkplain Dialect#isSimple simple} dialect, with nothing to unescape. It first notes where
 * their fields end, and works out the rest a column at a time. Any other row it leaves to {@link
 * RowScanner}.
 */
final class OrdinaryRows {
  private static final int NOT_ORDINARY = -1;

  /**
   * Not a power of two, at which a row's cuts would crowd into one set of the processor's cache.
   */
  private static final int STEP = Batch.CAPACITY + 16;

  private static final boolean[] NO_NULLS = new boolean[Batch.CAPACITY];
  private static final Spare<int[]> SPARE = new Spare<>();

  private final Window window;
  private final Stops stops;
  private final Dialect dialect;
  private final Utf8Check utf8 = new Utf8Check();
  private final boolean emptyIsNull;
  private final long quotes;
  private final long escapes;

  private final int width;

  /**
   * For each row of the batch, the index before its first byte and then the end of each field, at
   * steps of {@link #STEP}.
   */
  private final int[] cuts;

  private final boolean[] hasQuotes;

  private boolean hasMetBadText;

  OrdinaryRows(RowScanner rows, Dialect dialect, int width, boolean emptyIsNull) {
    this.window = rows.window;
    this.stops = rows.stops;
    this.dialect = dialect;
    this.emptyIsNull = emptyIsNull;
    this.quotes = Words.pattern(dialect.quote);
    this.escapes = Words.pattern(dialect.escape);
    this.width = width;
    int length = (width + 1) * STEP;
    this.cuts = SPARE.take(old -> old.length == length, () -> new int[length]);
    this.hasQuotes = new boolean[width];
  }

  /** Adds rows until the batch is full, or the next is not ordinary or not wholly in the window. */
  void addTo(Batch batch) {
    int from = batch.size;
    int to = scanRun(from);
    for (int column = 0; column < width && to > from; column++) {
      BytesVector values = (BytesVector) batch.vectors[column];
      System.arraycopy(cuts, column * STEP + from, values.starts, from, to - from);
      System.arraycopy(cuts, (column + 1) * STEP + from, values.ends, from, to - from);
      int shortest = passDelimiters(values.starts, values.ends, from, to);
      if (shortest <= dialect.nullValue.length) {
        findNulls(values, from, to);
      } else {
        System.arraycopy(NO_NULLS, from, values.nulls, from, to - from);
      }
      if (hasQuotes[column]) {
        dropQuotes(values, from, to);
      }
    }
    batch.size = to;
  }

  /** It adds no rows after this. */
  void release() {
    SPARE.leave(cuts);
  }

  /** Returns the batch's new size. */
  private int scanRun(int from) {
    int at = window.position;
    int row = from;
    for (; row < Batch.CAPACITY && at < window.limit && !hasMetBadText; row++) {
      int next = scanRow(at, row);
      if (next == NOT_ORDINARY) {
        break;
      }
      at = next;
    }
    if (!stops.isAscii() && utf8.firstInvalid(window.bytes, window.position, at) >= 0) {
      hasMetBadText = true;
      return from;
    }
    window.position = at;
    return row;
  }

  /** Returns where the next row starts. */
  private int scanRow(int start, int row) {
    byte[] bytes = window.bytes;
    int last = row + width * STEP;
    int cut = row;
    int end = start - 1;
    cuts[cut] = end;
    do {
      if (bytes[end + 1] == dialect.quote) {
        hasQuotes[cut / STEP] = true;
        cut += STEP;
        cuts[cut] = quotedEnd(bytes, end + 1);
      } else {
        cut = scanBareFields(end + 1, cut, last);
      }
      end = cuts[cut];
    } while (bytes[end] == dialect.delimiter[0] && cut < last);
    // A line end at the window's edge may be half of one, or the mark that lies past the limit.
    int lineEnd = end + 1 < window.limit ? dialect.rowEndLength(bytes, end, window.limit) : 0;
    boolean isEmpty = end - start < width;
    return lineEnd > 0 && cut == last && !isEmpty ? end + lineEnd : NOT_ORDINARY;
  }

  /**
   * Notes fields up to the row's end or the next quoted one, and returns the last cut. It is kept
   * apart, so that all that its loop needs stays in the processor's registers.
   */
  private int scanBareFields(int start, int cutBefore, int last) {
    byte[] bytes = window.bytes;
    int[] noted = cuts;
    int delimiter = dialect.delimiter[0];
    int quote = dialect.quote;
    // Counted from the field's start, the bits run out at much the same field of every row.
    int base = start;
    long ahead = stops.from(base);
    for (int cut = cutBefore + STEP; ; cut += STEP) {
      while (ahead == 0) {
        base += Long.SIZE;
        ahead = stops.from(base);
      }
      int end = base + Long.numberOfTrailingZeros(ahead);
      ahead &= ahead - 1;
      noted[cut] = end;
      if (bytes[end] != delimiter || bytes[end + 1] == quote || cut == last) {
        return cut;
      }
    }
  }

  /**
   * The index after the next quote. If an escape character or the window's limit comes first, it is
   * the limit, at which no ordinary row ends.
   */
  private int quotedEnd(byte[] bytes, int opening) {
    int found = Words.find(bytes, opening + 1, window.limit, quotes, escapes);
    return bytes[found] == dialect.quote ? found + 1 : window.limit;
  }

  /** Returns the length of the shortest field. The compiler makes vector instructions of this. */
  private static int passDelimiters(int[] starts, int[] ends, int from, int to) {
    int shortest = Integer.MAX_VALUE;
    for (int row = from; row < to; row++) {
      int start = starts[row] + 1;
      shortest = Math.min(shortest, ends[row] - start);
      starts[row] = start;
    }
    return shortest;
  }

  private void findNulls(BytesVector values, int from, int to) {
    int nullLength = dialect.nullValue.length;
    for (int row = from; row < to; row++) {
      int length = values.ends[row] - values.starts[row];
      values.nulls[row] = length == 0 && emptyIsNull;
      if (nullLength > 0 && length == nullLength) {
        values.nulls[row] = dialect.isNullValue(window.bytes, values.starts[row], values.ends[row]);
      }
    }
  }

  private void dropQuotes(BytesVector values, int from, int to) {
    byte[] bytes = window.bytes;
    for (int row = from; row < to; row++) {
      int quoteLength = bytes[values.starts[row]] == dialect.quote ? 1 : 0;
      values.starts[row] += quoteLength;
      values.ends[row] -= quoteLength;
    }
  }
}
