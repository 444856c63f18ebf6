package dev.millrace.dataflow.run;

import static java.util.Objects.requireNonNull;

import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.run.FlowInput.Piece;
import dev.millrace.duckdb.Chunk;
import dev.millrace.duckdb.ChunkReader;
import dev.millrace.duckdb.DuckDbResult;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Column;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The rows of a {@link RowByRow} query. A split is a run of the input's pieces, and the thread that
 * reads it also computes it.
 */
final class PieceRows implements FlowEngine.Streamed {
  /** The query is planned once for each. */
  private record Prepared(PieceLane lane, DuckDbResult result) {}

  private final PieceLanes lanes;
  private final String select;
  private final List<Column> columns;
  private final Queue<Prepared> idle = new ConcurrentLinkedQueue<>();
  private final Map<Split, List<Piece>> unread = new ConcurrentHashMap<>();

  PieceRows(PieceLanes lanes, String query, List<Field> fields) {
    this.lanes = lanes;
    this.select = FlowQuery.select(fields, "(" + query + ")");
    this.columns = Carriers.columns(fields);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Split> splits() {
    return lanes
        .runs()
        .map(run -> {
          Split split = new Split(run.getFirst().number(), run.getLast().number() + 1);
          unread.put(split, run);
          return split;
        })
        .iterator();
  }

  @Override
  public SplitReader open(Split split) {
    Prepared spare = idle.poll();
    Prepared own = spare != null ? spare : prepare();
    own.lane().hold(requireNonNull(unread.remove(split)));
    return new ChunkReader(
        Chunk.Decoder.of(columns), () -> own.lane().run(own.result()::next), () -> giveBack(own));
  }

  private void giveBack(Prepared used) {
    try {
      used.result().rewind();
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    }
    // The sink may be about to replace a file that it has open.
    used.lane().hold(List.of());
    if (!used.lane().hasFailed()) {
      idle.add(used);
    }
  }

  private Prepared prepare() {
    PieceLane lane = lanes.add();
    return new Prepared(lane, lane.run(() -> new DuckDbResult(lane.connection(), select)));
  }

  @Override
  public void close() {
    lanes.close();
  }
}
