package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.dataflow.run.FlowInput.Piece;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which an input's table holds only the pieces in hand. One thread uses it at a
 * time.
 */
final class PieceLane implements AutoCloseable {
  private final Connection connection;
  private final InputFunction function;
  private final Cancellation cancellation;
  private volatile List<Piece> pieces = List.of();
  private volatile @Nullable Throwable inputFailure;
  private volatile boolean hasFailed;

  PieceLane(DuckDBConnection database, String table, FlowInput input, Cancellation cancellation) {
    this.cancellation = cancellation;
    function =
        new InputFunction(
            input, () -> pieces.iterator(), cancellation, thrown -> inputFailure = thrown);
    connection = run(database::duplicate);
    try (Statement statement = connection.createStatement()) {
      // It hides the view of the whole input.
      statement.execute(
          "CREATE TEMPORARY VIEW %s AS %s"
              .formatted(SqlDialect.DUCKDB.quote(table), function.register(connection)));
    } catch (SQLException failure) {
      close();
      throw DuckDbEngine.explain(failure);
    }
  }

  Connection connection() {
    return connection;
  }

  /** As a query's plan calls it. */
  String functionName() {
    return function.name();
  }

  /** For the statement that is started next. */
  void hold(List<Piece> next) {
    function.endScans();
    pieces = next;
  }

  /** Nothing need interrupt it: it is always about to ask the input for more, which checks. */
  <T extends @Nullable Object> T run(DuckDbEngine.Work<T> work) {
    try {
      return work.run();
    } catch (SQLException failure) {
      hasFailed = true;
      // Another lane may be waiting for the store's connection.
      function.endScans();
      cancellation.check();
      throw DuckDbEngine.explain(failure, inputFailure);
    }
  }

  /** The driver has then closed the statement. */
  boolean hasFailed() {
    return hasFailed;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    } finally {
      function.endScans();
    }
  }
}
