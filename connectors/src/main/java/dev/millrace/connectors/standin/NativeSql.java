package dev.millrace.connectors.standin;

import dev.millrace.connectors.database.Statements;
import dev.millrace.connectors.database.UserSql;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector.Parameter;
import dev.millrace.spi.connector.SqlConnector.Results;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** SQL that is not T-SQL, which DuckDB gets as it is. */
final class NativeSql implements UserSql {
  private static final Set<String> ENDS_TRANSACTION = Set.of("COMMIT", "END", "ROLLBACK", "ABORT");

  private final Connection connection;

  NativeSql(Connection connection) {
    this.connection = connection;
  }

  /** Whether the text only selects. DuckDB writes no other kind of statement as JSON. */
  static boolean isQuery(Connection connection, String sql) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT json_serialize_sql(?::VARCHAR) ->> 'error' = 'false'")) {
      query.setString(1, sql);
      try (ResultSet answer = query.executeQuery()) {
        return answer.next() && answer.getBoolean(1);
      }
    }
  }

  @Override
  public void execute(
      String sql, List<Parameter> parameters, Cancellation cancellation, Results results) {
    for (Parameter parameter : parameters) {
      if (parameter.isOutput()) {
        throw MillraceException.unsupported(
            "Parameter '%s' is an output, which a stand-in has only for T-SQL. Select the value instead."
                .formatted(parameter.name()));
      }
    }
    Iterator<Parameter> unbound = parameters.iterator();
    List<NativeStatement> statements = NativeStatement.split(sql);
    for (NativeStatement statement : statements) {
      try {
        run(statement, unbound, cancellation, results);
      } catch (SQLException failure) {
        cancellation.check();
        throw Failures.explain(failure).at("Line " + statement.line());
      }
    }
  }

  @Override
  public void call(
      String procedure, List<Parameter> parameters, Cancellation cancellation, Results results) {
    throw MillraceException.unsupported(
        "Procedure '%s' cannot run: a stand-in has procedures only for T-SQL. Name a real server with --env."
            .formatted(procedure));
  }

  private void run(
      NativeStatement statement,
      Iterator<Parameter> parameters,
      Cancellation cancellation,
      Results results)
      throws SQLException {
    if (!connection.getAutoCommit() && ENDS_TRANSACTION.contains(statement.keyword())) {
      throw new SQLException(
          statement.keyword()
              + " would end the load's own transaction. Remove it from the script.");
    }
    try (PreparedStatement prepared = connection.prepareStatement(statement.sql());
        var stop = Statements.cancelWith(prepared, cancellation)) {
      int wanted = prepared.getParameterMetaData().getParameterCount();
      for (int index = 1; index <= wanted; index++) {
        if (!parameters.hasNext()) {
          throw new SQLException("There are more placeholders than parameters.");
        }
        prepared.setObject(index, value(parameters.next()));
      }
      if (prepared.execute()) {
        try (ResultSet rows = prepared.getResultSet()) {
          List<Column> columns = ResultReader.columns(rows.getMetaData());
          results.rows(columns, new ResultReader(rows, columns, cancellation));
        }
      } else {
        long count = prepared.getLargeUpdateCount();
        if (count >= 0) {
          results.rowsAffected(count);
        }
      }
    }
  }

  /** DuckDB converts text to the type of whatever the placeholder meets. */
  private static @Nullable Object value(Parameter parameter) {
    JsonNode value = parameter.value();
    if (Json.isAbsent(value)) {
      return null;
    }
    if (value.isBoolean()) {
      return value.booleanValue();
    }
    if (value.isNumber()) {
      return value.isIntegralNumber() && value.canConvertToLong()
          ? (Object) value.longValue()
          : value.decimalValue();
    }
    return value.isString() ? value.asString() : Json.write(value);
  }

  @Override
  public void close() {
    try (Statement statement = connection.createStatement()) {
      if (connection.getAutoCommit()) {
        statement.execute("ROLLBACK");
      }
    } catch (SQLException noneWasOpen) {
      // DuckDB has no other way to ask.
    }
  }
}
