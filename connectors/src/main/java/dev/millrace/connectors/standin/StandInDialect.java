package dev.millrace.connectors.standin;

import static java.util.stream.Collectors.joining;

import dev.millrace.connectors.database.Connections;
import dev.millrace.connectors.database.DatabasePart;
import dev.millrace.connectors.database.Dialect;
import dev.millrace.connectors.database.DistinctInsert;
import dev.millrace.connectors.database.NewTable;
import dev.millrace.connectors.database.Reading;
import dev.millrace.connectors.database.ResultPart;
import dev.millrace.connectors.database.SqlLanguage;
import dev.millrace.connectors.database.Staging;
import dev.millrace.connectors.database.Statements;
import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.database.UniqueKey;
import dev.millrace.connectors.database.Upsert;
import dev.millrace.connectors.database.UserSql;
import dev.millrace.connectors.standin.storage.ColumnCatalog;
import dev.millrace.connectors.standin.storage.ForeignKeys;
import dev.millrace.connectors.standin.storage.StorageFormat;
import dev.millrace.connectors.standin.storage.StoredTypes;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Target;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/**
 * The embedded DuckDB that {@code --local} puts in the place of any database. Readers see a
 * snapshot and never wait; writers take turns. DuckDB is loaded with the first connection.
 */
public final class StandInDialect implements Dialect {
  private final Map<Connection, StandInLease> leases = new ConcurrentHashMap<>();

  @Override
  public List<Declaration> linkedServices() {
    return List.of(StandInConnections.DECLARATION);
  }

  @Override
  public Connections connections(LinkedService linkedService) {
    return new StandInConnections(linkedService, leases);
  }

  @Override
  public MillraceException explain(SQLException failure) {
    return Failures.explain(failure);
  }

  @Override
  public String foldText(String value) {
    return StoredTypes.key(DataType.STRING, value);
  }

  @Override
  public Optional<Table> findTable(Connection connection, TableName name) throws SQLException {
    return StandInTables.find(connection, name, lease(connection).language());
  }

  @Override
  public List<TableName> tables(Connection connection) throws SQLException {
    // The real database has no schema called "main", so a dataset must not be given it.
    return StandInTables.names(connection).stream()
        .map(name -> name.schema().equals(Schemas.MAIN) ? new TableName("", name.table()) : name)
        .toList();
  }

  @Override
  public UserSql userSql(Connection connection, SqlLanguage language) {
    return new StandInSql(lease(connection), language);
  }

  /** Every transaction has a snapshot, and no writer runs beside another. */
  @Override
  public void isolate(Connection connection, int level) {}

  @Override
  public DatabasePart readQuery(Reading reading, String query) throws SQLException {
    Optional<StreamedPart.Select> select;
    try (StandInSql sql = new StandInSql(lease(reading.connection()), reading.language())) {
      select = sql.loneQuery(query);
    }
    Optional<DatabasePart> streamed =
        select.isEmpty() ? Optional.empty() : StreamedPart.open(reading, select.get());
    return streamed.isPresent() ? streamed.get() : Dialect.super.readQuery(reading, query);
  }

  @Override
  public DatabasePart readTable(Reading reading, Table table) throws SQLException {
    // By name, since the table may have been replaced by one with its columns in another order.
    String names = table.fields().stream().map(field -> quote(field.name())).collect(joining(", "));
    String select = "SELECT " + names + " FROM " + quote(table.name());
    Optional<String> name = Optional.of(table.name().table());
    return StreamedPart.open(
            reading,
            new StreamedPart.Select(table.description(), name, select, unused -> table.columns()))
        .orElseGet(() -> readByValue(reading, table, select));
  }

  private static DatabasePart readByValue(Reading reading, Table table, String select) {
    return ResultPart.of(
        reading,
        table,
        (unused, cancellation, results) -> {
          try (var streaming = DuckDb.stream(reading.connection());
              Statement query = reading.connection().createStatement();
              var stop = Statements.cancelWith(query, cancellation);
              ResultSet rows = query.executeQuery(select)) {
            results.rows(table.columns(), new ResultReader(rows, table.columns(), cancellation));
          }
        });
  }

  @Override
  public void createTable(Connection connection, NewTable wanted, Cancellation cancellation)
      throws SQLException {
    if (findTable(connection, wanted.name()).isEmpty()) {
      StandInTables.create(connection, wanted, lease(connection).language(), cancellation);
    }
  }

  @Override
  public Target load(
      Connection connection, Table table, List<Table.Field> columns, Cancellation cancellation) {
    return new StandInLoad(connection, (StandInTable) table, columns, cancellation);
  }

  @Override
  public Staging createStaging(Connection connection, Table table, List<Table.Field> columns)
      throws SQLException {
    return StandInTables.createStaging(connection, (StandInTable) table, columns);
  }

  @Override
  public void reseed(
      Connection connection, Table table, Table.Field identity, Cancellation cancellation)
      throws SQLException {
    ColumnCatalog.advanceIdentity(
        connection, quote(table.name()), ((StandInTable) table).stored(identity));
  }

  @Override
  public List<UniqueKey> uniqueKeys(Connection connection, Table table) {
    StandInTable stored = (StandInTable) table;
    return stored.keys().stream().map(stored::uniqueKey).toList();
  }

  @Override
  public Upsert.Counts upsert(Connection connection, Upsert upsert, Cancellation cancellation)
      throws SQLException {
    Upsert.Counts counts = Dialect.super.upsert(connection, upsert, cancellation);
    List<String> updated = upsert.columns().stream().map(Table.Field::name).toList();
    ForeignKeys.read(connection)
        .enforce(upsert.table().name(), new ForeignKeys.Effect(true, updated, false, false));
    return counts;
  }

  @Override
  public long delete(Connection connection, Upsert keys, Cancellation cancellation)
      throws SQLException {
    long count = Dialect.super.delete(connection, keys, cancellation);
    ForeignKeys.read(connection).enforce(keys.table().name(), ForeignKeys.Effect.DELETE);
    return count;
  }

  @Override
  public long insertDistinct(
      Connection connection, DistinctInsert insert, Cancellation cancellation) throws SQLException {
    long count = Dialect.super.insertDistinct(connection, insert, cancellation);
    ForeignKeys.read(connection).enforce(insert.table().name(), ForeignKeys.Effect.INSERT);
    return count;
  }

  @Override
  public JsonNode commitRecord(Connection connection, String activityRunId) throws SQLException {
    String id = UUID.randomUUID().toString();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO " + StorageFormat.COMMITS + " VALUES (?, now())")) {
      insert.setString(1, id);
      insert.execute();
    }
    return Json.object().put("commit", id);
  }

  @Override
  public boolean wasCommitted(Connection connection, JsonNode commitRecord) throws SQLException {
    // A load that is still open must end first, or the answer could change.
    lease(connection).startWriting(new Cancellation());
    try (PreparedStatement query =
        connection.prepareStatement("SELECT 1 FROM " + StorageFormat.COMMITS + " WHERE id = ?")) {
      query.setString(1, Json.text(commitRecord, "commit"));
      try (ResultSet found = query.executeQuery()) {
        return found.next();
      }
    }
  }

  private StandInLease lease(Connection connection) {
    return Objects.requireNonNull(leases.get(connection), "The connection's lease has ended");
  }
}
