package dev.millrace.connectors.standin.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.database.jdbc.JdbcQueries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Rows of DuckDB's catalog that each belong to a table. */
final class CatalogRows {
  /** What such a row must select. */
  static final String TABLE = "database_name, schema_name, table_name";

  private CatalogRows() {}

  static <T> Map<TableName, List<T>> byTable(
      Connection connection, String sql, JdbcQueries.RowMapper<T> mapper, String... parameters)
      throws SQLException {
    return JdbcQueries.list(
            connection, sql, row -> Map.entry(table(row), mapper.map(row)), parameters)
        .stream()
        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
  }

  /** A temporary one has the schema {@code temp}. */
  static TableName table(ResultSet row) throws SQLException {
    boolean isTemporary = row.getString("database_name").equals("temp");
    return new TableName(
        isTemporary ? "temp" : row.getString("schema_name"), row.getString("table_name"));
  }
}
