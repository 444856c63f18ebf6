package dev.millrace.connectors.standin.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.database.TableName;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.Ticks;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StorageTest {
  private static final long LAST = Ticks.of(LocalDateTime.parse("9999-12-31T23:59:59.9999999"));

  private Connection connection;

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    StorageFormat.create(connection);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void datesAndTimesKeepTheirWholeRangeAndTheirOrder() throws SQLException {
    keeps(DataType.DATE_TIME, 0, 1, Ticks.UNIX_EPOCH - 1, LAST - 1, LAST);
    keeps(DataType.DATE_TIME_OFFSET, 0, 1, LAST);
    keeps(DataType.dateTime(6), 0, 10, Ticks.UNIX_EPOCH - 10, LAST - 9);
    keeps(DataType.DATE, 0, Ticks.UNIX_EPOCH, LAST + 1 - Ticks.PER_DAY);
    keeps(DataType.TIME, 0, 1, Ticks.PER_DAY - 1);
    keeps(DataType.time(6), 0, 10, Ticks.PER_DAY - 10);
  }

  @Test
  void anOffsetIsKeptButIsNoPartOfAKey() throws SQLException {
    DataType type = DataType.DATE_TIME_OFFSET;
    run("CREATE TABLE t (v " + StoredTypes.columnType(type) + ")");
    run("CREATE UNIQUE INDEX k ON t ((" + StoredTypes.key(type, "v") + "))");
    run("INSERT INTO t VALUES (" + StoredTypes.withOffset("" + Ticks.UNIX_EPOCH, "330") + ")");

    assertThat(run("SELECT " + StoredTypes.offsetMinutes("v") + " FROM t")).containsExactly("330");
    assertThat(run("SELECT " + StoredTypes.toTimestamp(type, "v") + "::VARCHAR FROM t"))
        .containsExactly("1970-01-01 05:30:00");
    String sameInstant = StoredTypes.fromTicks(type, "" + Ticks.UNIX_EPOCH);
    assertThatThrownBy(() -> run("INSERT INTO t VALUES (" + sameInstant + ")"))
        .hasMessageContaining("uplicate key");
  }

  @Test
  void textKeepsToItsLengthAndItsKeyIgnoresCase() throws SQLException {
    DataType type = DataType.string(3);
    String check = StoredTypes.lengthCheck("it's", type).orElseThrow();
    run("CREATE TABLE t (\"it's\" " + StoredTypes.columnType(type) + " " + check + ")");
    run("CREATE UNIQUE INDEX k ON t ((" + StoredTypes.key(type, "\"it's\"") + "))");
    run("INSERT INTO t VALUES ('éa'), ('頭盔頭'), (NULL)");

    assertThatThrownBy(() -> run("INSERT INTO t VALUES ('abcd')"))
        .hasMessageContaining("column 'it's' holds at most 3 characters");
    assertThatThrownBy(() -> run("INSERT INTO t VALUES ('ÉA ')"))
        .hasMessageContaining("uplicate key");
  }

  @Test
  void declarationsFollowRenamesAndRollbacks() throws SQLException {
    run("CREATE TEMP TABLE t (a DECIMAL(19,4) NOT NULL)");
    run(ColumnCatalog.declare("t", "a", "money", null));
    run("ALTER TABLE t RENAME a TO b");
    run("ALTER TABLE t RENAME TO u");
    run("BEGIN");
    run(ColumnCatalog.declare("u", "b", "decimal(19,4)", null));
    run("ROLLBACK");

    assertThat(ColumnCatalog.columns(connection, new TableName("temp", "u")))
        .containsExactly(new StoredColumn("b", "DECIMAL(19,4)", false, null, false, "money", null));
  }

  @Test
  void anIdentityAdvancesAndRestartsButNotByARolledBackTruncate() throws SQLException {
    Identity identity = Identity.of(680, 2);
    run(identity.createSequence());
    run("CREATE TABLE t (id INTEGER DEFAULT " + identity.nextValue() + ", v INTEGER)");
    run(ColumnCatalog.declare("t", "id", "int", identity));
    run("CREATE UNIQUE INDEX k ON t (id)");
    ColumnCatalog.advanceIdentity(connection, "t", id());
    run("INSERT INTO t (v) VALUES (1)");
    run("INSERT INTO t VALUES (700, 2)");
    ColumnCatalog.advanceIdentity(connection, "t", id());
    truncate();
    run("ROLLBACK");
    run("INSERT INTO t (v) VALUES (3)");
    assertThat(run("SELECT id FROM t ORDER BY v")).containsExactly("680", "700", "702");

    truncate();
    run("INSERT INTO t (v) VALUES (4)");
    run("COMMIT");
    assertThat(run("SELECT id FROM t")).containsExactly("680");
  }

  @Test
  void keysAreListedWithTheirNamesAndCanBeDropped() throws SQLException {
    run("CREATE TEMP TABLE t (a VARCHAR, b INTEGER, c INTEGER UNIQUE)");
    List<Column> columns = List.of(Column.of("a", DataType.STRING), Column.of("b", DataType.INT32));
    for (String sql : KeyCatalog.create("temp", "t", "PK_t", true, columns, "")) {
      run(sql);
    }
    List<StoredKey> keys = KeyCatalog.keys(connection, new TableName("temp", "t"));

    assertThat(keys).map(StoredKey::columns).containsExactly(List.of("a", "b"), List.of("c"));
    assertThat(keys.getFirst().name()).isEqualTo("PK_t");
    assertThat(keys).map(StoredKey::isPrimary).containsExactly(true, false);
    run("DROP INDEX " + keys.getFirst().index());
    assertThat(KeyCatalog.keys(connection, new TableName("temp", "t"))).hasSize(1);
  }

  @Test
  void allTablesAreDescribedAsEachIsAlone() throws SQLException {
    run("CREATE TABLE \"é\" (a INTEGER PRIMARY KEY, b INTEGER)");
    run("CREATE TABLE \"É\" (c INTEGER)");
    for (String sql :
        KeyCatalog.create("main", "É", "k", true, List.of(Column.of("c", DataType.INT32)), "")) {
      run(sql);
    }

    for (var table : Map.of("é", List.of("a", "b"), "É", List.of("c")).entrySet()) {
      TableName name = new TableName("main", table.getKey());
      assertThat(ColumnCatalog.columns(connection, name))
          .isEqualTo(ColumnCatalog.all(connection).get(name))
          .map(StoredColumn::name)
          .isEqualTo(table.getValue());
      assertThat(KeyCatalog.keys(connection, name))
          .isEqualTo(KeyCatalog.all(connection).get(name))
          .map(StoredKey::columns)
          .containsExactly(table.getValue().subList(0, 1));
    }
  }

  @Test
  void aViewWhoseTableIsGoneHasNoKeys() throws SQLException {
    run("CREATE TABLE t (a INTEGER PRIMARY KEY)");
    run("CREATE VIEW v AS FROM t");
    run("DROP TABLE t");

    assertThat(KeyCatalog.keys(connection, new TableName("main", "v"))).isEmpty();
  }

  @Test
  void aLaterFormatIsRefused() throws SQLException {
    StorageFormat.check(connection);
    run("UPDATE millrace_internal.format SET version = 2");

    assertThatThrownBy(() -> StorageFormat.check(connection)).hasMessageContaining("format 2");
  }

  private void truncate() throws SQLException {
    run("BEGIN");
    run("TRUNCATE t");
    ColumnCatalog.restartIdentity(connection, "t", id());
  }

  private StoredColumn id() throws SQLException {
    return ColumnCatalog.columns(connection, new TableName("main", "t")).getFirst();
  }

  private void keeps(DataType type, long... ascending) throws SQLException {
    run(
        "CREATE OR REPLACE TABLE t (v %s DEFAULT %s)"
            .formatted(StoredTypes.columnType(type), StoredTypes.fromTicks(type, "NULL")));
    run("CREATE UNIQUE INDEX k ON t ((" + StoredTypes.key(type, "v") + "))");
    run("INSERT INTO t DEFAULT VALUES");
    List<String> expected = new ArrayList<>();
    for (long ticks : ascending) {
      run("INSERT INTO t VALUES (" + StoredTypes.fromTicks(type, "" + ticks) + ")");
      expected.addFirst("" + ticks);
    }
    String stored =
        ColumnCatalog.columns(connection, new TableName("main", "t")).getFirst().storedType();

    assertThat(StoredTypes.of(stored)).contains(type);
    assertThat(
            run(
                "SELECT "
                    + StoredTypes.toTicks(type, "v")
                    + " FROM t WHERE v IS NOT NULL ORDER BY v DESC"))
        .isEqualTo(expected);
    assertThat(run("SELECT " + StoredTypes.toTicks(type, "max(v)") + " FROM t"))
        .containsExactly(expected.getFirst());
  }

  private List<String> run(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
    }
    return values;
  }
}
