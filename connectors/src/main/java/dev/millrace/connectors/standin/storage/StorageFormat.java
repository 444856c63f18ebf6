package dev.millrace.connectors.standin.storage;

import dev.millrace.spi.MillraceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * What every stand-in file holds beside the user's tables: a hidden schema with the format's
 * version, the commit records, the foreign keys, the identity sequences and the macros that {@link
 * StoredTypes} calls.
 *
 * <p>Files outlive releases. A change to anything that this package writes needs a new {@link
 * #VERSION}, and a step in {@link #check} that upgrades older files.
 */
public final class StorageFormat {
  public static final int VERSION = 1;

  /** The file's own name will not do: {@code Sales.duckdb} would hide the schema {@code Sales}. */
  public static final String CATALOG = "standin";

  /** Not the user's: leave it out of every list of schemas, tables and columns. */
  public static final String HIDDEN_SCHEMA = "millrace_internal";

  /** One row for each load, written in the load's own transaction. */
  public static final String COMMITS = HIDDEN_SCHEMA + ".commits";

  /** DuckDB's names for the databases that a connection has. */
  private static final List<String> DATABASES = List.of("temp", "system", "memory", CATALOG);

  // A struct of nulls is not a null, hence the CASE in each constructor.
  private static final List<String> OBJECTS =
      List.of(
          "CREATE SCHEMA $",
          "CREATE TABLE $.format AS SELECT " + VERSION + " AS version",
          "CREATE TABLE $.commits (id VARCHAR NOT NULL, committed TIMESTAMP NOT NULL)",
          "CREATE TABLE $.foreign_keys (entry VARCHAR NOT NULL)",
          """
          CREATE MACRO $.date_time(t) AS
            CASE WHEN t IS NOT NULL THEN {'ticks': t::BIGINT} END\
          """,
          """
          CREATE MACRO $.date_time_offset(t, m) AS
            CASE WHEN t + m IS NOT NULL THEN {'ticks': t::BIGINT, 'minutes': m::SMALLINT} END\
          """,
          """
          CREATE MACRO $.local_ticks(v) AS
            struct_extract(v, 'ticks') + struct_extract(v, 'minutes')::BIGINT * 600000000\
          """);

  private StorageFormat() {}

  /** Makes an empty DuckDB database a stand-in. */
  public static void create(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : OBJECTS) {
        statement.execute(sql.replace("$", HIDDEN_SCHEMA));
      }
    }
  }

  /** Refuses a database that is no stand-in, or that a later release wrote. */
  public static void check(Connection connection) {
    int found;
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT max(version) FROM " + HIDDEN_SCHEMA + ".format")) {
      row.next();
      found = row.getInt(1);
    } catch (SQLException missing) {
      throw MillraceException.user(
          "StandInUnreadable",
          "This DuckDB file was not made by Millrace. Move it away to start a new stand-in.",
          missing);
    }
    if (found != VERSION) {
      throw MillraceException.user(
          "StandInUnreadable",
          "The file has format %d, and this release reads format %d. Upgrade Millrace, or delete the file to start again from the seed."
              .formatted(found, VERSION));
    }
  }

  /** DuckDB would make such a schema, and then fail on every name in it or in its namesake. */
  public static void checkNewSchema(String name) {
    if (DATABASES.stream().anyMatch(name::equalsIgnoreCase)) {
      throw MillraceException.unsupported(
          ("A stand-in cannot have a schema named '%s', which DuckDB keeps for itself. Use another"
                  + " name, or a real server.")
              .formatted(name));
    }
  }

  /** A name as DuckDB's SQL spells it. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Text as DuckDB's SQL spells it. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
