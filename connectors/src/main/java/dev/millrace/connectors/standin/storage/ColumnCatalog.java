package dev.millrace.connectors.standin.storage;

import static dev.millrace.connectors.standin.storage.StorageFormat.literal;
import static dev.millrace.connectors.standin.storage.StorageFormat.quote;

import dev.millrace.connectors.database.TableName;
import dev.millrace.spi.Json;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What T-SQL declared of each column and DuckDB does not keep. It lies in the column's comment, as
 * {@code {"type":"int","identity":{"seed":1,"increment":1,"sequence":"..."}}}, because a comment
 * follows its column through every rename, drop and rollback. Views and temporary tables take
 * comments too.
 *
 * <p>A {@code table} is quoted SQL, such as {@code "dbo"."emp"}; a {@code column} is a plain name.
 */
public final class ColumnCatalog {
  private static final String MARK = "{\"type\":";

  private ColumnCatalog() {}

  /** The statement that records a column's declaration, to run once the column exists. */
  public static String declare(
      String table, String column, String declaredType, @Nullable Identity identity) {
    ObjectNode entry = Json.object().put("type", declaredType);
    if (identity != null) {
      entry
          .putObject("identity")
          .put("seed", identity.seed())
          .put("increment", identity.increment())
          .put("sequence", identity.sequence());
    }
    return "COMMENT ON COLUMN " + table + "." + quote(column) + " IS " + literal(Json.write(entry));
  }

  /**
   * The columns of a table or view in order, or none if there is no such thing.
   *
   * @param name as DuckDB's catalog spells it, with the schema {@code temp} for a temporary table
   */
  public static List<StoredColumn> columns(Connection connection, TableName name)
      throws SQLException {
    return read(connection, "table_name = ?", name.table()).getOrDefault(name, List.of());
  }

  /** DuckDB goes through all its columns for any question, so this takes little longer. */
  public static Map<TableName, List<StoredColumn>> all(Connection connection) throws SQLException {
    return read(connection, "true");
  }

  private static Map<TableName, List<StoredColumn>> read(
      Connection connection, String condition, String... parameters) throws SQLException {
    String sql =
        """
        SELECT column_name, data_type, is_nullable, comment, column_default, is_generated, %s
        FROM duckdb_columns() WHERE NOT internal AND %s ORDER BY column_index\
        """
            .formatted(CatalogRows.TABLE, condition);
    return CatalogRows.byTable(connection, sql, ColumnCatalog::column, parameters);
  }

  /**
   * Starts an identity column again from its seed, as {@code TRUNCATE} does. It gets a new
   * sequence, since resetting the old one would outlast a rollback.
   */
  public static void restartIdentity(Connection connection, String table, StoredColumn column)
      throws SQLException {
    Identity old = column.identity();
    if (old == null || column.declaredType() == null) {
      return;
    }
    Identity fresh = Identity.of(old.seed(), old.increment());
    try (Statement statement = connection.createStatement()) {
      statement.execute(fresh.createSequence());
      statement.execute(
          "ALTER TABLE %s ALTER %s SET DEFAULT %s"
              .formatted(table, quote(column.name()), fresh.nextValue()));
      statement.execute(declare(table, column.name(), column.declaredType(), fresh));
    }
  }

  /** Moves an identity column's counter past the values that were given to it explicitly. */
  public static void advanceIdentity(Connection connection, String table, StoredColumn column)
      throws SQLException {
    Identity identity = column.identity();
    if (identity == null) {
      return;
    }
    boolean rises = identity.increment() > 0;
    // Drawing a value is the one way to see the counter; setval then hands that value back.
    String sql =
        "SELECT setval('%s', %s(%s, (SELECT %s(%s)::BIGINT + %d FROM %s)), false)"
            .formatted(
                identity.qualifiedSequence(),
                rises ? "greatest" : "least",
                identity.nextValue(),
                rises ? "max" : "min",
                quote(column.name()),
                identity.increment(),
                table);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static StoredColumn column(ResultSet row) throws SQLException {
    String comment = row.getString(4);
    JsonNode entry =
        comment != null && comment.startsWith(MARK) ? Json.parse(comment) : Json.object();
    JsonNode identity = entry.path("identity");
    return new StoredColumn(
        row.getString(1),
        row.getString(2),
        row.getBoolean(3),
        row.getString(5),
        row.getBoolean(6),
        entry.has("type") ? Json.text(entry, "type") : null,
        identity.isObject()
            ? new Identity(
                identity.path("seed").asLong(),
                identity.path("increment").asLong(),
                Json.text(identity, "sequence"))
            : null);
  }
}
