package dev.millrace.connectors.standin;

import static dev.millrace.connectors.database.TestDatabase.lines;
import static dev.millrace.connectors.standin.StandIns.TSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.database.TestDatabase;
import dev.millrace.connectors.database.TextRows;
import dev.millrace.spi.connector.RejectedRowException;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.data.Column;
import dev.millrace.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A stand-in for SQL Server, whose tables T-SQL declares and copies fill. */
@Tag("slow")
@Timeout(120)
class StandInTSqlTest {
  private static final String REPLACE = "{`preCopyScript`: `TRUNCATE TABLE t`}";
  private static final String UPSERT = "{`writeBehavior`: `upsert`}";

  @TempDir Path folder;
  private final StandIns standIns = new StandIns();
  private TestDatabase database;

  @BeforeEach
  void open() {
    database = standIns.empty(folder.resolve("Shop.duckdb"), TSQL);
  }

  @AfterEach
  void close() {
    standIns.close();
  }

  @Test
  void aSchemaThatWouldHideTheTemporaryTablesIsRefused() {
    String refusal = "cannot have a schema named 'Temp'";

    assertThatThrownBy(() -> database.sql("CREATE SCHEMA Temp")).hasMessageContaining(refusal);
    assertThatThrownBy(() ->
            database.load(
                TextRows.of("a", List.of("1")), "Temp.t", "{`tableOption`: `autoCreate`}"))
        .hasMessageContaining(refusal);

    assertThat(database.sql("CREATE TABLE #t (a int); INSERT INTO #t VALUES (1); SELECT a FROM #t"))
        .containsExactly("1");
  }

  @Test
  void theEndsOfEveryTypesRangeSurviveLoadsAndReopening() {
    database.sql(
        """
        CREATE TABLE t (a datetime2, b time, c datetimeoffset, d money, e tinyint,
          f uniqueidentifier, g decimal(38,0), h nvarchar(2), i datetime)\
        """);
    List<String> rows =
        List.of(
            "0001-01-01T00:00:00.0000001|00:00:00.0000001|0001-01-01T14:00:00.0000001+14:00|-922337203685477.5808|0"
                + "|00000000-0000-0000-0000-000000000001|-"
                + "9".repeat(38)
                + "||1753-01-01T00:00:00.003",
            "9999-12-31T23:59:59.9999999|23:59:59.9999999|9999-12-31T18:29:59.9999999-05:30|922337203685477.5807|255"
                + "|ffffffff-ffff-ffff-ffff-fffffffffffe|"
                + "9".repeat(38)
                + "|頭é|9999-12-31T23:59:59.997",
            "null|null|null|null|null|null|null|null|null");
    database.load(TextRows.of("a|b|c|d|e|f|g|h|i", rows), "t", "{}");
    database.load(database.table("t"), "twin", "{`tableOption`: `autoCreate`}");
    standIns.close();

    assertThat(lines(database.table("twin"))).isEqualTo(rows);
    assertThat(lines(database.query("SELECT * FROM twin"))).isEqualTo(rows);
    assertThat(database.sql("SELECT MAX(a) FROM twin WHERE a > '9999-12-31 23:59:59.9999998'"))
        .containsExactly("9999-12-31T23:59:59.9999999");
    try (Source source = database.table("t")) {
      assertThat(source.parts().getFirst().columns())
          .map(Column::physicalType)
          .contains("money", "nvarchar(2)");
    }
  }

  @Test
  void fixedLengthsArePaddedAndLongerTextIsRefused() {
    database.sql("CREATE TABLE t (a char(3), b binary(2))");
    database.load(database.query("SELECT N'é' a, 0x01 b"), "t", "{}");

    assertThat(lines(database.table("t"))).containsExactly("é  |AQA=");
    assertThatThrownBy(() -> database.load(TextRows.of("a", "long"), "t", "{}"))
        .hasMessageContaining("3");
  }

  @Test
  void aQueryThatFailsOnItsFirstRowSaysWhy() {
    database.sql("CREATE TABLE t (v varchar(9)) INSERT t VALUES ('forty')");

    assertThatThrownBy(() -> database.sql("SELECT CAST(v AS int) FROM t"))
        .hasMessageContaining("Conversion failed when converting the varchar value 'forty'");
    assertThatThrownBy(() -> lines(database.query("SELECT 1 / (LEN(v) - 5) AS n FROM t")))
        .hasMessageContaining("Divide by zero");
  }

  @Test
  void keysIgnoreCaseInLoadsAndUpserts() {
    database.sql(
        "CREATE TABLE t (code varchar(9) CONSTRAINT PK_t PRIMARY KEY, n int) INSERT t VALUES ('Ab',"
            + " 1)");

    assertThatThrownBy(() -> database.load(TextRows.of("code|n", "x|2", "aB|3"), "t", "{}"))
        .hasMessageContainingAll("table 'dbo.t'", "(code) = (ab)", "PK_t")
        .isInstanceOfSatisfying(
            RejectedRowException.class, rejected -> assertThat(rejected.row()).isEqualTo(2));
    database.load(TextRows.of("code|n", "x|2", "aB|3"), "t", UPSERT);
    assertThat(database.sql("SELECT * FROM t ORDER BY n")).containsExactly("x|2", "Ab|3");
  }

  @Test
  void anIdentityFollowsLoadsAndSurvivesAFailedReload() {
    database.sql("CREATE TABLE t (id int IDENTITY(10, 1) PRIMARY KEY, n int)");
    database.load(TextRows.of("n", "1", "2"), "t", "{}");
    database.load(TextRows.of("id|n", "50|3"), "t", "{}");
    assertThatThrownBy(() -> database.load(TextRows.of("n", "forty"), "t", REPLACE))
        .hasMessageContaining("forty");
    standIns.close();
    database.sql("INSERT t (n) VALUES (4)");
    assertThat(lines(database.table("t"))).containsExactly("10|1", "11|2", "50|3", "51|4");

    database.load(TextRows.of("n", "5"), "t", REPLACE);
    assertThat(lines(database.table("t"))).containsExactly("10|5");
  }

  @Test
  void aProcedureThatWritesCanFeedItsOwnDatabase() {
    database.sql(
        """
        CREATE TABLE t (n int) INSERT t VALUES (1)
        GO
        CREATE PROCEDURE bump AS BEGIN UPDATE t SET n = n + 1 SELECT n * 10 AS n FROM t END\
        """);
    database.load(database.query("EXEC bump"), "t", "{}");

    assertThat(lines(database.table("t"))).containsExactly("2", "20");
  }

  @Test
  void aLoadThatLeavesARowWithoutItsParentChangesNothing() {
    database.sql(
        """
        CREATE TABLE p (code varchar(5) PRIMARY KEY) INSERT p VALUES ('a')
        CREATE TABLE t (n int PRIMARY KEY, code varchar(5) CONSTRAINT FK_t REFERENCES p)\
        """);
    database.load(TextRows.of("n|code", "1|A"), "t", "{}");

    for (String settings : List.of(REPLACE, UPSERT)) {
      assertThatThrownBy(() -> database.load(TextRows.of("n|code", "1|b"), "t", settings))
          .hasMessageContainingAll("FK_t", "'dbo.p' has no row with (code) = (b)");
    }
    assertThat(lines(database.table("t"))).containsExactly("1|A");
  }

  @Test
  void aForeignKeyAddedOverStrayRowsDoesNotStopLoads() {
    database.sql(
        """
        CREATE TABLE p (n int PRIMARY KEY) CREATE TABLE t (n int) INSERT t VALUES (9) INSERT p VALUES (1)
        ALTER TABLE t WITH NOCHECK ADD FOREIGN KEY (n) REFERENCES p\
        """);
    database.load(TextRows.of("n", "1"), "t", "{}");

    assertThat(lines(database.table("t"))).containsExactly("9", "1");
  }

  @Test
  void aLoadIsHeldToTheDeclaredRanges() {
    database.sql("CREATE TABLE t (a datetime, b smalldatetime, c smallmoney, d money)");

    Map.of(
            "a", "1752-12-31T00:00:00",
            "b", "2079-06-07T00:00:00",
            "c", "214748.3648",
            "d", "-922337203685477.5809")
        .forEach((column, value) ->
            assertThatThrownBy(() -> database.load(TextRows.of(column, value), "t", "{}"))
                .hasMessageContaining("is outside what"));
    assertThat(lines(database.table("t"))).isEmpty();
  }

  @Test
  void aLoadFillsComputedColumnsAndTakesOneNullKey() {
    database.sql("CREATE TABLE t (n int UNIQUE, twice AS n * 2, m int)");
    database.load(TextRows.of("n", "4"), "t", "{}");

    assertThat(database.sql("SELECT twice FROM t")).containsExactly("8");
    assertThatThrownBy(() -> database.load(TextRows.of("m", "1", "2"), "t", "{}"))
        .hasMessageContainingAll("uplicate key", "NULL");
  }

  @Test
  void aFailedSeedNamesItsFileAndLine() throws IOException {
    Path seed =
        Files.writeString(
            folder.resolve("Bad.sql"), "CREATE TABLE t (n int)\nGO\nINSERT gone VALUES (1)");
    Path file = folder.resolve("Bad.duckdb");

    assertThatThrownBy(() -> standIns.seeded(file, TSQL, seed).sql("SELECT 1"))
        .hasMessageContainingAll("Bad.sql", "ine 3", "gone");
    assertThat(file).doesNotExist();

    Files.writeString(seed, "BEGIN TRANSACTION CREATE TABLE t (n int)");
    assertThatThrownBy(() -> standIns.seeded(file, TSQL, seed).sql("SELECT 1"))
        .hasMessageContaining("Add COMMIT");
  }

  @Test
  void theExportScenarioSeeds() {
    TestDatabase shop = scenario("export-all-tables", "Database");

    assertThat(lines(shop.table("sales.product")).getFirst())
        .isEqualTo(
            "680|Road frame, 58"
                + " cm|1431.5000|1016.04|true|200|R0lGOA==|6f9619ff-8b86-4011-b42d-00c04fc964ff|2024-02-29T23:59:59.9996");
    assertThat(lines(shop.table("Sales.vProductName"))).hasSize(2);
    assertThat(shop.sql("SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES"))
        .containsExactlyInAnyOrder("ErrorLog", "Product", "Order Line", "vProductName");
  }

  @Test
  void theReloadScenarioCopiesTwiceToTheSameRows() {
    TestDatabase from = scenario("on-premises-reload", "OnPremSql");
    TestDatabase to = scenario("on-premises-reload", "CloudSql");
    for (int run = 0; run < 2; run++) {
      to.load(from.table("DimDate"), "DimDate", "{`preCopyScript`: `TRUNCATE TABLE DimDate`}");
    }

    assertThat(lines(to.table("DimDate"))).isNotEmpty().isEqualTo(lines(from.table("DimDate")));
  }

  @Test
  void theUpsertScenarioNeedsNoKey() {
    TestDatabase staff = scenario("scheduled-upsert", "Database");
    String upsert = "{`writeBehavior`: `upsert`, `upsertSettings`: {`keys`: [`FirstName`]}}";
    staff.load(TextRows.of("FirstName|LastName", "John|Doe"), "emp", upsert);
    staff.load(TextRows.of("FirstName|LastName", "JOHN|Roe", "Jane|Doe"), "emp", upsert);

    assertThat(lines(staff.table("emp"))).containsExactly("John|Roe", "Jane|Doe");
  }

  private TestDatabase scenario(String name, String service) {
    Path seed = Checkout.shared("scenarios/" + name + "/local/" + service + ".sql");
    return standIns.seeded(folder.resolve(service + ".duckdb"), TSQL, seed);
  }
}
