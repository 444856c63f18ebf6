package dev.millrace.connectors.standin;

import dev.millrace.connectors.database.IgnoredResults;
import dev.millrace.connectors.database.ResultPart;
import dev.millrace.connectors.database.Spool;
import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.database.TranslatedSql;
import dev.millrace.connectors.database.UserSql;
import dev.millrace.connectors.tsql.ResultColumn;
import dev.millrace.connectors.tsql.TSqlSession;
import dev.millrace.connectors.tsql.syntax.TSqlType;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.connector.SqlConnector.Parameter;
import dev.millrace.spi.connector.SqlConnector.Results;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL, run in its turn among the stand-in's writers unless it is a plain query.
 *
 * <p>A source never holds that turn while its rows are read: its copy may next want the turn of
 * this stand-in, or of one whose holder wants this one. So a source that may write runs to its end
 * first, with its rows set aside.
 */
final class StandInSql implements UserSql {
  private final StandInLease lease;
  private final SqlLanguage language;
  private final UserSql direct;

  /** Fires with any call's cancellation, after which T-SQL takes no more calls anyway. */
  private final Cancellation stopReading = new Cancellation();

  StandInSql(StandInLease lease, SqlLanguage language) {
    this.lease = lease;
    this.language = language;
    direct = direct(lease.connection(), language, stopReading);
  }

  /** For a connection that has the database to itself. */
  static UserSql direct(Connection connection, SqlLanguage language, Cancellation stopReading) {
    return language == SqlLanguage.TSQL
        ? new TranslatedSql(
            TSqlSession.onStandIn(connection),
            (columns, rows, results) -> read(columns, rows, stopReading, results))
        : new NativeSql(connection);
  }

  @Override
  public void execute(
      String text, List<Parameter> parameters, Cancellation cancellation, Results results)
      throws SQLException {
    run(
        (sql, stop, receiver) -> sql.execute(text, parameters, stop, receiver),
        !lease.isWriting() && loneQuery(text).isPresent(),
        cancellation,
        results);
  }

  @Override
  public void call(
      String procedure, List<Parameter> parameters, Cancellation cancellation, Results results)
      throws SQLException {
    run(
        (sql, stop, receiver) -> sql.call(procedure, parameters, stop, receiver),
        false,
        cancellation,
        results);
  }

  private void run(
      ResultPart.Work work, boolean onlyReads, Cancellation cancellation, Results results)
      throws SQLException {
    try (var link = cancellation.onCancel(stopReading::cancel)) {
      if (onlyReads) {
        stream(work, cancellation, results);
      } else {
        write(work, cancellation, results);
      }
    }
  }

  private void stream(ResultPart.Work work, Cancellation cancellation, Results results)
      throws SQLException {
    try (var streaming = DuckDb.stream(lease.connection())) {
      work.run(direct, cancellation, results);
    } catch (SQLException | MillraceException failure) {
      // Of a stream that fails before its first row, the driver says no more than this. The query
      // only reads, so it is run again for the reason.
      if (!String.valueOf(failure.getMessage()).endsWith("Invalid result set")) {
        throw failure;
      }
      work.run(direct, cancellation, results);
    }
  }

  private void write(ResultPart.Work work, Cancellation cancellation, Results results)
      throws SQLException {
    lease.startWriting(cancellation);
    if (!lease.isSource()) {
      work.run(direct, cancellation, results);
      return;
    }
    try (FirstResult first = new FirstResult(cancellation)) {
      // Closing the SQL rolls back what it left open, which must happen within the turn.
      try (UserSql sql = direct(lease.connection(), language, stopReading)) {
        work.run(sql, cancellation, first);
      } finally {
        lease.stopWriting();
      }
      first.handTo(results);
    }
  }

  /** The text in DuckDB's SQL, if all that it does is select. */
  Optional<StreamedPart.Select> loneQuery(String text) throws SQLException {
    if (language == SqlLanguage.NATIVE) {
      List<NativeStatement> statements = NativeStatement.split(text);
      return statements.size() == 1 && NativeSql.isQuery(lease.connection(), text)
          ? Optional.of(query(statements.getFirst().sql(), columns -> columns))
          : Optional.empty();
    }
    try (TSqlSession session = TSqlSession.onStandIn(lease.connection())) {
      return session
          .translateQuery(text)
          .map(translated ->
              query(translated.sql(), columns -> declared(translated.columns(), columns)));
    } catch (MillraceException untranslatable) {
      // It may need its parameters, or a table that the writer before it is creating.
      return Optional.empty();
    }
  }

  private static StreamedPart.Select query(String sql, UnaryOperator<List<Column>> columns) {
    return new StreamedPart.Select("the query", Optional.empty(), sql, columns);
  }

  private static void read(
      List<ResultColumn> translated, ResultSet rows, Cancellation cancellation, Results results)
      throws SQLException {
    List<Column> columns = declared(translated, ResultReader.columns(rows.getMetaData()));
    results.rows(columns, new ResultReader(rows, columns, cancellation));
  }

  /** The columns with T-SQL's names and types, in place of DuckDB's. */
  private static List<Column> declared(List<ResultColumn> translated, List<Column> stored) {
    List<Column> columns = new ArrayList<>();
    for (Column each : stored) {
      ResultColumn column = translated.get(columns.size());
      TSqlType type = column.type();
      columns.add(
          type == null
              ? each.named(column.name())
              : new Column(column.name(), type.dataType(), column.isNullable(), type.toString()));
    }
    return columns;
  }

  @Override
  public void close() {
    direct.close();
  }

  /** Keeps a source's one result on disk. */
  private static final class FirstResult extends IgnoredResults implements AutoCloseable {
    private final Cancellation cancellation;
    private List<Column> columns = List.of();
    private @Nullable SplitReader rows;

    FirstResult(Cancellation cancellation) {
      this.cancellation = cancellation;
    }

    @Override
    public void rows(List<Column> resultColumns, SplitReader reader) {
      if (rows == null) {
        columns = resultColumns;
        rows = Spool.drain(resultColumns, reader, cancellation);
      }
    }

    void handTo(Results results) {
      if (rows != null) {
        results.rows(columns, rows);
      }
    }

    @Override
    public void close() {
      if (rows != null) {
        rows.close();
      }
    }
  }
}
