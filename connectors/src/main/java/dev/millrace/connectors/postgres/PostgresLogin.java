package dev.millrace.connectors.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.database.ConnectionPool;
import dev.millrace.connectors.database.EntraLogin;
import dev.millrace.connectors.database.Logins;
import dev.millrace.connectors.database.Statements;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;

/**
 * Where and as whom to connect.
 *
 * @param server the host and the port
 * @param properties the driver's, with the password among them
 */
record PostgresLogin(
    String server,
    String database,
    String timeZone,
    Map<String, String> properties,
    Optional<EntraLogin> entra)
    implements ConnectionPool.Opener {
  private static final int FETCH_ROWS = 2048;

  @Override
  public Connection open() throws SQLException {
    Connection connection = null;
    try {
      connection =
          entra.isPresent()
              ? entra
                  .get()
                  .connect(
                      user(), (user, token) -> connect(Map.of("user", user, "password", token)))
              : connect(Map.of());
      setTimeZone(connection);
      // The socket's timeout was for signing in to a server that never answers.
      connection.setNetworkTimeout(Runnable::run, 0);
      return connection;
    } catch (SQLException failure) {
      if (connection != null) {
        connection.close();
      }
      throw PostgresErrors.ofConnecting(failure, this);
    }
  }

  String urlWithProperties() {
    StringJoiner url = new StringJoiner("&", url() + "?", "");
    new TreeMap<>(properties)
        .forEach((name, value) -> {
          // That timeout is for signing in, and would cut another program's long queries short.
          if (!name.equals("socketTimeout")) {
            url.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20"));
          }
        });
    return url.toString();
  }

  private String url() {
    return "jdbc:postgresql://" + server + "/" + URLEncoder.encode(database, UTF_8);
  }

  private String user() {
    return properties.getOrDefault("user", "");
  }

  private Connection connect(Map<String, String> signIn) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    all.putAll(signIn);
    all.put("ApplicationName", "Millrace");
    all.put("assumeMinServerVersion", "12");
    all.put("tcpKeepAlive", "true");
    all.put("gssEncMode", "disable");
    all.put("jaasLogin", "false");
    // Results then hold the server's own text for the types that are read as text.
    all.put("binaryTransfer", "false");
    all.put("defaultRowFetchSize", Integer.toString(FETCH_ROWS));
    Connection connection = new org.postgresql.Driver().connect(url(), all);
    if (connection == null) {
      throw new SQLException("The address is not valid.", "08001");
    }
    return connection;
  }

  @Override
  public void reset(Connection connection, boolean wasUsedByUser) throws SQLException {
    Statements.rollBack(connection);
    if (wasUsedByUser) {
      Queries.run(connection, "DISCARD ALL");
      setTimeZone(connection);
      // The connection's own method would wait a millisecond for more.
      connection.unwrap(BaseConnection.class).getQueryExecutor().getNotifications();
    }
    connection.clearWarnings();
  }

  /** The driver starts every session in the host's zone. */
  private void setTimeZone(Connection connection) throws SQLException {
    if (!timeZone.equals(connection.unwrap(PGConnection.class).getParameterStatus("TimeZone"))) {
      Queries.text(connection, "SELECT set_config('TimeZone', ?, false)", timeZone);
    }
  }

  @Override
  public boolean isServerFull(SQLException failure) {
    return "53300".equals(failure.getSQLState());
  }

  @Override
  public String toString() {
    return "database '" + database + "' at " + server + " as " + Logins.describe(user(), entra);
  }
}
