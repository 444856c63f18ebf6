package dev.millrace.duckdb;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.Vector;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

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

  private static final int WIDEST_CELL = 16;
  private static final MethodHandle SIZE =
      Internals.function("duckdb_data_chunk_get_size", long.class);
  private static final MethodHandle VECTOR = part("duckdb_data_chunk_get_vector");
  private static final MethodHandle CELLS = part("duckdb_vector_get_data");
  private static final MethodHandle VALIDITY = part("duckdb_vector_get_validity");
  private static final MethodHandle FREE =
      Internals.function("duckdb_destroy_data_chunk", void.class);

  private final ByteBuffer address;
  private final int rows;
  private final ChunkColumn[] columns;
  private final long valueBytes;

  private static MethodHandle part(String function) {
    return Internals.function(function, ByteBuffer.class, long.class);
  }

  /**
   * @param holdRanges for each column, whether it has texts or bytes
   */
  Chunk(ByteBuffer address, boolean[] holdRanges) throws Throwable {
    this.address = address;
    long size = (long) SIZE.invokeExact(address);
    rows = (int) size;
    columns = new ChunkColumn[holdRanges.length];
    long bytes = 0;
    for (int i = 0; i < columns.length; i++) {
      ByteBuffer vector = (ByteBuffer) VECTOR.invokeExact(address, (long) i);
      ByteBuffer cells = (ByteBuffer) CELLS.invokeExact(vector, size * WIDEST_CELL);
      ByteBuffer validity = (ByteBuffer) VALIDITY.invokeExact(vector, size);
      columns[i] = new ChunkColumn(cells.order(ByteOrder.nativeOrder()), validity, holdRanges[i]);
      bytes += columns[i].valueBytes(rows);
    }
    valueBytes = bytes;
  }

  /**
   * @param carried must have the layout of the result's column at that index
   */
  public void read(int index, int at, int count, Column carried, Vector to) {
    DuckDbCells.read(columns[index], at, count, carried, to);
  }

  int rows() {
    return rows;
  }

  long valueBytes() {
    return valueBytes;
  }

  /** Roughly what it takes of memory. */
  long memoryBytes() {
    return valueBytes + (long) rows * columns.length * Long.BYTES;
  }

  void free() {
    try {
      FREE.invokeExact(address);
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
