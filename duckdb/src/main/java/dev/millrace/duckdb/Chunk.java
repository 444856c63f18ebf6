package dev.millrace.duckdb;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.Vector;
import java.util.List;
import org.duckdb.DuckDBDataChunkReader;

/** Some rows of a result. They lie in DuckDB's memory, but outside its limit, until freed. */
public final class Chunk {
  /** Fills the vectors of an empty batch with a chunk's rows from {@code at} on. */
  public interface Decoder {
    void decode(Chunk chunk, int at, int rows, Batch batch);

    /** For a result that has just these columns, as {@link DuckDbCells} carries them. */
    static Decoder of(List<Column> columns) {
      return (chunk, at, rows, batch) -> {
        for (int i = 0; i < columns.size(); i++) {
          chunk.read(i, at, rows, columns.get(i), batch.vectors[i]);
        }
      };
    }
  }

  private final DuckDBDataChunkReader cells;
  private final long valueBytes;

  Chunk(DuckDBDataChunkReader cells) {
    this.cells = cells;
    long bytes = 0;
    for (int i = 0; i < cells.columnCount(); i++) {
      bytes += DuckDbCells.valueBytes(cells.vector(i));
    }
    valueBytes = bytes;
  }

  /**
   * @param carried must have the layout of the result's column at that index
   */
  public void read(int index, int at, int rows, Column carried, Vector to) {
    DuckDbCells.read(cells.vector(index), at, rows, carried, to);
  }

  int rows() {
    return (int) cells.rowCount();
  }

  /** The length of each text, and eight for any other value. */
  long valueBytes() {
    return valueBytes;
  }

  /** Roughly what it takes of memory. */
  long memoryBytes() {
    return valueBytes + rows() * cells.columnCount() * Long.BYTES;
  }

  void free() {
    DuckDbResult.free(cells);
  }
}
