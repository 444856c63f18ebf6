package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.runtime.spread.Cluster;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.task.Cancellation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Runs the SQL of one run of a flow. It knows nothing of stores: rows come from a {@link FlowInput}
 * and leave as a {@link Part}, in both directions as {@link Carriers} says. One thread calls it,
 * but many may read its parts. Its methods block, and stop soon after the run is cancelled.
 *
 * <p>A failure is a {@link MillraceException}: the input's own, the one that {@link
 * EngineSetup#failure} finds, or else the engine's complaint.
 */
public interface FlowEngine extends AutoCloseable {
  /** Starts an engine for each run. Thread-safe. */
  interface Starter {
    SqlDialect dialect();

    /** The engine is ready for the SQL of an {@link ExpressionCompiler}. */
    FlowEngine start(Cancellation cancellation);
  }

  /**
   * Rows that can be read once. They may be computed as a split is found or as it is read. Closing
   * stops their query, and until then the engine may be given another only if all have been read.
   */
  interface Streamed extends ComputedRows, AutoCloseable {
    @Override
    void close();
  }

  /** Says, before any other call, where {@link FlowInput#parquet} files may lie. */
  default void expectFilesIn(List<Path> folders) {}

  /**
   * Makes an input a table with its {@link FlowInput#fields} as columns and its rows in order. It
   * may be read as late as the last {@link #store} or {@link #stream}, and more than once. Only the
   * columns that a query uses need be read.
   */
  void define(String table, FlowInput input);

  /**
   * Computes a query and keeps its rows, in its order, as a table that later queries may read. The
   * table does not depend on any input, and may be larger than memory.
   *
   * @return the number of rows
   */
  long store(String table, String query);

  /**
   * Starts a query whose rows are computed as they are read, and never stored. Empty if the engine
   * has no use for that.
   *
   * @param fields as for {@link #read}
   */
  default Optional<Streamed> stream(String query, List<Field> fields) {
    return Optional.empty();
  }

  /**
   * Some rows of a stored table, in order.
   *
   * @param fields some of its columns, none of them complex
   * @param from counted from 0
   * @param to the first row that is not wanted
   */
  Part read(String table, List<Field> fields, long from, long to);

  /**
   * Writes some rows of a stored table, as {@link #read} takes them, to a temporary Parquet file.
   * It is asked only for complex columns, which the connectors cannot write.
   *
   * @param names the file's name for each field
   * @param codec as a dataset names it
   */
  default Path exportParquet(
      String table, List<Field> fields, List<String> names, long from, long to, String codec) {
    throw MillraceException.unsupported(
        "This engine cannot write nested columns to Parquet. Flatten or stringify them.");
  }

  /** The processes that hold its stored tables, and can write those to a sink themselves. */
  default Optional<Cluster> cluster() {
    return Optional.empty();
  }

  /** Drops every table, and whatever was spilt to disk. */
  @Override
  void close();
}
