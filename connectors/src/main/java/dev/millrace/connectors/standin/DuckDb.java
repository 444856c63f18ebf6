package dev.millrace.connectors.standin;

import static dev.millrace.connectors.standin.storage.StorageFormat.CATALOG;
import static dev.millrace.connectors.standin.storage.StorageFormat.literal;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One running DuckDB with one file attached, and no way to reach another file or the network. */
final class DuckDb implements AutoCloseable {
  /** Names the environment variable that sets how much DuckDB holds before it spills to disk. */
  static final String MEMORY_VARIABLE = "MILLRACE_LOCAL_MEMORY";

  private final DuckDBConnection root;

  private DuckDb(DuckDBConnection root) {
    this.root = root;
  }

  static DuckDb open(Path file) throws SQLException {
    return open(file, "");
  }

  /** With no log, so commits are quick, and nothing is durable before a {@code CHECKPOINT}. */
  static DuckDb openUnlogged(Path file) throws SQLException {
    return open(file, " (RECOVERY_MODE no_wal_writes)");
  }

  private static DuckDb open(Path file, String options) throws SQLException {
    Properties settings = new Properties();
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    settings.put("allow_persistent_secrets", "false");
    settings.put("memory_limit", requireNonNullElse(System.getenv(MEMORY_VARIABLE), "1GB"));
    // A load would else keep five row groups in memory before it writes them.
    settings.put("write_buffer_row_group_count", "1");
    settings.put("temp_directory", spillFolder(file).toString());
    settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "false");
    DuckDBConnection root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    try (Statement statement = root.createStatement()) {
      statement.execute("ATTACH " + literal(file.toString()) + " AS " + CATALOG + options);
      statement.execute("SET GLOBAL TimeZone = 'UTC'");
      statement.execute("SET enable_external_access = false");
      HeldRows.install(root);
      return new DuckDb(root);
    } catch (SQLException failure) {
      root.close();
      throw failure;
    }
  }

  /** Removes what a killed DuckDB had spilled. The caller holds the lock on the file's folder. */
  static void clearSpill(Path file) throws IOException {
    Path folder = spillFolder(file);
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> spilled = Files.newDirectoryStream(folder)) {
        for (Path each : spilled) {
          Files.delete(each);
        }
      }
      Files.delete(folder);
    }
  }

  private static Path spillFolder(Path file) {
    return Path.of(file + ".tmp");
  }

  /** A new connection, which has none of another's settings or temporary tables. */
  Connection connect(String schema) throws SQLException {
    return beside(root, schema);
  }

  /** As {@link #connect}, to the database of another connection. */
  static Connection beside(Connection other, String schema) throws SQLException {
    Connection connection = other.unwrap(DuckDBConnection.class).duplicate();
    try (Statement statement = connection.createStatement()) {
      statement.execute("USE " + CATALOG + "." + schema);
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  /** Closing it makes results whole again. */
  interface Streaming extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /**
   * Has results arrive as they are read. This is only for plain queries: a streamed result that is
   * left unfinished aborts its transaction.
   */
  static Streaming stream(Connection connection) throws SQLException {
    setStreaming(connection, true);
    return () -> setStreaming(connection, false);
  }

  private static void setStreaming(Connection connection, boolean isOn) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET SESSION " + DuckDBDriver.JDBC_STREAM_RESULTS + " = " + isOn);
    }
  }

  @Override
  public void close() throws SQLException {
    root.close();
  }
}
