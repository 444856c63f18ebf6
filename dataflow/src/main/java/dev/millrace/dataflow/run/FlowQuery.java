package dev.millrace.dataflow.run;

import static java.util.stream.Collectors.joining;

import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.duckdb.DuckDbResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** A query of the embedded engine, on a connection of its own. */
record FlowQuery(Connection connection, DuckDbResult result) implements AutoCloseable {
  /**
   * @param from what follows FROM
   */
  static FlowQuery of(DuckDBConnection database, List<Field> fields, String from) {
    try {
      Connection connection = database.duplicate();
      try {
        return new FlowQuery(connection, new DuckDbResult(connection, select(fields, from)));
      } catch (SQLException failure) {
        connection.close();
        throw failure;
      }
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    }
  }

  static String select(List<Field> fields, String from) {
    return fields.stream()
        .map(FlowQuery::carried)
        .collect(joining(", ", "SELECT ", " FROM " + from));
  }

  /** The cast makes sure of the cells' layout. */
  private static String carried(Field field) {
    SqlDialect sql = SqlDialect.DUCKDB;
    FlowType type = field.type().equals(FlowType.BYTE) ? FlowType.SHORT : field.type();
    return sql.cast(sql.quote(field.name()), type);
  }

  @Override
  public void close() {
    try (connection) {
      result.close();
    } catch (SQLException failure) {
      throw DuckDbEngine.explain(failure);
    }
  }
}
