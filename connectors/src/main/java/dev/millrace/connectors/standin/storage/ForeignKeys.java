package dev.millrace.connectors.standin.storage;

import static dev.millrace.connectors.standin.storage.StorageFormat.HIDDEN_SCHEMA;
import static dev.millrace.connectors.standin.storage.StorageFormat.literal;

import dev.millrace.connectors.database.TableName;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * T-SQL's foreign keys. DuckDB's own cannot be added to a table, do not cascade and mind the case
 * of text, so these lie in a hidden table, and are checked after each change and inside its
 * transaction. No other writer can come between, since writers take turns.
 */
public final class ForeignKeys {
  private static final String TABLE = HIDDEN_SCHEMA + ".foreign_keys";

  /**
   * What a statement may have done to the rows of a table.
   *
   * @param truncates whether it removed rows in a way that sets off no action
   */
  public record Effect(
      boolean inserts, List<String> updatedColumns, boolean deletes, boolean truncates) {
    public static final Effect TRUNCATE = new Effect(false, List.of(), false, true);
    public static final Effect INSERT = new Effect(true, List.of(), false, false);
    public static final Effect DELETE = new Effect(false, List.of(), true, false);

    public static Effect update(List<String> columns) {
      return new Effect(false, columns, false, false);
    }

    private boolean updatesAny(List<String> columns) {
      return updatedColumns.stream()
          .anyMatch(updated -> columns.stream().anyMatch(updated::equalsIgnoreCase));
    }
  }

  private final Connection connection;
  private final List<StoredForeignKey> keys = new ArrayList<>();

  private ForeignKeys(Connection connection) {
    this.connection = connection;
  }

  public static ForeignKeys read(Connection connection) throws SQLException {
    ForeignKeys found = new ForeignKeys(connection);
    try (Statement query = connection.createStatement();
        ResultSet row = query.executeQuery("SELECT entry FROM " + TABLE)) {
      while (row.next()) {
        found.keys.add(key(Json.parse(row.getString(1))));
      }
    }
    return found;
  }

  /** The keys that a table has, and those that refer to it. */
  public List<StoredForeignKey> involving(TableName table) {
    return keys.stream()
        .filter(key -> key.child().equals(table) || key.parent().equals(table))
        .toList();
  }

  /** Fails if the rows break the key already. */
  public void add(StoredForeignKey key) throws SQLException {
    hasRow(key.check());
    execute("INSERT INTO " + TABLE + " VALUES (" + entry(key) + ")");
  }

  public void drop(StoredForeignKey key) throws SQLException {
    execute("DELETE FROM " + TABLE + " WHERE entry = " + entry(key));
  }

  /** Carries out the actions that a change calls for, and fails if it left a row with no parent. */
  public void enforce(TableName table, Effect effect) throws SQLException {
    for (StoredForeignKey key : involving(table)) {
      boolean isParent = key.parent().equals(table);
      if (isParent && effect.updatesAny(key.parentColumns())) {
        if (key.actions().contains("ON UPDATE") && hasRow(key.orphans())) {
          throw MillraceException.unsupported(
              "The stand-in does not carry out the ON UPDATE action of the foreign key from '%s' to '%s'. Add the new row, update its children, and delete the old row."
                  .formatted(key.child(), key.parent()));
        }
        hasRow(key.check());
      } else if (key.child().equals(table)
          && (effect.inserts() || effect.updatesAny(key.columns()))) {
        hasRow(key.check());
      } else if (isParent && effect.deletes()) {
        afterDelete(key);
      } else if (isParent && effect.truncates()) {
        hasRow(key.check());
      }
    }
  }

  private void afterDelete(StoredForeignKey key) throws SQLException {
    if (key.actions().contains("ON DELETE CASCADE")) {
      if (execute(key.deleteOrphans()) > 0) {
        enforce(key.child(), Effect.DELETE);
      }
    } else if (key.actions().contains("ON DELETE SET")) {
      execute(key.resetOrphans(key.actions().contains("ON DELETE SET NULL") ? "NULL" : "DEFAULT"));
      enforce(key.child(), Effect.update(key.columns()));
    } else {
      hasRow(key.check());
    }
  }

  private boolean hasRow(String sql) throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet row = query.executeQuery(sql)) {
      return row.next();
    }
  }

  private long execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  private static String entry(StoredForeignKey key) {
    ObjectNode entry =
        Json.object()
            .put("name", key.name())
            .put("match", key.match())
            .put("actions", key.actions());
    describe(entry.putObject("child"), key.child(), key.columns());
    describe(entry.putObject("parent"), key.parent(), key.parentColumns());
    return literal(Json.write(entry));
  }

  private static void describe(ObjectNode side, TableName table, List<String> columns) {
    side.put("schema", table.schema()).put("table", table.table());
    columns.forEach(side.putArray("columns")::add);
  }

  private static StoredForeignKey key(JsonNode entry) {
    return new StoredForeignKey(
        Json.text(entry, "name"),
        table(entry.path("child")),
        columns(entry.path("child")),
        table(entry.path("parent")),
        columns(entry.path("parent")),
        Json.text(entry, "match"),
        Json.text(entry, "actions"));
  }

  private static TableName table(JsonNode side) {
    return new TableName(Json.text(side, "schema"), Json.text(side, "table"));
  }

  private static List<String> columns(JsonNode side) {
    return side.path("columns").valueStream().map(JsonNode::asString).toList();
  }
}
