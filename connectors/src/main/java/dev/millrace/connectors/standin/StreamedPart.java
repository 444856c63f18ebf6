package dev.millrace.connectors.standin;

import static java.util.stream.Collectors.joining;

import dev.millrace.connectors.database.DatabasePart;
import dev.millrace.connectors.database.Reading;
import dev.millrace.connectors.database.Statements;
import dev.millrace.duckdb.Chunk;
import dev.millrace.duckdb.ChunkSplits;
import dev.millrace.duckdb.DuckDbResult;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.task.Cancellation;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table or a lone query, whose rows are taken a column at a time and read by many threads. */
final class StreamedPart implements DatabasePart {
  /**
   * @param sql can stand in parentheses
   * @param columns makes the columns to read of those that DuckDB sees
   */
  record Select(
      String description,
      Optional<String> tableName,
      String sql,
      UnaryOperator<List<Column>> columns) {}

  private final Reading reading;
  private final Select select;
  private final List<CarriedColumn> columns;
  private final DuckDbResult result;
  private final Cancellation.Registration stopping;
  private final ChunkSplits splits;
  private boolean isClosed;

  /**
   * Empty if a column has a type that no chunk carries, such as a list, or if the query is wrong:
   * running it as a script will say how.
   */
  static Optional<DatabasePart> open(Reading reading, Select select) throws SQLException {
    // Without it, a table could be replaced after the layout of its columns has been learnt.
    Statements.update(reading.connection(), "BEGIN", new Cancellation());
    Optional<DatabasePart> part = Optional.empty();
    try {
      Optional<List<CarriedColumn>> columns = describe(reading, select);
      if (columns.isPresent()) {
        part = Optional.of(new StreamedPart(reading, select, columns.get()));
      }
      return part;
    } finally {
      if (part.isEmpty()) {
        endTransaction(reading);
      }
    }
  }

  /** A query may have drawn from a sequence, so it is committed. */
  private static void endTransaction(Reading reading) throws SQLException {
    Statements.update(reading.connection(), "COMMIT", new Cancellation());
  }

  private static Optional<List<CarriedColumn>> describe(Reading reading, Select select) {
    try (PreparedStatement query = reading.connection().prepareStatement(select.sql())) {
      ResultSetMetaData stored = query.getMetaData();
      List<Column> wanted = select.columns().apply(ResultReader.columns(stored));
      List<CarriedColumn> columns = new ArrayList<>();
      for (int place = 1; place <= wanted.size(); place++) {
        CarriedColumn.of(wanted.get(place - 1), stored.getColumnTypeName(place), "(#" + place + ")")
            .ifPresent(columns::add);
      }
      return columns.size() == wanted.size()
              && query.getParameterMetaData().getParameterCount() == 0
          ? Optional.of(columns)
          : Optional.empty();
    } catch (SQLException wrong) {
      return Optional.empty();
    }
  }

  private StreamedPart(Reading reading, Select select, List<CarriedColumn> columns)
      throws SQLException {
    this.reading = reading;
    this.select = select;
    this.columns = columns;
    String values =
        columns.stream().flatMap(column -> column.selected().stream()).collect(joining(", "));
    result =
        new DuckDbResult(
            reading.connection(), "SELECT " + values + " FROM (" + select.sql() + "\n)");
    stopping = Statements.cancelWith(result.statement(), reading.limit().cancellation());
    try {
      splits = new ChunkSplits(this::fetch);
    } catch (RuntimeException | Error failure) {
      endQuery();
      throw failure;
    }
  }

  private @Nullable Chunk fetch() {
    try (var waiting = reading.limit().startWaiting()) {
      reading.limit().cancellation().check();
      return result.next();
    } catch (MillraceException stopped) {
      throw reading.limit().explain(stopped);
    } catch (SQLException failure) {
      throw reading.limit().explain(Failures.explain(failure, reading.language()));
    }
  }

  @Override
  public String description() {
    return select.description();
  }

  @Override
  public Optional<String> tableName() {
    return select.tableName();
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(CarriedColumn::column).toList();
  }

  @Override
  public Iterator<Split> splits() {
    return splits;
  }

  @Override
  public SplitReader open(Split split) {
    return splits.open(split, this::decode);
  }

  private void decode(Chunk chunk, int at, int rows, Batch batch) {
    int index = 0;
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).read(chunk, index, at, rows, batch.vectors[i]);
      index += columns.get(i).selected().size();
    }
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      splits.close();
      try {
        endQuery();
        endTransaction(reading);
      } catch (SQLException failure) {
        throw reading.explain(failure);
      }
    }
  }

  private void endQuery() throws SQLException {
    try (stopping) {
      result.close();
    }
  }
}
