package dev.millrace.connectors.standin;

import static java.util.Objects.requireNonNull;

import dev.millrace.duckdb.Projection;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * Batches that SQL can read as a table, until this is closed. A temporary table would stay in
 * memory to the end of its transaction, even once dropped.
 */
record HeldRows(String ticket, List<Column> columns, List<Batch> batches) implements AutoCloseable {
  private static final String FUNCTION = "millrace_held_rows";

  /** By a random name, so that no user's SQL can find the rows of a load. */
  private static final Map<String, HeldRows> ALL = new ConcurrentHashMap<>();

  /** Lets a database's connections read held rows. */
  static void install(Connection database) throws SQLException {
    try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
      builder
          .withName(FUNCTION)
          .withParameter(DuckDBColumnType.VARCHAR)
          .withProjectionPushdown()
          .withFunction(new Function())
          .register(database);
    }
  }

  static HeldRows of(List<Column> columns, List<Batch> batches) {
    HeldRows rows = new HeldRows(UUID.randomUUID().toString(), columns, batches);
    ALL.put(rows.ticket, rows);
    return rows;
  }

  /** What follows FROM. One thread reads it, in order. */
  String table() {
    return FUNCTION + "('" + ticket + "')";
  }

  @Override
  public void close() {
    ALL.remove(ticket);
  }

  private record Scan(Projection wanted, Queue<Batch> unread) {}

  private static final class Function implements DuckDBTableFunction<HeldRows, Scan, Object> {
    @Override
    public HeldRows bind(DuckDBTableFunctionBindInfo info) throws SQLException {
      HeldRows rows =
          requireNonNull(ALL.get(info.getParameter(0).getString()), "No load holds such rows");
      Projection.declare(info, rows.columns);
      return rows;
    }

    @Override
    public Scan init(DuckDBTableFunctionInitInfo info) {
      HeldRows rows = info.getBindData();
      return new Scan(new Projection(info, rows.columns), new ArrayDeque<>(rows.batches));
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
      Scan scan = info.getInitData();
      int rows = 0;
      while (!scan.unread.isEmpty() && rows + scan.unread.element().size <= chunk.capacity()) {
        Batch batch = scan.unread.remove();
        scan.wanted.write(scan.wanted.of(batch), chunk, rows);
        rows += batch.size;
      }
      return rows;
    }
  }
}
