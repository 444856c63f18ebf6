package dev.millrace.dataflow.run;

import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.dataflow.run.FlowInput.Piece;
import dev.millrace.spi.task.Cancellation;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Runs one query on several of its input's pieces at once. DuckDB would read and compute them on a
 * single thread, to keep their order. Thread-safe.
 */
final class PieceLanes implements AutoCloseable {
  private final DuckDBConnection database;
  private final String table;
  private final FlowInput input;
  private final Cancellation stop = new Cancellation();
  private final Cancellation.Registration link;
  private final List<PieceLane> lanes = new ArrayList<>();
  private @Nullable PieceLane unused;

  private PieceLanes(
      DuckDBConnection database, String table, FlowInput input, Cancellation cancellation) {
    this.database = database;
    this.table = table;
    this.input = input;
    this.link = cancellation.onCancel(stop::cancel);
  }

  /** Empty unless the query is {@link RowByRow}, and the input has several runs of pieces. */
  static Optional<PieceLanes> of(
      DuckDBConnection database,
      String table,
      FlowInput input,
      String query,
      Set<String> operators,
      Cancellation cancellation) {
    PieceLanes lanes = new PieceLanes(database, table, input, cancellation);
    boolean isUseful = false;
    try {
      isUseful = lanes.start(query, operators);
      return isUseful ? Optional.of(lanes) : Optional.empty();
    } finally {
      if (!isUseful) {
        lanes.close();
      }
    }
  }

  private boolean start(String query, Set<String> operators) {
    PieceLane first = add();
    if (!RowByRow.isTrueOf(query, first, operators) || runs().limit(2).count() < 2) {
      return false;
    }
    unused = first;
    // A caller spins for as long as one of DuckDB's own threads does its work.
    execute("SET threads = 1");
    return true;
  }

  Stream<List<Piece>> runs() {
    return input.runs();
  }

  /** It lasts until all are closed. */
  synchronized PieceLane add() {
    PieceLane lane = requireNonNullElseGet(unused, this::open);
    unused = null;
    return lane;
  }

  private PieceLane open() {
    lanes.add(new PieceLane(database, table, input, stop));
    return lanes.getLast();
  }

  /** Makes what is under way on them fail soon. */
  void stop() {
    stop.cancel();
  }

  /** Call it once nothing is under way. */
  @Override
  public synchronized void close() {
    link.close();
    while (!lanes.isEmpty()) {
      lanes.removeLast().close();
    }
    execute("RESET threads");
  }

  private void execute(String sql) {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    }
  }
}
