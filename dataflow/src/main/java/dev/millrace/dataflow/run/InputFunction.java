package dev.millrace.dataflow.run;

import static java.util.stream.Collectors.joining;

import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.duckdb.Projection;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/**
 * An input as a table function of DuckDB, whose own threads read the pieces. Where order matters to
 * a query, DuckDB calls it from one thread.
 */
final class InputFunction
    implements DuckDBTableFunction<Object, InputFunction.Scan, InputFunction.Lane> {
  /** A smaller input is read by one thread, so that it always arrives in the same order. */
  private static final long PARALLEL_BYTES = 16 << 20;

  private static final AtomicLong NAMES = new AtomicLong();

  /** Only to tell DuckDB which side of a join is the smaller. */
  private static final int BYTES_IN_A_CELL = 8;

  private final String name = "flow_input_" + NAMES.incrementAndGet();
  private final FlowInput input;
  private final Supplier<Iterator<FlowInput.Piece>> chosen;
  private final List<Column> columns;
  private final int mostThreads;
  private final Cancellation cancellation;
  private final Consumer<Throwable> failures;
  private final Set<Lane> lanes = ConcurrentHashMap.newKeySet();

  /**
   * @param chosen gives the pieces for each pass
   * @param failures hears of what is thrown, since DuckDB hands on only its text
   */
  InputFunction(
      FlowInput input,
      Supplier<Iterator<FlowInput.Piece>> chosen,
      Cancellation cancellation,
      Consumer<Throwable> failures) {
    this.input = input;
    this.chosen = chosen;
    this.columns = Carriers.columns(input.fields());
    // Finding the size goes through every file, and there may be a pass for every few of them.
    this.mostThreads = isWorthThreads(input) ? Runtime.getRuntime().availableProcessors() : 1;
    this.cancellation = cancellation;
    this.failures = failures;
  }

  static boolean isWorthThreads(FlowInput input) {
    return input.estimatedBytes() >= PARALLEL_BYTES;
  }

  String name() {
    return name;
  }

  /** Returns a query for the input's fields. */
  String register(Connection connection) throws SQLException {
    try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
      builder.withName(name).withProjectionPushdown().withFunction(this).register(connection);
    }
    return input.fields().stream()
        .map(field -> arrived(field) + " AS " + SqlDialect.DUCKDB.quote(field.name()))
        .collect(joining(", ", "SELECT ", " FROM " + name + "()"));
  }

  private static String arrived(Field field) {
    String value = SqlDialect.DUCKDB.quote(field.name());
    return field.type().equals(FlowType.BINARY)
        ? "from_base64(" + value + ")"
        : SqlDialect.DUCKDB.cast(value, field.type());
  }

  @Override
  public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Projection.declare(info, columns);
    if (input.estimatedBytes() >= 0) {
      info.setCardinality(1 + input.estimatedBytes() / BYTES_IN_A_CELL / columns.size(), false);
    }
    return this;
  }

  @Override
  public Scan init(DuckDBTableFunctionInitInfo info) {
    info.setMaxThreads(mostThreads);
    return new Scan(new Projection(info, columns));
  }

  @Override
  public Lane localInit(DuckDBTableFunctionInitInfo info) {
    Lane lane = new Lane();
    lanes.add(lane);
    return lane;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    // DuckDB's own threads have no class loader, and libraries look for their resources in it.
    Thread.currentThread().setContextClassLoader(InputFunction.class.getClassLoader());
    try {
      cancellation.check();
      return info.<Lane>getLocalInitData().fill(info.getInitData(), chunk);
    } catch (RuntimeException | Error thrown) {
      failures.accept(thrown);
      throw thrown;
    }
  }

  /** Closes what a query that ended early has left open. */
  void endScans() {
    lanes.forEach(Lane::endPiece);
    lanes.clear();
  }

  /** One pass over the input. */
  final class Scan {
    private final Projection wanted;
    private @Nullable Iterator<FlowInput.Piece> pieces;

    private Scan(Projection wanted) {
      this.wanted = wanted;
    }

    private synchronized FlowInput.@Nullable Piece next() {
      if (pieces == null) {
        pieces = chosen.get();
      }
      return pieces.hasNext() ? pieces.next() : null;
    }
  }

  /** One thread's share of a pass. */
  final class Lane {
    private @Nullable SplitReader reader;
    private @Nullable Batch batch;

    private synchronized int fill(Scan scan, DuckDBDataChunkWriter chunk) {
      if (batch == null) {
        batch = Batch.of(scan.wanted.columns());
      }
      int rows = 0;
      for (long left = chunk.capacity() / Batch.CAPACITY; left > 0 && read(scan, batch); left--) {
        scan.wanted.write(batch, chunk, rows);
        rows += batch.size;
      }
      return rows;
    }

    private boolean read(Scan scan, Batch into) {
      while (reader == null || !reader.read(into)) {
        endPiece();
        FlowInput.Piece piece = scan.next();
        if (piece == null) {
          return false;
        }
        reader = input.open(piece, scan.wanted.indexes());
      }
      return true;
    }

    private synchronized void endPiece() {
      SplitReader open = reader;
      reader = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
