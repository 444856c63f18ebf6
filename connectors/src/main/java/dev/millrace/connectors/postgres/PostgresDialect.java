package dev.millrace.connectors.postgres;

import dev.millrace.connectors.database.ConnectionPool;
import dev.millrace.connectors.database.Connections;
import dev.millrace.connectors.database.DatabasePart;
import dev.millrace.connectors.database.Dialect;
import dev.millrace.connectors.database.DistinctInsert;
import dev.millrace.connectors.database.NewTable;
import dev.millrace.connectors.database.Reading;
import dev.millrace.connectors.database.Sharing;
import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.database.Staging;
import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.database.TranslatedSql;
import dev.millrace.connectors.database.UniqueKey;
import dev.millrace.connectors.database.Upsert;
import dev.millrace.connectors.database.UserSql;
import dev.millrace.connectors.tsql.TSqlSession;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector.Heir;
import dev.millrace.spi.connector.Target;
import dev.millrace.spi.entra.EntraTokens;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** PostgreSQL 13 and later, by binary COPY in both directions. */
public final class PostgresDialect implements Dialect {
  private final Map<String, ConnectionPool> servers = new ConcurrentHashMap<>();

  private final EntraTokens tokens;

  /** With tokens that nothing else shares. */
  public PostgresDialect() {
    this(new EntraTokens());
  }

  public PostgresDialect(EntraTokens tokens) {
    this.tokens = tokens;
  }

  @Override
  public List<Declaration> linkedServices() {
    return List.of(PostgresSettings.DECLARATION);
  }

  @Override
  public Connections connections(LinkedService linkedService) {
    PostgresLogin login = PostgresSettings.login(linkedService, tokens);
    return servers
        .computeIfAbsent(login.server(), unused -> new ConnectionPool())
        .connections(login);
  }

  @Override
  public Optional<String> jdbcUrl(LinkedService linkedService) {
    PostgresLogin login = PostgresSettings.login(linkedService, tokens);
    return login.entra().isPresent() ? Optional.empty() : Optional.of(login.urlWithProperties());
  }

  @Override
  public MillraceException explain(SQLException failure) {
    return PostgresErrors.explain(failure);
  }

  @Override
  public boolean tellsCaseApart() {
    return true;
  }

  /** In the locale C, {@code lower} knows only ASCII unless it is given another collation. */
  @Override
  public UnaryOperator<String> textFolding(Connection connection) throws SQLException {
    String collation =
        Queries.text(
                connection,
                "SELECT collname FROM pg_catalog.pg_collation WHERE collname = 'und-x-icu' AND"
                    + " getdatabaseencoding() = 'UTF8' AND lower(chr(201)) <> chr(233)")
            .orElse("default");
    return value ->
        "lower(rtrim(" + value + "::text) COLLATE " + quote(collation) + ") COLLATE \"C\"";
  }

  @Override
  public Optional<Table> findTable(Connection connection, TableName name) throws SQLException {
    return PostgresCatalog.find(connection, name).map(Table.class::cast);
  }

  @Override
  public List<TableName> tables(Connection connection) throws SQLException {
    return PostgresCatalog.tables(connection, "");
  }

  @Override
  public List<TableName> baseTables(Connection connection) throws SQLException {
    return PostgresCatalog.tables(
        connection, " AND c.relkind IN ('r', 'p') AND NOT c.relispartition");
  }

  @Override
  public List<Heir> heirs(Connection connection) throws SQLException {
    return PostgresCatalog.heirs(connection);
  }

  @Override
  public Optional<String> cascadesTo(Connection connection, TableName table) throws SQLException {
    return PostgresCatalog.cascadesTo(connection, quote(table));
  }

  @Override
  public UserSql userSql(Connection connection, SqlLanguage language) {
    PostgresResults reader = new PostgresResults(this);
    return language == SqlLanguage.NATIVE
        ? new PostgresSql(connection, reader)
        : new TranslatedSql(TSqlSession.onPostgres(connection), reader);
  }

  @Override
  public DatabasePart readTable(Reading reading, Table table) throws SQLException {
    return TablePart.open(reading, (PostgresTable) table);
  }

  @Override
  public Optional<String> sample(String select, int rows, SqlLanguage language) {
    return language == SqlLanguage.NATIVE
        ? Optional.of(select + " ORDER BY random() LIMIT " + rows)
        : Optional.empty();
  }

  @Override
  public DatabasePart readQuery(Reading reading, String query) throws SQLException {
    return QueryPart.open(reading, query);
  }

  @Override
  public List<Reading> readTogether(List<Reading> readings, String query) throws SQLException {
    return SharedSnapshot.join(readings, query)
        ? readings.stream().map(Reading::withoutIsolation).toList()
        : List.of();
  }

  /** A server's start time tells it from any other, and needs no rights to read. */
  @Override
  public Optional<String> lockScope(Connection connection) throws SQLException {
    return Queries.text(
        connection, "SELECT extract(epoch FROM pg_postmaster_start_time()) || current_database()");
  }

  /** An upsert must see what the one before it committed, whatever the server's default level. */
  @Override
  public void beginLoad(Connection connection, String activityRunId) throws SQLException {
    connection.setAutoCommit(false);
    Queries.run(
        connection,
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + StaleLoads.mark(activityRunId));
  }

  @Override
  public void clear(Connection connection, String activityRunId) {
    StaleLoads.endAttempt(connection, activityRunId);
  }

  @Override
  public void createTable(Connection connection, NewTable wanted, Cancellation cancellation)
      throws SQLException {
    new PostgresLoads(this, connection).createTable(wanted, cancellation);
  }

  @Override
  public Target load(
      Connection connection, Table table, List<Table.Field> columns, Cancellation cancellation)
      throws SQLException {
    return new PostgresLoads(this, connection).load((PostgresTable) table, columns, cancellation);
  }

  @Override
  public void reseed(
      Connection connection, Table table, Table.Field identity, Cancellation cancellation)
      throws SQLException {
    new PostgresLoads(this, connection).reseed(table, identity, cancellation);
  }

  @Override
  public Staging createStaging(Connection connection, Table table, List<Table.Field> columns)
      throws SQLException {
    return new PostgresLoads(this, connection)
        .createStaging((PostgresTable) table, columns, "millrace_upsert");
  }

  @Override
  public Upsert.Counts upsert(Connection connection, Upsert upsert, Cancellation cancellation)
      throws SQLException {
    return new PostgresLoads(this, connection).upsert(upsert, cancellation);
  }

  @Override
  public List<UniqueKey> uniqueKeys(Connection connection, Table table) throws SQLException {
    return PostgresCatalog.uniqueKeys(connection, quote(table.name()));
  }

  @Override
  public long insertDistinct(
      Connection connection, DistinctInsert insert, Cancellation cancellation) throws SQLException {
    return new PostgresLoads(this, connection).insertDistinct(insert, cancellation);
  }

  @Override
  public JsonNode commitRecord(Connection connection, String activityRunId) throws SQLException {
    return CommitRecords.take(connection);
  }

  @Override
  public boolean wasCommitted(Connection connection, JsonNode commitRecord) throws SQLException {
    return CommitRecords.wasCommitted(connection, commitRecord);
  }

  @Override
  public Sharing sharing() {
    return new PostgresSharing(this);
  }
}
