package dev.millrace.connectors.standin;

import static dev.millrace.connectors.database.TestDatabase.lines;
import static dev.millrace.connectors.standin.StandIns.NATIVE;
import static dev.millrace.connectors.standin.StandIns.TSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.database.IgnoredResults;
import dev.millrace.connectors.database.TestDatabase;
import dev.millrace.connectors.standin.storage.KeyCatalog;
import dev.millrace.spi.Json;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.RejectedRowException;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Timeout(120)
class StandInCopyTest {
  private static final String AUTO_CREATE = "{`tableOption`: `autoCreate`}";

  @TempDir Path folder;
  private final StandIns standIns = new StandIns();
  private TestDatabase database;

  @BeforeEach
  void open() {
    database = standIns.empty(folder.resolve("Shop.duckdb"), NATIVE);
  }

  @AfterEach
  void close() {
    standIns.close();
  }

  @Test
  void duckDbsOwnTypesSurviveACopy() {
    database.sql(
        """
        CREATE TABLE a AS SELECT true b, 255::UTINYINT y, (-128)::TINYINT s, 4294967295::UINTEGER u,
          18446744073709551615::UBIGINT w, -170141183460469231731687303715884105727 h, 0.1::FLOAT f,
          -0.05 d, -1234567890123456789012345678.0123456789 e, 'a' || chr(0) || '頭' t, '\\x00\\xFF'::BLOB o,
          'ff9619ff-8b86-4011-b42d-00c04fc964ff'::UUID g, DATE '0001-01-01' da, TIME '23:59:59.999999' ti,
          TIMESTAMP '1582-10-10 01:00:00.000001' ts, TIMESTAMP_NS '1969-12-31 23:59:59.9999999' ns,
          TIMESTAMP_S '1960-01-01 00:00:01' se, TIMESTAMP_MS '1960-01-01 00:00:01.001' ms,
          TIMESTAMPTZ '1800-01-01 00:00:00.5+02' tz, INTERVAL 90 MINUTE i, [1, 2] l, '{"a":1}'::JSON j;
        INSERT INTO a DEFAULT VALUES;
        CREATE TABLE b AS FROM a LIMIT 0\
        """);
    database.load(database.table("a"), "b", "{}");

    assertThat(database.sql("SELECT count(*) FROM (FROM a INTERSECT FROM b)")).containsExactly("2");
    assertThat(database.sql("SELECT da, ts, ns, tz FROM b WHERE b.b"))
        .singleElement()
        .asString()
        .contains(
            "0001-01-01",
            "1582-10-10T01:00:00.000001",
            "1969-12-31T23:59:59.9999999",
            "1799-12-31T22:00:00.5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n % 2 = 0",
        "(n % 256)::UTINYINT",
        "(n % 256 - 128)::TINYINT",
        "(hash(n) % 4294967296)::UINTEGER",
        "hash(n)",
        "hash(n)::HUGEINT * -(n << 40)",
        "(n / 7)::FLOAT",
        "n / -7",
        "(n % 999 / -10)::DECIMAL(4, 1)",
        "(n / 7)::DECIMAL(9, 3)",
        "(n / -7)::DECIMAL(18, 9)",
        "(n * pow(-10, n % 15))::DECIMAL(38, 19)",
        "repeat('é頭', n % 9)",
        "repeat('\\x00\\xFF'::BLOB, n % 20)",
        "md5(n::VARCHAR)::UUID",
        "DATE '0001-01-01' + (n * 700)::INT",
        "TIME '00:00' + to_microseconds(n * 17000001)",
        "TIMESTAMP '1582-01-01' + to_microseconds(n * 9876543210987)",
        "TIMESTAMPTZ '1969-12-31 23:59:59+02' + to_microseconds(n * 7777)",
        "{'ticks': n * 600000000000001}",
        "{'ticks': 630000000000000001 + n, 'minutes': (n % 1680 - 840)::SMALLINT}",
      })
  void aQueryAScriptAndALoadedTableHaveTheSameValues(String value) {
    String query = "SELECT if(n % 11 = 3, NULL, " + value + ") v, n FROM range(5000) r(n)";
    List<String> byValue = database.sql(query);
    database.sql("CREATE TABLE t AS " + query + " LIMIT 0");
    database.load(database.query(query), "t", "{}");

    assertThat(lines(database.query(query))).hasSize(5000).isEqualTo(byValue);
    assertThat(lines(database.table("t"))).isEqualTo(byValue);
    assertThat(database.sql("SELECT count(*) FROM (FROM t INTERSECT " + query + ")"))
        .containsExactly("5000");
  }

  @Test
  void aSortedQueryOfManySplitsArrivesInItsOrder() {
    database.sql("CREATE SEQUENCE s; CREATE TABLE t (id BIGINT DEFAULT nextval('s'), n BIGINT)");
    database.load(
        database.query("SELECT n FROM range(1500000) r(n) ORDER BY -n; -- last first"), "t", "{}");

    assertThat(database.sql("SELECT count(*) FROM t WHERE id + n = 1500000"))
        .containsExactly("1500000");
  }

  @Test
  void aTableThatIsReplacedWhileReadsBeginIsReadAsOneOrTheOther() throws Exception {
    String replace = "CREATE OR REPLACE TABLE t AS SELECT ";
    String first = replace + "'a text too long for its cell' a, 7::BIGINT b;";
    database.sql(first);
    try (ExecutorService threads = Executors.newSingleThreadExecutor()) {
      Future<?> replacing =
          threads.submit(() ->
              database.sql(
                  (replace + "7::BIGINT b, 'a text too long for its cell' a;" + first)
                      .repeat(150)));
      while (!replacing.isDone()) {
        assertThat(lines(database.table("t")).getFirst())
            .isIn("a text too long for its cell|7", "7|a text too long for its cell");
        try (Source source = database.query("FROM t")) {
          boolean startsWithText =
              source.parts().getFirst().columns().getFirst().name().equals("a");
          assertThat(lines(source).getFirst()).startsWith(startsWithText ? "a text" : "7");
        }
      }
      replacing.get();
    }
  }

  @Test
  void aBatchOfLongValuesEndsEarly() {
    try (Source source = database.query("SELECT repeat('x', 100000) FROM range(300)")) {
      Part part = source.parts().getFirst();
      Batch batch = Batch.of(part.columns());
      try (SplitReader reader = part.open(part.splits().next())) {
        reader.read(batch);
      }
      assertThat(batch.size).isBetween(1, 20);
    }
  }

  @Test
  void aCreatedTableOfSqlServersKeepsTheSeventhDigitAndTheOffset() {
    String query =
        """
        SELECT {'ticks': 3155378975999999999::BIGINT} a, '23:59:59.9999999'::TIME_NS b,
          {'ticks': 630000000000000001::BIGINT, 'minutes': (-330)::SMALLINT} c
        UNION ALL SELECT NULL, NULL, NULL\
        """;
    TestDatabase other = standIns.empty(folder.resolve("Other.duckdb"), TSQL);
    other.load(database.query(query), "Sales.t", AUTO_CREATE);

    assertThat(lines(other.table("sales.T"))).isEqualTo(database.sql(query));
    assertThat(lines(other.table("Sales.t")).getFirst())
        .contains("9999-12-31T23:59:59.9999999", ".0000001-05:30");
  }

  @Test
  void aValueThatNoBatchHoldsNamesItsColumn() {
    for (String value :
        List.of(
            "'infinity'::DATE",
            "'-infinity'::TIMESTAMP",
            "DATE '10000-01-01'",
            "{'ticks': -1::BIGINT}",
            "DATE '0001-01-01' - 1",
            "'00:00:00.000000001'::TIME_NS",
            "TIMESTAMP_NS '2020-01-01 00:00:00.000000001'")) {
      assertThatThrownBy(() -> lines(database.query("SELECT " + value + " AS due")))
          .isInstanceOfSatisfying(
              BadRowException.class, bad -> assertThat(bad.column()).isEqualTo("due"))
          .hasMessageContaining("Cast the column to text");
      assertThatThrownBy(() -> database.sql("SELECT " + value + " AS due"))
          .isInstanceOfSatisfying(
              BadRowException.class, bad -> assertThat(bad.column()).isEqualTo("due"));
    }
  }

  @Test
  void aFailureFarIntoAStreamedResultFailsTheLoadAndUndoesItsScript() {
    database.sql("CREATE TABLE t AS SELECT 7::BIGINT n");
    Source source =
        database.query("SELECT if(n = 1500000, error('boom'), n) n FROM range(1600000) r(n)");

    assertThatThrownBy(() -> database.load(source, "t", "{`preCopyScript`: `TRUNCATE t`}"))
        .hasMessage("boom");
    assertThat(lines(database.table("t"))).containsExactly("7");
  }

  @Test
  void aCancelledReadFailsRatherThanEndingEarly() {
    Cancellation cancellation = new Cancellation();
    Settings query = TestDatabase.settings("{`sqlReaderQuery`: `FROM range(1000000)`}");
    Source source = database.source("unused", query, 1, cancellation);
    cancellation.cancel();

    assertThatThrownBy(() -> lines(source)).hasMessageContaining("cancelled");
  }

  @Test
  void aQueryGivesRowsBeforeItEndsAndAnUnreadResultSpoilsNoLoad() {
    try (Source source =
        database.query("SELECT if(n = 9000000, error('late'), n) FROM range(9000001) r(n)")) {
      Part part = source.parts().getFirst();
      assertThat(part.open(Split.WHOLE).read(Batch.of(part.columns()))).isTrue();
    }
    database.sql("CREATE TABLE t (n INT)");
    database.load(database.query("SELECT 1 n"), "t", "{`preCopyScript`: `FROM range(9000)`}");

    assertThat(lines(database.table("t"))).containsExactly("1");
  }

  @Test
  void aScriptCannotCommitHalfALoad() {
    database.sql("CREATE TABLE t AS SELECT 7 n");

    assertThatThrownBy(() ->
            database.load(
                database.query("SELECT 1 n"), "t", "{`preCopyScript`: `DELETE FROM t; COMMIT`}"))
        .hasMessageContaining("COMMIT would end");
    assertThat(lines(database.table("t"))).containsExactly("7");
  }

  @Test
  void aDuplicateNamesItsTableKeyAndRow() {
    database.sql(
        "CREATE TABLE t (n BIGINT PRIMARY KEY, a VARCHAR, UNIQUE (a, n)); INSERT INTO t VALUES (-1,"
            + " '')");

    assertDuplicate("SELECT unnest([1, 2, 3, 2, 2])::BIGINT n", 4, "(n) = (2)");
    assertDuplicate("SELECT unnest([1, -1, -1])::BIGINT n", 2, "(n) = (-1)");
    assertDuplicate("SELECT n % 130000 n FROM range(130001) r(n)", 130_001, "(n) = (0)");
    assertThat(lines(database.table("t"))).hasSize(1);
  }

  @Test
  void aDuplicateOfAKeyThatIgnoresCaseIsFoundToo() {
    database.sql(
        "CREATE TABLE t (\"Sku Code\" VARCHAR, n INTEGER, at_ STRUCT(ticks BIGINT)); INSERT INTO t"
            + " VALUES ('a: 1, b', 1, {'ticks': 5})");
    List<Column> key =
        List.of(
            Column.of("Sku Code", DataType.STRING),
            Column.of("n", DataType.INT32),
            Column.of("at_", DataType.DATE_TIME));
    KeyCatalog.create("main", "t", "PK_t", true, key, "").forEach(database::sql);
    String select = "SELECT unnest(%s) \"Sku Code\", 1 n, {'ticks': 5::BIGINT} at_";

    assertDuplicate(select.formatted("['x', 'A: 1, B ']"), 2, "'PK_t'. Keys ignore case");
    assertDuplicate(select.formatted("['x', 'y', 'X']"), 3, "(Sku Code, n, at_) = (x, 1, 5)");
  }

  @Test
  void anUpsertTakesTheLastOfRepeatedKeysEvenBesideAColumnNamedRowid() {
    database.sql(
        "CREATE TABLE t (n INT, rowid INT, d INT DEFAULT 9); INSERT INTO t VALUES (1, 0, 0)");
    database.load(
        database.query("FROM (VALUES (1, 8), (2, 7), (1, 6)) v(n, rowid)"),
        "t",
        "{`writeBehavior`: `upsert`, `upsertSettings`: {`keys`: [`n`]}}");

    assertThat(lines(database.table("t"))).containsExactly("1|6|0", "2|7|9");
  }

  @Test
  void aTableCanBeReloadedFromItself() {
    database.sql("CREATE TABLE t (n BIGINT PRIMARY KEY); INSERT INTO t FROM range(130000)");
    database.load(database.table("t"), "t", "{`preCopyScript`: `TRUNCATE t`}");

    assertThat(database.sql("SELECT count(*), sum(n) FROM t")).containsExactly("130000|8449935000");
  }

  @Test
  void parallelScriptsAndCopiesNeitherConflictNorDeadlock() throws Exception {
    TestDatabase other = standIns.empty(folder.resolve("Other.duckdb"), NATIVE);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      String count = "UPDATE counter SET n = n + 1";
      List<Callable<Object>> work = new ArrayList<>();
      for (TestDatabase from : List.of(database, other)) {
        from.sql("CREATE TABLE counter AS SELECT 0 n");
        for (TestDatabase to : List.of(database, other, database, other, database, other)) {
          work.add(() -> from.sql(count));
          work.add(() -> to.load(from.query(count + "; FROM counter"), "seen", AUTO_CREATE));
          work.add(() -> to.load(from.table("counter"), "seen", AUTO_CREATE));
        }
      }
      for (Future<Object> done : threads.invokeAll(work)) {
        done.get();
      }

      for (TestDatabase each : List.of(database, other)) {
        assertThat(lines(each.table("counter"))).containsExactly("12");
        assertThat(lines(each.table("seen"))).hasSize(12);
      }
    }
  }

  @Test
  void aWriterThatWaitsCanTimeOutWhileReadersGoOn() {
    database.sql("CREATE TABLE t AS SELECT 1 n");
    try (SqlConnector.Session holder =
            database.connector().session(database.service(), new Cancellation());
        SqlConnector.Session waiter =
            database.connector().session(database.service(), new Cancellation())) {
      holder.execute("BEGIN; DELETE FROM t", List.of(), Duration.ZERO, new IgnoredResults());

      assertThatThrownBy(() ->
              waiter.execute(
                  "DELETE FROM t", List.of(), Duration.ofMillis(50), new IgnoredResults()))
          .hasMessageContaining("was stopped");
      assertThat(lines(database.table("t"))).containsExactly("1");
    }
    assertThat(database.sql("FROM t")).containsExactly("1");
  }

  @Test
  void parametersFillPlaceholdersInOrderAndStayValues() {
    assertThat(database.sql("SELECT ?; SELECT ? + 1", parameter("\"'; --\""), parameter("1.25")))
        .containsExactly("'; --", "2.25");
  }

  private static SqlConnector.Parameter parameter(String json) {
    return new SqlConnector.Parameter("", "", Json.parse(json), true, false);
  }

  private void assertDuplicate(String query, long row, String text) {
    assertThatThrownBy(() -> database.load(database.query(query), "t", "{}"))
        .hasMessageContainingAll("table 'main.t'", text)
        .isInstanceOfSatisfying(
            RejectedRowException.class, rejected -> assertThat(rejected.row()).isEqualTo(row));
  }
}
