package dev.millrace.connectors.parquet;

import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.convert.RowText;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one row group, holding a page of each leaf at a time. */
final class RowGroupReader {
  /** A row group up to this size takes one request. A larger one's leaves share as much. */
  private static final int FETCH_BYTES = 8 << 20;

  private static final int LEAST_FETCH = 16 << 10;

  private final List<Column> columns;
  private final List<Cursor> cursors = new ArrayList<>();

  // Their indexes among the columns, and how they are read.
  private final Map<Integer, Cursor> flat = new LinkedHashMap<>();
  private final Map<Integer, NestedValues> nested = new LinkedHashMap<>();

  /** Of the batch in hand, by row: what is wrong with its first column that does not fit. */
  private final NavigableMap<Integer, Fault> faults = new TreeMap<>();

  private record Fault(int column, ValueType.Unfit cause) {}

  private long rowsLeft;

  /** The rows that the flat columns have decoded, and no batch has taken. */
  private int decoded;

  RowGroupReader(
      Ranges file, Footer footer, Footer.Group group, Layout layout, IntPredicate isWanted) {
    this.columns = layout.columns();
    this.rowsLeft = group.rows();
    long start = group.chunks().stream().mapToLong(Footer.Chunk::start).min().orElse(0);
    long end =
        group.chunks().stream().mapToLong(chunk -> chunk.start() + chunk.length()).max().orElse(0);
    int[] wanted = IntStream.range(0, columns.size()).filter(isWanted).toArray();
    if (end - start <= FETCH_BYTES) {
      file.hold(start, (int) (end - start));
    } else {
      file.expect(
          IntStream.of(wanted)
              .mapToObj(footer.root().children()::get)
              .flatMap(field -> leavesOf(field).stream())
              .map(leaf -> group.chunks().get(leaf.firstLeaf()))
              .toList());
    }
    int fetchSize =
        end - start <= FETCH_BYTES
            ? LEAST_FETCH
            : Math.max(LEAST_FETCH, FETCH_BYTES / group.chunks().size());
    for (int i : wanted) {
      Field field = footer.root().children().get(i);
      List<Cursor> own = new ArrayList<>();
      for (Field leaf : leavesOf(field)) {
        own.add(
            new Cursor(
                file, footer, group, leaf, layout.leaves().get(leaf.firstLeaf()), fetchSize));
      }
      cursors.addAll(own);
      if (field.isFlat()) {
        flat.put(i, own.getFirst());
      } else {
        nested.put(i, new NestedValues(field, own));
      }
    }
  }

  private static List<Field> leavesOf(Field field) {
    return field.isLeaf() ? List.of(field) : field.leaves();
  }

  boolean hasRows() {
    return rowsLeft > 0;
  }

  /**
   * Fills an empty batch.
   *
   * @param unreadable as in {@link SplitReader}; null to throw instead
   */
  void read(Batch batch, @Nullable BiConsumer<BadRowException, List<String>> unreadable) {
    if (decoded == 0) {
      decodeFlat();
    }
    faults.clear();
    int rows = readNested(batch, rowsWithinBudget());
    flat.forEach((column, cursor) ->
        cursor.read(batch.vectors[column], rows, (cause, row) -> note(row, column, cause)));
    decoded -= rows;
    rowsLeft -= rows;
    faults.forEach((row, fault) -> report(batch, row, fault, unreadable));
    batch.size = rows;
    if (rowsLeft == 0 && !cursors.stream().allMatch(Cursor::isAtEnd)) {
      throw new Malformed("a column has more values than its row group has rows");
    }
  }

  /** A batch ends where any column's page does, so that each vector can borrow from one array. */
  private void decodeFlat() {
    decoded = (int) Math.min(rowsLeft, Batch.CAPACITY);
    for (Cursor cursor : flat.values()) {
      decoded = Math.min(decoded, cursor.longestRun());
    }
    for (Cursor cursor : flat.values()) {
      cursor.decode(decoded);
    }
  }

  private int rowsWithinBudget() {
    long bytes = 0;
    for (Cursor cursor : flat.values()) {
      bytes += cursor.lengthOfRun();
    }
    if (bytes < Batch.BYTE_BUDGET) {
      return decoded;
    }
    int rows = 0;
    for (bytes = 0; bytes < Batch.BYTE_BUDGET; rows++) {
      for (Cursor cursor : flat.values()) {
        bytes += cursor.length(rows);
      }
    }
    return rows;
  }

  /** Returns how many rows it had room for. */
  private int readNested(Batch batch, int most) {
    int row = nested.isEmpty() ? most : 0;
    for (long bytes = 0; row < most && bytes < Batch.BYTE_BUDGET; row++) {
      bytes = 0;
      for (Map.Entry<Integer, NestedValues> column : nested.entrySet()) {
        BytesVector text = (BytesVector) batch.vectors[column.getKey()];
        try {
          column.getValue().read(text, row);
        } catch (ValueType.Unfit unfit) {
          text.setNull(row);
          note(row, column.getKey(), unfit);
        }
        bytes += text.buffer().size;
      }
    }
    return row;
  }

  private void note(int row, int column, ValueType.Unfit cause) {
    faults.merge(
        row, new Fault(column, cause), (one, other) -> one.column() < other.column() ? one : other);
  }

  private void report(
      Batch batch,
      int row,
      Fault fault,
      @Nullable BiConsumer<BadRowException, List<String>> unreadable) {
    BadRowException bad =
        new BadRowException(
            "TypeConversionFailure",
            row,
            columns.get(fault.column()).name(),
            String.valueOf(fault.cause().getMessage()));
    if (unreadable == null) {
      batch.size = row;
      throw bad;
    }
    List<String> fields = new ArrayList<>();
    new RowText(columns).of(batch, row).forEach(field -> fields.add(field == null ? "" : field));
    unreadable.accept(bad, fields);
    for (Vector vector : batch.vectors) {
      vector.setNull(row);
    }
  }
}
