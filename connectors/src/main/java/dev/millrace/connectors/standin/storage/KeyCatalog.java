package dev.millrace.connectors.standin.storage;

import static dev.millrace.connectors.standin.storage.StorageFormat.literal;
import static dev.millrace.connectors.standin.storage.StorageFormat.quote;

import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.database.jdbc.JdbcQueries;
import dev.millrace.spi.Json;
import dev.millrace.spi.data.Column;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * T-SQL's keys. Each is a unique index on {@link StoredTypes#key}, whose comment is {@code
 * {"key":"PK_emp","primary":true,"columns":["id"]}}. The index's own name is random, since DuckDB
 * wants it unique in the schema and SQL Server only in the table.
 *
 * <p>A DuckDB index passes over a row with a NULL, which is how a filter leaves rows out. SQL
 * Server counts NULL as a value, so a key with a nullable column has a second index for those rows.
 *
 * <p>DuckDB refuses most of {@code ALTER TABLE} while a table has an index: drop the keys, and
 * create them again afterwards.
 */
public final class KeyCatalog {
  private static final String NULLS = "_nulls";

  private static final String INDEXED_KEYS =
      """
      SELECT database_name, schema_name, table_name, comment AS entry, index_name
      FROM duckdb_indexes() WHERE starts_with(comment, '{"key":')
      """;

  private static final String ALL_KEYS =
      INDEXED_KEYS
          + """
          UNION ALL
          SELECT database_name, schema_name, table_name, to_json({
            'primary': constraint_type = 'PRIMARY KEY', 'columns': constraint_column_names
          })::VARCHAR, NULL
          FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE')
          """;

  private static final String VIEW =
      "SELECT view_name FROM duckdb_views() WHERE NOT internal AND schema_name = ? AND view_name ="
          + " ?";

  private KeyCatalog() {}

  /**
   * The statements that add a key. They do not make its columns {@code NOT NULL}.
   *
   * @param schema a plain name; {@code temp} for a temporary table
   * @param table a plain name
   * @param name the user's name for the key, or empty
   * @param filter SQL that says which rows it covers; empty if all
   */
  public static List<String> create(
      String schema,
      String table,
      String name,
      boolean isPrimary,
      List<Column> columns,
      String filter) {
    String index = "key_" + UUID.randomUUID().toString().replace("-", "");
    ObjectNode entry =
        Json.object().put("key", name).put("primary", isPrimary).put("filter", filter);
    ArrayNode names = entry.putArray("columns");
    StringJoiner values = new StringJoiner("), (", "((", "))");
    for (Column column : columns) {
      names.add(column.name());
      values.add(filtered(StoredTypes.key(column.type(), quote(column.name())), filter));
    }
    String on = " ON " + quote(schema) + "." + quote(table) + " ";
    List<String> statements = new ArrayList<>();
    statements.add("CREATE UNIQUE INDEX " + index + on + values);
    statements.add(
        "COMMENT ON INDEX " + quote(schema) + "." + index + " IS " + literal(Json.write(entry)));
    if (!isPrimary && columns.stream().anyMatch(Column::isNullable)) {
      statements.add(
          "CREATE UNIQUE INDEX "
              + index
              + NULLS
              + on
              + "(("
              + filtered(withNulls(columns), filter)
              + "))");
    }
    return statements;
  }

  /** The statements that drop a key that {@link #create} made. */
  public static List<String> drop(StoredKey key) {
    return List.of("DROP INDEX " + key.index(), "DROP INDEX IF EXISTS " + key.index() + NULLS);
  }

  /** SQL for a key as text, such as {@code {'code': NULL}}, in rows where a part of it is NULL. */
  public static String withNulls(List<Column> columns) {
    StringJoiner hasNull = new StringJoiner(" OR ");
    StringJoiner parts = new StringJoiner(", ", "CAST({", "} AS VARCHAR)");
    for (Column column : columns) {
      hasNull.add(quote(column.name()) + " IS NULL");
      parts.add(
          literal(column.name()) + ": " + StoredTypes.key(column.type(), quote(column.name())));
    }
    return filtered(parts.toString(), hasNull.toString());
  }

  private static String filtered(String value, String filter) {
    return filter.isEmpty() ? value : "CASE WHEN " + filter + " THEN " + value + " END";
  }

  /**
   * An existing table's keys, DuckDB's own included. The name is as {@link ColumnCatalog#columns}
   * takes.
   */
  public static List<StoredKey> keys(Connection connection, TableName name) throws SQLException {
    // A view has none, and cannot be described once a table of its query is gone.
    if (JdbcQueries.text(connection, VIEW, name.schema(), name.table()).isPresent()) {
      return List.of();
    }
    // To list its own, DuckDB goes through every check of every table. T-SQL's tables have none.
    String ownKey =
        "SELECT max(key) FROM (DESCRIBE %s.%s)"
            .formatted(quote(name.schema()), quote(name.table()));
    String keys = JdbcQueries.text(connection, ownKey).isPresent() ? ALL_KEYS : INDEXED_KEYS;
    return read(connection, keys, "table_name = ?", name.table()).getOrDefault(name, List.of());
  }

  /** The keys of every table that has any. */
  public static Map<TableName, List<StoredKey>> all(Connection connection) throws SQLException {
    return read(connection, ALL_KEYS, "true");
  }

  private static Map<TableName, List<StoredKey>> read(
      Connection connection, String keys, String condition, String... parameters)
      throws SQLException {
    String sql =
        "SELECT entry, index_name, %s FROM (%s) WHERE %s ORDER BY entry"
            .formatted(CatalogRows.TABLE, keys, condition);
    return CatalogRows.byTable(connection, sql, KeyCatalog::key, parameters);
  }

  private static StoredKey key(ResultSet row) throws SQLException {
    JsonNode entry = Json.parse(row.getString(1));
    String index = row.getString(2);
    return new StoredKey(
        Json.text(entry, "key"),
        entry.path("primary").asBoolean(),
        entry.path("columns").valueStream().map(JsonNode::asString).toList(),
        index == null ? "" : quote(CatalogRows.table(row).schema()) + "." + index,
        Json.text(entry, "filter"));
  }
}
