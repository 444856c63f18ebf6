package dev.millrace.connectors.database;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector.Heir;
import dev.millrace.spi.connector.SqlConnector.Results;
import dev.millrace.spi.connector.Target;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * What is particular to one database. {@link DatabaseConnector} does the rest: it reads the
 * settings, resolves names, runs a load's transaction and its upsert, and enforces time limits.
 *
 * <p>One instance serves all threads. Every {@link Connection} passed in comes from the dialect's
 * own {@link Connections}. A method that takes a {@link Cancellation} stops its statement when that
 * fires; time limits arrive the same way. The defaults use standard SQL and plain JDBC.
 */
public interface Dialect {
  /** The types of linked service that connect through this dialect. Asking loads no driver. */
  List<Declaration> linkedServices();

  /** Called once for each distinct linked service. The connector closes the result. */
  Connections connections(LinkedService linkedService);

  /** A URL that holds all it takes to sign in, where the dialect can give one. */
  default Optional<String> jdbcUrl(LinkedService linkedService) {
    return Optional.empty();
  }

  /** The server's complaint as a user should read it, with no secret in it. */
  MillraceException explain(SQLException failure);

  /** What the server makes of SQL that is sent untouched. */
  default SqlLanguage ownLanguage() {
    return SqlLanguage.NATIVE;
  }

  // Names

  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String quote(TableName name) {
    return (name.schema().isEmpty() ? "" : quote(name.schema()) + ".") + quote(name.table());
  }

  /** Whether one table can have columns whose names differ only by case. */
  default boolean tellsCaseApart() {
    return false;
  }

  /** SQL for a text value in a form that is equal where SQL Server would find two values equal. */
  default String foldText(String value) {
    return "LOWER(RTRIM(" + value + "))";
  }

  /** As {@link #foldText}, for a dialect that must first ask what its server can do. */
  default UnaryOperator<String> textFolding(Connection connection) throws SQLException {
    return this::foldText;
  }

  /** The table or view that a dataset means, by the rules of {@link TableName#chooseFrom}. */
  Optional<Table> findTable(Connection connection, TableName name) throws SQLException;

  /** The users' tables and views, to suggest one for a name that was not found. */
  List<TableName> tables(Connection connection) throws SQLException;

  /** As {@link SqlConnector#baseTables}. */
  default List<TableName> baseTables(Connection connection) throws SQLException {
    Set<TableName> tables = new LinkedHashSet<>(tables(connection));
    String[] others = {"VIEW", "MATERIALIZED VIEW", "SYNONYM", "ALIAS", "SEQUENCE"};
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", others)) {
      while (rows.next()) {
        String schema = requireNonNullElse(rows.getString("TABLE_SCHEM"), connection.getCatalog());
        tables.remove(new TableName(schema.strip(), rows.getString("TABLE_NAME")));
      }
    }
    return List.copyOf(tables);
  }

  /** As {@link SqlConnector#heirs}. */
  default List<Heir> heirs(Connection connection) throws SQLException {
    return List.of();
  }

  /** Another table whose foreign key deletes or changes its rows when this one's are deleted. */
  default Optional<String> cascadesTo(Connection connection, TableName table) throws SQLException {
    return Optional.empty();
  }

  // Reading

  /** Runs what users wrote on this connection, whose {@link Results} get exact types. */
  UserSql userSql(Connection connection, SqlLanguage language) throws SQLException;

  /** Sets one of JDBC's isolation levels, or a stricter one, until the lease ends. */
  default void isolate(Connection connection, int level) throws SQLException {
    connection.setTransactionIsolation(level);
  }

  /** The level for a source that asks for {@code Snapshot}. */
  default int snapshotIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  /** A whole table. The default selects it, as one split. */
  default DatabasePart readTable(Reading reading, Table table) throws SQLException {
    String select = "SELECT * FROM " + quote(table.name());
    return ResultPart.of(
        reading, table, (sql, stop, results) -> sql.execute(select, List.of(), stop, results));
  }

  /**
   * A whole table whose source has a {@code partitionOption}. The default reads it as any other.
   *
   * @param column the {@code partitionColumnName}, if one is given
   */
  default DatabasePart readPartitions(
      Reading reading, Table table, boolean isPhysical, Optional<Table.Field> column)
      throws SQLException {
    return readTable(reading, table);
  }

  /** A query for one of a table's partitions, where those are not tables of their own. */
  default Optional<String> selectPartition(Table table, String partition) {
    return Optional.empty();
  }

  /** A query for so many of another's rows, taken at random, if that is quicker than a sort. */
  default Optional<String> sample(String select, int rows, SqlLanguage language) {
    return Optional.empty();
  }

  /** The first result of a user's query. The default runs it through {@link #userSql}. */
  default DatabasePart readQuery(Reading reading, String query) throws SQLException {
    return ResultPart.of(
        reading, "the query", (sql, stop, results) -> sql.execute(query, List.of(), stop, results));
  }

  /**
   * Readies connections that will each {@linkplain #readQuery read} one partition of a query, so
   * that they see one moment if the database can do that. The default cannot, and as in ADF lets
   * each see its own.
   *
   * @param readings at least two
   * @param query selects the rows of all the partitions
   * @return what to read the partitions with; none if the query must be one statement after all
   */
  default List<Reading> readTogether(List<Reading> readings, String query) throws SQLException {
    return readings.getFirst().asksForStrictIsolation() ? List.of() : readings;
  }

  /**
   * Names the database that a connection is to, whatever address led there. When a load's {@code
   * preCopyScript} is for the database that its source reads, the source is first set aside on
   * disk, so that neither waits for the other's locks. Empty if readers take no locks.
   */
  default Optional<String> lockScope(Connection connection) throws SQLException {
    return Optional.empty();
  }

  /**
   * Whether this read would wait for rows that a load has not committed. A source in the load's own
   * {@link #lockScope} is then set aside even with no script.
   */
  default boolean waitsForLoads(Reading reading) {
    return false;
  }

  // Loading. All of these run in the load's one transaction.

  /** Refuses a table that cannot be loaded all or nothing, before its script can change it. */
  default void checkLoadable(Connection connection, TableName name) throws SQLException {}

  /**
   * Starts the transaction, which ends in {@link #commit} or with the lease.
   *
   * @param activityRunId the same when the attempt is redone after a crash
   */
  default void beginLoad(Connection connection, String activityRunId) throws SQLException {
    connection.setAutoCommit(false);
  }

  /** Runs a {@code preCopyScript} so that none of it commits before the load does. */
  default void runPreCopyScript(
      Connection connection, String script, SqlLanguage language, Cancellation cancellation)
      throws SQLException {
    try (UserSql sql = userSql(connection, language)) {
      sql.execute(script, List.of(), cancellation, new IgnoredResults());
    }
  }

  /** Runs a script once the load may have changed rows, so that nothing commits before it does. */
  default void runLaterScript(
      Connection connection, String script, SqlLanguage language, Cancellation cancellation)
      throws SQLException {
    runPreCopyScript(connection, script, language, cancellation);
  }

  /**
   * Creates a table, and its schema if need be, whose columns hold every value of those given. If
   * another load has created it meanwhile, this does nothing.
   */
  void createTable(Connection connection, NewTable table, Cancellation cancellation)
      throws SQLException;

  /**
   * The bulk path into a table or a {@link Staging} table. Values for an identity column are kept,
   * and columns that are left out get their defaults.
   *
   * @param columns some of the table's own, in the order of the batches; {@link Target#columns} may
   *     give them other types, such as text for the server to parse
   * @param cancellation also fires when the sink is closed, just before its lease is: the moment to
   *     break off a load that did not finish
   */
  Target load(
      Connection connection, Table table, List<Table.Field> columns, Cancellation cancellation)
      throws SQLException;

  /** The path into a stored procedure's table parameter. It is called in {@link Target#finish}. */
  default Target loadThrough(
      Connection connection,
      ProcedureSink procedure,
      List<Column> offered,
      Cancellation cancellation)
      throws SQLException {
    throw MillraceException.unsupported(
        "'sqlWriterStoredProcedureName' needs a real SQL Server. Copy to a staging table, and call"
            + " the procedure after it.");
  }

  /** Moves an identity past the values that were loaded into it, as SQL Server does by itself. */
  default void reseed(
      Connection connection, Table table, Table.Field identity, Cancellation cancellation)
      throws SQLException {}

  /** An empty temporary table with these columns of a table, and none of its constraints. */
  Staging createStaging(Connection connection, Table table, List<Table.Field> columns)
      throws SQLException;

  /**
   * A query with the same rows as one that gives a {@code place} for some staged rows, which may
   * stand in a statement that names the staging table too.
   */
  default String detachFromStaging(
      Connection connection, Staging staging, String places, Cancellation cancellation)
      throws SQLException {
    return places;
  }

  /** Drops a staging table without ending the transaction. */
  default void dropStaging(Connection connection, Staging staging, Cancellation cancellation)
      throws SQLException {
    Statements.update(connection, "DROP TABLE " + quote(staging.table().name()), cancellation);
  }

  /**
   * Merges the staged rows into their table, and waits for any other load that is merging into it.
   * The default suits a database whose writers take turns.
   */
  default Upsert.Counts upsert(Connection connection, Upsert upsert, Cancellation cancellation)
      throws SQLException {
    return upsert.updateThenInsert(this, connection, cancellation);
  }

  /** Deletes the rows whose keys are staged, and gives their number. */
  default long delete(Connection connection, Upsert keys, Cancellation cancellation)
      throws SQLException {
    return Statements.update(connection, keys.delete(this), cancellation);
  }

  /**
   * The keys on which rows are skipped as duplicates. A clash on one that is left out fails the
   * load, as it does without skipping.
   */
  default List<UniqueKey> uniqueKeys(Connection connection, Table table) throws SQLException {
    return UniqueKey.fromMetadata(this, connection, table, false);
  }

  /** Runs an insert that skips duplicates, with whatever keeps values for an identity column. */
  default long insertDistinct(
      Connection connection, DistinctInsert insert, Cancellation cancellation) throws SQLException {
    return insert.run("");
  }

  /**
   * The last step before the commit.
   *
   * @return what {@link #wasCommitted} needs
   */
  JsonNode commitRecord(Connection connection, String activityRunId) throws SQLException;

  default void commit(Connection connection) throws SQLException {
    connection.commit();
  }

  /** Undoes what a rollback will not, for a load that never came to its commit. */
  default void abandonLoad(Connection connection) {}

  /**
   * Says, on a new connection, whether the transaction that gave this record committed.
   *
   * @throws MillraceException if that cannot be known
   */
  boolean wasCommitted(Connection connection, JsonNode commitRecord) throws SQLException;

  /**
   * Removes what a crash of this attempt left: staging tables, or a transaction that is still open.
   */
  default void clear(Connection connection, String activityRunId) {}

  /** How other processes take part in its copies. */
  default Sharing sharing() {
    return new Sharing() {};
  }
}
