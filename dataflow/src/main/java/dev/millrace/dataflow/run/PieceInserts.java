package dev.millrace.dataflow.run;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.dataflow.run.FlowInput.Piece;
import dev.millrace.runtime.Failures;
import java.sql.PreparedStatement;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/**
 * Fills a table from a {@link RowByRow} query. Each run of pieces is a transaction. They are
 * computed side by side and committed in order, which is when rows get their places in the table.
 */
final class PieceInserts {
  /** One more than there are cores, for the one that is being committed. */
  private static final int MOST_UNDER_WAY =
      1 + Math.min(8, Runtime.getRuntime().availableProcessors());

  private static final Executor THREADS =
      work -> Thread.ofPlatform().name("flow-piece").daemon().start(work);

  private record Insert(PieceLane lane, PreparedStatement statement) {}

  private final PieceLanes lanes;
  private final String sql;
  private final Queue<CompletableFuture<Insert>> underWay = new ArrayDeque<>();

  private PieceInserts(PieceLanes lanes, String sql) {
    this.lanes = lanes;
    this.sql = sql;
  }

  /** Throws the failure that is first in the input. */
  static void run(PieceLanes lanes, String sql) {
    PieceInserts inserts = new PieceInserts(lanes, sql);
    try {
      inserts.insertAll();
    } finally {
      lanes.stop();
      inserts.underWay.forEach(left -> left.handle((insert, failure) -> true).join());
    }
  }

  private void insertAll() {
    try {
      for (Iterator<List<Piece>> runs = lanes.runs().iterator(); runs.hasNext(); ) {
        start(underWay.size() < MOST_UNDER_WAY ? prepare() : commitOldest(), runs.next());
      }
    } finally {
      while (!underWay.isEmpty()) {
        commitOldest();
      }
    }
  }

  private Insert prepare() {
    PieceLane lane = lanes.add();
    return lane.run(() -> {
      lane.connection().setAutoCommit(false);
      return new Insert(lane, lane.connection().prepareStatement(sql));
    });
  }

  private void start(Insert insert, List<Piece> run) {
    insert.lane().hold(run);
    underWay.add(
        CompletableFuture.supplyAsync(
            () -> {
              insert.lane().run(insert.statement()::execute);
              return insert;
            },
            THREADS));
  }

  /** One that has failed stays, so that nothing after it is committed. */
  private Insert commitOldest() {
    Insert insert;
    try {
      insert = underWay.element().join();
    } catch (CompletionException wrapper) {
      throw Failures.explain(requireNonNullElse(wrapper.getCause(), wrapper));
    }
    var unused = underWay.remove();
    return insert
        .lane()
        .run(() -> {
          insert.lane().connection().commit();
          return insert;
        });
  }
}
