package dev.millrace.connectors.parquet;

import dev.millrace.connectors.parquet.StoredColumn.Form;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * One thread's next page of one column. Its values are ids in a dictionary of the thread's own,
 * until that or the chunk's fills up, and then plain.
 */
final class PageEncoder {
  final Cells cells;

  private final StoredColumn stored;
  private final ColumnChunkBuilder chunk;

  /** A bit for each row. */
  private long[] nulls = {};

  private final Bytes plain = new Bytes();
  private final Translation translation = new Translation();
  private int translatedFor;
  private @Nullable IdFinder finder;
  private char[] ids = {};

  /** The size of its dictionary when the page began. */
  private int entriesBefore;

  private int rows;
  private int values;
  private Bounds bounds;

  /** A plain page, once sealed. */
  private final Page page = new Page();

  PageEncoder(StoredColumn stored, ColumnChunkBuilder chunk, ShortValues.Spread spread) {
    this.stored = stored;
    this.chunk = chunk;
    this.cells = new Cells(stored);
    this.bounds = new Bounds(stored);
    this.finder = chunk.takesIds() ? new IdFinder(stored, 2 * chunk.mostEntries(), spread) : null;
  }

  /** Adds the rows of a vector that {@link #cells} has taken. */
  void add(Vector vector, int size) {
    if (nulls.length * Long.SIZE < rows + size) {
      nulls = Arrays.copyOf(nulls, (2 * rows + size) / Long.SIZE + 1);
    }
    if (cells.count < size) {
      markNulls(vector.nulls, size);
    }
    rows += size;
    int done = finder == null ? 0 : addIds(finder);
    if (finder != null && (done < cells.count || hasTooManyNew(finder))) {
      leaveDictionary(finder, values + done);
    }
    if (finder == null) {
      addPlain(done);
    }
    values += cells.count;
  }

  /** Does what can be done ahead of the page's turn. */
  void seal(PagePacker packer) {
    if (finder == null) {
      packPlain(packer);
    }
  }

  /** Gives the sealed page to its chunk, in its turn, and starts another. */
  void handOver(PagePacker packer) {
    if (finder != null) {
      translateIds(finder, packer);
    }
    if (finder == null) {
      chunk.refuseIds();
    }
    chunk.add(page, rows - values, bounds);
    bounds = new Bounds(stored);
    nulls = values < rows ? new long[nulls.length] : nulls;
    plain.size = 0;
    rows = 0;
    values = 0;
  }

  /** The memory that it keeps from page to page. */
  long capacity() {
    return (long) plain.array.length + page.body.array.length;
  }

  private void markNulls(boolean[] isNull, int size) {
    for (int row = 0; row < size; row++) {
      nulls[(rows + row) >>> 6] |= (isNull[row] ? 1L : 0) << (rows + row);
    }
  }

  /** No chunk would have room for them, so the rest of the page need not be looked up. */
  private boolean hasTooManyNew(IdFinder distinct) {
    return distinct.dictionary.size() - entriesBefore > chunk.mostEntries();
  }

  private int addIds(IdFinder distinct) {
    if (ids.length < values + cells.count + Hybrid.GROUP) {
      ids = Arrays.copyOf(ids, 2 * values + cells.count + Hybrid.GROUP);
    }
    return stored.form().isNumber()
        ? distinct.find(cells.numbers, cells.count, ids, values)
        : distinct.find(cells, ids, values);
  }

  private void translateIds(IdFinder distinct, PagePacker packer) {
    if (translatedFor != chunk.number()) {
      translatedFor = chunk.number();
      translation.clear();
    }
    if (!chunk.translate(translation, ids, values, distinct.dictionary)) {
      leaveDictionary(distinct, values);
      packPlain(packer);
      return;
    }
    packIds(packer);
    // With half of its room free, it fills up only for a page that no chunk would have room for.
    if (distinct.dictionary.exceeds(chunk.mostEntries())) {
      distinct.clear();
      translation.clear();
    }
    entriesBefore = distinct.dictionary.size();
  }

  private void leaveDictionary(IdFinder distinct, int count) {
    if (stored.form().isNumber()) {
      long[] numbers = new long[count];
      for (int i = 0; i < count; i++) {
        numbers[i] = distinct.dictionary.numbers()[ids[i]];
      }
      addNumbers(numbers, 0, count);
    } else {
      distinct.dictionary.decode(ids, count, plain);
    }
    finder = null;
    ids = new char[0];
  }

  private void addPlain(int from) {
    if (stored.form().isNumber()) {
      addNumbers(cells.numbers, from, cells.count);
      return;
    }
    for (int i = from; i < cells.count; i++) {
      Plain.append(
          plain, cells.bytes, cells.starts[i], cells.ends[i] - cells.starts[i], stored.width());
    }
  }

  private void addNumbers(long[] numbers, int from, int to) {
    bounds.include(numbers, from, to);
    Plain.append(plain, numbers, from, to, stored.width());
  }

  private void packPlain(PagePacker packer) {
    if (!stored.form().isNumber()) {
      bounds.include(plain);
    }
    Bytes contents = packer.start();
    Hybrid.appendLevels(contents, rows, rows - values, nulls);
    if (stored.form() == Form.BOOLEAN) {
      for (int at = 0; at < values; at += Byte.SIZE) {
        long eight = Plain.head(plain.array, at, values - at);
        contents.append((byte) Words.gather(eight << 7));
      }
    } else {
      contents.append(plain.array, 0, plain.size);
    }
    packer.finish(page, rows, Encoding.PLAIN);
  }

  private void packIds(PagePacker packer) {
    Bytes contents = packer.start();
    Hybrid.appendLevels(contents, rows, rows - values, nulls);
    if (values == 0) {
      packer.finish(page, rows, Encoding.PLAIN);
      return;
    }
    int bits = chunk.bitsOfId();
    contents.append((byte) bits);
    if (Arrays.equals(ids, 0, values - 1, ids, 1, values)) {
      Hybrid.appendRepeat(contents, values, translation.ids[ids[0]], bits);
    } else {
      Hybrid.appendPacked(contents, ids, values, translation.ids, bits);
    }
    packer.finish(page, rows, Encoding.RLE_DICTIONARY);
  }
}
