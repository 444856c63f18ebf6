package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.duckdb.Chunk;
import dev.millrace.duckdb.ChunkSplits;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Column;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a flow's query as the embedded engine computes them. */
final class StreamedRows implements FlowEngine.Streamed {
  private final DuckDbEngine engine;
  private final FlowQuery query;
  private final List<Column> columns;
  private final ChunkSplits splits;
  private boolean isTaken;

  /** Computes the first rows, and closes the query if that fails. */
  StreamedRows(DuckDbEngine engine, FlowQuery query, List<Field> fields) {
    this.engine = engine;
    this.query = query;
    this.columns = Carriers.columns(fields);
    try {
      splits = new ChunkSplits(this::fetch);
    } catch (RuntimeException | Error failure) {
      endQuery();
      throw failure;
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Split> splits() {
    if (isTaken) {
      throw new IllegalStateException("Streamed rows can be read only once");
    }
    isTaken = true;
    return splits;
  }

  private @Nullable Chunk fetch() {
    Chunk chunk = engine.run(query.result().statement(), query.result()::next);
    if (chunk == null) {
      endQuery(); // The sink may be about to replace a file that it has open.
    }
    return chunk;
  }

  @Override
  public SplitReader open(Split split) {
    return splits.open(split, Chunk.Decoder.of(columns));
  }

  @Override
  public void close() {
    splits.close();
    endQuery();
  }

  private void endQuery() {
    try {
      query.close();
    } finally {
      engine.endScans();
    }
  }
}
