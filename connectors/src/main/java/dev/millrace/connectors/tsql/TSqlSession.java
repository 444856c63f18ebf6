package dev.millrace.connectors.tsql;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.tsql.backend.Catalog;
import dev.millrace.connectors.tsql.backend.Database;
import dev.millrace.connectors.tsql.backend.DuckDbCatalog;
import dev.millrace.connectors.tsql.backend.DuckDbSpelling;
import dev.millrace.connectors.tsql.backend.PostgresCatalog;
import dev.millrace.connectors.tsql.backend.PostgresSpelling;
import dev.millrace.connectors.tsql.backend.Spelling;
import dev.millrace.connectors.tsql.backend.TargetFailure;
import dev.millrace.connectors.tsql.syntax.ObjectName;
import dev.millrace.connectors.tsql.syntax.Position;
import dev.millrace.connectors.tsql.syntax.Statement;
import dev.millrace.connectors.tsql.translate.Rows;
import dev.millrace.connectors.tsql.translate.Value;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector.Parameter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs T-SQL on a connection to DuckDB or PostgreSQL.
 *
 * <p>In autocommit, statements commit as they go unless the SQL opens a transaction. Inside the
 * caller's transaction nothing is ever committed. Failures are {@link MillraceException}s that name
 * the line. One thread uses a session, but any may {@link #cancel} it.
 */
public final class TSqlSession implements AutoCloseable {
  private final SessionState session;
  private final Frame top;

  private TSqlSession(Database database, Spelling spelling, Catalog catalog) {
    this.session = new SessionState(database, spelling, catalog);
    this.top = new Frame(session);
  }

  public static TSqlSession onStandIn(Connection connection) {
    Database database = new Database(connection);
    Spelling spelling = new DuckDbSpelling();
    return new TSqlSession(database, spelling, new DuckDbCatalog(database, spelling));
  }

  public static TSqlSession onPostgres(Connection connection) {
    Database database = new Database(connection);
    Spelling spelling = new PostgresSpelling(database);
    return new TSqlSession(database, spelling, new PostgresCatalog(database, spelling));
  }

  /**
   * The T-SQL error, such as a failed conversion, that a {@link TranslatedQuery} raised, if any.
   */
  public static Optional<String> raisedError(SQLException failure) {
    return TargetFailure.raised(String.valueOf(failure.getMessage()));
  }

  /** Any failure of a {@link TranslatedQuery}, in SQL Server's words where it has some. */
  public static String reword(SQLException failure) {
    return new TargetFailure(failure).getMessage();
  }

  /** Runs a script of one or more batches. Its parameters are variables of every batch. */
  public void execute(String script, List<Parameter> parameters, ScriptListener listener) {
    List<Statement.Block> batches = guarded(() -> session.parse(script));
    guarded(() -> {
      Map<String, Value> values = new HashMap<>();
      parameters.forEach(parameter ->
          values.put(Parameters.variable(parameter), Parameters.value(parameter, session, top)));
      for (Statement.Block batch : batches) {
        try (Frame frame = top.batch()) {
          values.forEach(frame::set);
          new Interpreter(session, frame, listener).run(batch);
          values.replaceAll((name, unused) -> frame.variable(name, batch.at()));
        }
      }
      parameters.stream()
          .filter(Parameter::isOutput)
          .forEach(parameter ->
              listener.outputParameter(
                  parameter.name(),
                  Parameters.json(requireNonNull(values.get(Parameters.variable(parameter))))));
      return batches;
    });
  }

  /** Runs a stored procedure, named as T-SQL names it. */
  public void call(String procedure, List<Parameter> parameters, ScriptListener listener) {
    ObjectName name = ObjectName.parse(procedure);
    guarded(() -> {
      List<Calls.Passed> arguments =
          parameters.stream()
              .map(parameter ->
                  new Calls.Passed(
                      Parameters.variable(parameter),
                      Parameters.value(parameter, session, top),
                      parameter.isOutput()
                          ? value ->
                              listener.outputParameter(parameter.name(), Parameters.json(value))
                          : null))
              .toList();
      return new Calls(session, top, listener).call(name, arguments, Position.START);
    });
  }

  /** Translates a lone SELECT. Empty if the text is anything else: {@link #execute} runs that. */
  public Optional<TranslatedQuery> translateQuery(String sql) {
    List<Statement> statements =
        guarded(() -> session.parse(sql)).stream()
            .flatMap(batch -> batch.statements().stream())
            .filter(statement -> !isIdle(statement))
            .toList();
    if (statements.size() == 1
        && statements.getFirst() instanceof Statement.Select select
        && DataStatements.returnsRows(select.query())) {
      Rows rows = guarded(() -> top.translator().result(select.query()));
      return Optional.of(new TranslatedQuery(rows.sql(), DataStatements.columns(rows)));
    }
    return Optional.empty();
  }

  /** Breaks off the running statement. The session then refuses all further work. */
  public void cancel() {
    session.database.cancel();
  }

  /**
   * Rolls back a transaction that the SQL left open and drops its temporary tables. The connection
   * stays open.
   */
  @Override
  public void close() {
    try {
      session.transactions.abandon();
    } catch (TargetFailure lost) {
      // The connection is gone, and the transaction with it.
    }
    top.close();
  }

  private static boolean isIdle(Statement statement) {
    return statement instanceof Statement.SetOption
        || (statement instanceof Statement.Block block && block.statements().isEmpty());
  }

  private <T> T guarded(Supplier<T> work) {
    // Others may have changed the tables since the last call.
    session.tables.forget();
    try {
      return work.get();
    } catch (TargetFailure failure) {
      throw failure.isConnectionLost()
          ? MillraceException.system(
              "SqlOperationFailed", failure.getMessage(), failure.sqlException())
          : MillraceException.user(
              "SqlOperationFailed", failure.getMessage(), failure.sqlException());
    }
  }
}
