package dev.millrace.connectors.delimited;

import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.LargeValue;
import dev.millrace.spi.data.Spill;
import dev.millrace.spi.data.Vector;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Fills batches with ranges of the bytes that it has read, copying nothing. */
final class DelimitedReader implements SplitReader {
  private final RowScanner rows;
  private final Dialect dialect;
  private final List<Column> columns;
  private final int width;
  private final boolean emptyIsNull;
  private final boolean skipsBlankLines;
  private final boolean skipsEmptyRows;
  private final long start;
  private final long storedBytes;
  private final @Nullable OrdinaryRows ordinary;
  private boolean isDone;
  private boolean isReleased;
  private long emptyRows;

  /**
   * @param width as in {@link Header}
   * @param start where its split starts
   * @param storedBytes its share of the stored file, which may be compressed
   */
  DelimitedReader(
      RowScanner rows,
      DelimitedPart.Options options,
      List<Column> columns,
      int width,
      long start,
      long storedBytes) {
    this.rows = rows;
    this.dialect = options.dialect();
    this.columns = columns;
    this.width = width;
    this.emptyIsNull = options.emptyIsNull() || dialect.nullValue.length == 0;
    this.start = start;
    this.storedBytes = storedBytes;
    // In a file of one column, an empty line may be the only way to spell a value.
    this.skipsBlankLines = width > 1 || (dialect.hasQuote() && dialect.nullValue.length > 0);
    this.skipsEmptyRows = options.skipsEmptyRows();
    boolean mayBeOrdinary = dialect.isSimple() && width > 1 && width == columns.size();
    this.ordinary = mayBeOrdinary ? new OrdinaryRows(rows, dialect, width, emptyIsNull) : null;
  }

  @Override
  public boolean read(Batch batch) {
    return fill(batch, null);
  }

  @Override
  public boolean read(Batch batch, BiConsumer<BadRowException, List<String>> unreadable) {
    return fill(batch, unreadable);
  }

  private boolean fill(
      Batch batch, @Nullable BiConsumer<BadRowException, List<String>> unreadable) {
    batch.clear();
    Spill spill = ((BytesVector) batch.vectors[0]).spill();
    if (spill != null) {
      rows.passLongRows(spill);
    }
    try {
      while (addOrdinaryRows(batch) && advance(batch.size == 0)) {
        try {
          add(batch);
        } catch (MalformedRowException wrongShape) {
          // The row's end is certain, which it is not after a fault in quoting.
          if (unreadable == null) {
            throw wrongShape;
          }
          unreadable.accept(explain(wrongShape, batch.size), rows.cells());
          for (Vector vector : batch.vectors) {
            vector.setNull(batch.size);
          }
          batch.size++;
        }
      }
    } catch (MalformedRowException e) {
      throw explain(e, batch.size);
    } finally {
      for (Vector vector : batch.vectors) {
        ((BytesVector) vector).lend(rows.window.bytes);
      }
    }
    isDone = batch.size == 0;
    return !isDone;
  }

  /** Returns whether the batch has room left. */
  private boolean addOrdinaryRows(Batch batch) {
    if (ordinary != null) {
      ordinary.addTo(batch);
    }
    return batch.size < Batch.CAPACITY;
  }

  private BadRowException explain(MalformedRowException cause, int row) {
    String column = cause.field < columns.size() ? columns.get(cause.field).name() : null;
    return new BadRowException(cause.code(), row, column, cause.getMessage());
  }

  /** Where a row, counted from 1, starts, or else where the first malformed row before it does. */
  long offsetOf(long row) {
    rows.passLongRows(null);
    try {
      long passed = 0;
      while (passed < row && advance(true)) {
        passed++;
      }
    } catch (MalformedRowException e) {
      return rows.rowOffset();
    }
    return rows.rowOffset();
  }

  /** Moves to the next row of data. Filling the window would spoil the rows already in a batch. */
  private boolean advance(boolean mayFill) {
    while (mayFill ? rows.next() : rows.scan() == RowScanner.Outcome.ROW) {
      if (!(skipsBlankLines && rows.isBlank()) && !(skipsEmptyRows && rows.isEmpty())) {
        return true;
      }
    }
    return false;
  }

  private void add(Batch batch) {
    Vector[] vectors = batch.vectors;
    if (rows.fields != width) {
      throw Header.wrongWidth(
          rows.fields,
          width,
          "Mend the row, quoting any value that holds the delimiter or a line break, or check the"
              + " dataset's 'columnDelimiter' and 'quoteChar'. 'skipLineCount' passes over a"
              + " title.");
    }
    for (int field = vectors.length; field < width; field++) {
      if (rows.ends[field] > rows.starts[field]) {
        throw new MalformedRowException(
            "DelimitedTextColumnNameNotAllowNull",
            field,
            "Column %d has a value here, but no name in the header. Name it.".formatted(field + 1));
      }
    }
    emptyRows += rows.isEmpty() ? 1 : 0;
    int row = batch.size++;
    int[] starts = rows.starts;
    int[] ends = rows.ends;
    int nullLength = dialect.nullValue.length;
    for (int field = 0; field < vectors.length; field++) {
      BytesVector values = (BytesVector) vectors[field];
      values.mark(row, starts[field], ends[field]);
      int length = ends[field] - starts[field];
      if ((length == 0 || length == nullLength) && rows.isBare[field]) {
        values.nulls[row] =
            length == 0
                ? emptyIsNull
                : dialect.isNullValue(rows.window.bytes, starts[field], ends[field]);
      }
    }
    for (int field = 0; field < Math.min(vectors.length, rows.longFields.size()); field++) {
      LargeValue large = rows.longFields.get(field).large();
      if (large != null) {
        ((BytesVector) vectors[field]).setLarge(row, large);
      }
    }
  }

  @Override
  public long bytesRead() {
    return isDone ? storedBytes : Math.min(storedBytes, rows.offset() - start);
  }

  @Override
  public long emptyRows() {
    return emptyRows;
  }

  @Override
  public void close() {
    rows.close();
    // Before the end, a batch may still hold rows. Closing again must not pass anything on twice.
    if (isDone && !isReleased) {
      isReleased = true;
      rows.window.release();
      if (ordinary != null) {
        ordinary.release();
      }
    }
  }
}
