package dev.millrace.connectors.postgres;

import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.database.UniqueKey;
import dev.millrace.connectors.database.jdbc.JdbcQueries;
import dev.millrace.spi.connector.SqlConnector.Heir;
import dev.millrace.spi.connector.SqlConnector.Listed;
import dev.millrace.spi.data.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks up tables. None of its queries waits for a lock on them. */
final class PostgresCatalog {
  private static final String RELATIONS =
      """
      SELECT n.nspname, c.relname, pg_catalog.current_schemas(true)
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT pg_catalog.pg_is_other_temp_schema(n.oid) AND
      """;

  /** The server folds only ASCII in names, so Java gets to compare all the others. */
  private static final String ANY_CASE =
      "(lower(c.relname) = lower(?::name) OR octet_length(c.relname) > length(c.relname))";

  private static final String COLUMNS =
      """
      SELECT c.relkind, c.relkind IN ('r', 'm') AND NOT c.relhassubclass AND c.relam = 2,
        c.relrowsecurity AND pg_catalog.row_security_active(c.oid),
        a.attname, a.atttypid, a.atttypmod, pg_catalog.format_type(a.atttypid, a.atttypmod), a.attnotnull,
        a.attgenerated <> '', a.attidentity <> '', a.atthasdef,
        (SELECT t.typtype FROM pg_catalog.pg_type t WHERE t.oid = a.atttypid),
        (SELECT array_position(k.conkey, a.attnum) FROM pg_catalog.pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'p')
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
      WHERE c.relname = ? AND c.relnamespace = (SELECT n.oid FROM pg_catalog.pg_namespace n WHERE n.nspname = ?)
        AND a.attnum > 0 AND NOT a.attisdropped
      ORDER BY a.attnum\
      """;

  /**
   * An index depends on the columns of its expressions and its condition. Its NULL rule came in 15.
   */
  private static final String UNIQUE_KEYS =
      """
      SELECT c.relname,
        ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a WHERE a.attrelid = i.indrelid
          AND (a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
            OR (i.indexprs IS NOT NULL OR i.indpred IS NOT NULL) AND a.attnum IN (
              SELECT d.refobjsubid FROM pg_catalog.pg_depend d
              WHERE d.classid = 'pg_class'::regclass AND d.objid = i.indexrelid AND d.refobjid = i.indrelid))
          ORDER BY a.attnum),
        ARRAY(SELECT pg_catalog.pg_get_indexdef(i.indexrelid, n, false) FROM generate_series(1, i.indnkeyatts) n),
        pg_catalog.pg_get_expr(i.indpred, i.indrelid), to_jsonb(i) ->> 'indnullsnotdistinct' = 'true'
      FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
      WHERE i.indrelid = CAST(? AS regclass) AND i.indisunique AND i.indisready
      ORDER BY i.indisprimary DESC, c.relname\
      """;

  private static final String HEIRS =
      """
      WITH RECURSIVE line AS (
        SELECT inhparent, inhrelid FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class c ON c.oid = inhparent WHERE c.relkind = 'r'
        UNION SELECT line.inhparent, i.inhrelid FROM line JOIN pg_catalog.pg_inherits i ON i.inhparent = line.inhrelid),
      named AS (
        SELECT c.oid, n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace)
      SELECT p.nspname, p.relname, h.nspname, h.relname
      FROM line JOIN named p ON p.oid = inhparent JOIN named h ON h.oid = inhrelid ORDER BY 1, 2, 3, 4\
      """;

  /** A foreign key may be to a partition, and each partition repeats those of its table. */
  private static final String CASCADING_TABLE =
      """
      WITH own AS (SELECT t AS id FROM CAST(? AS regclass) t
        UNION SELECT relid FROM pg_catalog.pg_partition_tree(CAST(? AS regclass)))
      SELECT conrelid::regclass::text FROM pg_catalog.pg_constraint
      WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd')
        AND confrelid IN (SELECT id FROM own) AND conrelid NOT IN (SELECT id FROM own)
      ORDER BY conparentid, 1\
      """;

  private PostgresCatalog() {}

  static Optional<String> cascadesTo(Connection connection, String quotedTable)
      throws SQLException {
    return JdbcQueries.text(connection, CASCADING_TABLE, quotedTable, quotedTable);
  }

  static List<UniqueKey> uniqueKeys(Connection connection, String quotedTable) throws SQLException {
    List<UniqueKey> keys = new ArrayList<>();
    try (PreparedStatement query = Queries.prepare(connection, UNIQUE_KEYS, quotedTable);
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        keys.add(
            new UniqueKey(
                rows.getString(1),
                List.of((String[]) rows.getArray(2).getArray()),
                List.of((String[]) rows.getArray(3).getArray()),
                Optional.ofNullable(rows.getString(4)),
                rows.getBoolean(5)));
      }
    }
    return keys;
  }

  static Optional<PostgresTable> find(Connection connection, TableName name) throws SQLException {
    Optional<PostgresTable> exact =
        name.schema().isEmpty() ? Optional.empty() : describe(connection, name);
    if (exact.isPresent()) {
      return exact;
    }
    List<TableName> candidates = new ArrayList<>();
    List<String> searchPath = List.of();
    try (PreparedStatement query = Queries.prepare(connection, RELATIONS + ANY_CASE, name.table());
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        candidates.add(new TableName(rows.getString(1), rows.getString(2)));
        searchPath = List.of((String[]) rows.getArray(3).getArray());
      }
    }
    Optional<TableName> chosen = name.chooseFrom(candidates, searchPath);
    return chosen.isPresent() ? describe(connection, chosen.get()) : Optional.empty();
  }

  static List<TableName> tables(Connection connection, String narrowing) throws SQLException {
    List<TableName> tables = new ArrayList<>();
    try (PreparedStatement query =
            Queries.prepare(
                connection, RELATIONS + "n.nspname !~ '^(pg_|information_schema$)'" + narrowing);
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        tables.add(new TableName(rows.getString(1), rows.getString(2)));
      }
    }
    return tables;
  }

  static List<Heir> heirs(Connection connection) throws SQLException {
    return JdbcQueries.list(
        connection,
        HEIRS,
        row ->
            new Heir(
                new Listed(row.getString(1), row.getString(2)),
                new Listed(row.getString(3), row.getString(4))));
  }

  /** The table with exactly this name. */
  static Optional<PostgresTable> describe(Connection connection, TableName name)
      throws SQLException {
    List<Table.Field> fields = new ArrayList<>();
    List<PostgresType> types = new ArrayList<>();
    List<String> primaryKey = new ArrayList<>();
    Map<String, Integer> placesInKey = new HashMap<>();
    PostgresTable table = null;
    try (PreparedStatement query =
            Queries.prepare(connection, COLUMNS, name.table(), name.schema());
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        if (table == null) {
          table =
              new PostgresTable(
                  name,
                  rows.getString(1).charAt(0),
                  rows.getBoolean(2),
                  rows.getBoolean(3),
                  fields,
                  types,
                  primaryKey);
        }
        PostgresType type =
            type(connection, (int) rows.getLong(5), rows.getInt(6), rows.getString(12));
        Column column =
            new Column(rows.getString(4), type.dataType(), !rows.getBoolean(8), rows.getString(7));
        types.add(type);
        fields.add(
            new Table.Field(
                column, filling(rows.getBoolean(9), rows.getBoolean(10), rows.getBoolean(11))));
        if (rows.getInt(13) > 0) {
          primaryKey.add(column.name());
          placesInKey.put(column.name(), rows.getInt(13));
        }
      }
    }
    primaryKey.sort(Comparator.comparing(placesInKey::get));
    return Optional.ofNullable(table);
  }

  private static Table.Filling filling(
      boolean isGenerated, boolean isIdentity, boolean hasDefault) {
    if (isGenerated) {
      return Table.Filling.COMPUTED;
    }
    return isIdentity
        ? Table.Filling.IDENTITY
        : hasDefault ? Table.Filling.DEFAULT : Table.Filling.NULL;
  }

  /** Follows a domain down to its base type. An enum's binary form is its label. */
  private static PostgresType type(Connection connection, int oid, int modifier, String category)
      throws SQLException {
    if (category.equals("e")) {
      return PostgresType.TEXT;
    }
    if (!category.equals("d")) {
      return PostgresType.of(
          oid, oid == PostgresType.MONEY_OID ? moneyScale(connection) : modifier);
    }
    String base =
        "SELECT b.oid, d.typtypmod, b.typtype FROM pg_catalog.pg_type d JOIN pg_catalog.pg_type b"
            + " ON b.oid = d.typbasetype WHERE d.oid = ?";
    try (PreparedStatement query =
            Queries.prepare(connection, base, Integer.toUnsignedString(oid));
        ResultSet rows = query.executeQuery()) {
      rows.next();
      return type(connection, (int) rows.getLong(1), rows.getInt(2), rows.getString(3));
    }
  }

  /** The digits after the point, which the server's {@code lc_monetary} decides. */
  static int moneyScale(Connection connection) throws SQLException {
    return Integer.parseInt(
        Queries.text(connection, "SELECT scale(0::money::numeric)").orElseThrow());
  }
}
