package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.duckdb.Chunk;
import dev.millrace.duckdb.ChunkReader;
import dev.millrace.duckdb.DuckDbResult;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Column;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Some rows of a table of DuckDB's. Each split is read on a connection of its own. */
final class StoredRows implements ComputedRows {
  /** One of DuckDB's row groups. */
  private static final long SPLIT_ROWS = 122_880;

  private final DuckDBConnection database;
  private final String table;
  private final List<Field> fields;
  private final List<Column> columns;
  private final long from;
  private final long to;

  StoredRows(DuckDBConnection database, String table, List<Field> fields, long from, long to) {
    this.database = database;
    this.columns = Carriers.columns(fields);
    this.from = from;
    this.to = to;
    this.table = SqlDialect.DUCKDB.quote(table);
    this.fields = fields;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Split> splits() {
    return LongStream.iterate(from, start -> start < to, start -> start + SPLIT_ROWS)
        .mapToObj(start -> new Split(start, Math.min(to, start + SPLIT_ROWS)))
        .iterator();
  }

  @Override
  public SplitReader open(Split split) {
    String rows = table + " WHERE rowid >= " + split.start() + " AND rowid < " + split.end();
    FlowQuery query = FlowQuery.of(database, fields, rows);
    return new ChunkReader(Chunk.Decoder.of(columns), () -> next(query.result()), query::close);
  }

  private static @Nullable Chunk next(DuckDbResult result) {
    try {
      return result.next();
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    }
  }
}
