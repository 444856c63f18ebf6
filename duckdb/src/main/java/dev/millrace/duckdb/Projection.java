package dev.millrace.duckdb;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.Vector;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/** The columns that a query takes from a table function, in the order in which it wants them. */
public final class Projection {
  private final int[] indexes;
  private final List<Column> columns;

  /** Tells DuckDB all the columns that a table function has. */
  public static void declare(DuckDBTableFunctionBindInfo function, List<Column> all)
      throws SQLException {
    for (Column column : all) {
      try (DuckDBLogicalType type = DuckDbCells.logicalType(column.type())) {
        function.addResultColumn(column.name(), type);
      }
    }
  }

  public Projection(DuckDBTableFunctionInitInfo query, List<Column> all) {
    indexes = new int[(int) query.getColumnCount()];
    Arrays.setAll(indexes, place -> (int) query.getColumnIndex(place));
    columns = Arrays.stream(indexes).mapToObj(all::get).toList();
  }

  /** Where each is among all the columns. */
  public int[] indexes() {
    return indexes;
  }

  public List<Column> columns() {
    return columns;
  }

  /** Shares these vectors of a batch that has all the columns. */
  public Batch of(Batch whole) {
    Batch part =
        new Batch(Arrays.stream(indexes).mapToObj(i -> whole.vectors[i]).toArray(Vector[]::new));
    part.size = whole.size;
    return part;
  }

  /** Puts a batch of just these columns after the {@code at} rows that a chunk has already. */
  public void write(Batch batch, DuckDBDataChunkWriter chunk, int at) {
    for (int place = 0; place < indexes.length; place++) {
      DuckDbCells.write(
          batch.vectors[place], columns.get(place).type(), batch.size, chunk.vector(place), at);
    }
  }
}
