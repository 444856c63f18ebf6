package dev.millrace.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.database.TestDatabase;
import dev.millrace.connectors.database.TextRows;
import dev.millrace.connectors.file.Fixtures;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.RejectedRowException;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlLoadTest extends MySqlFixture {
  private static final TextRows GOOD = TextRows.of("name", "fig", "plum");
  private static final TextRows TOO_LONG = TextRows.of("name", "fig", "x".repeat(99));

  @BeforeEach
  void createTable() {
    database.sql(
        "CREATE TABLE fruit (id int AUTO_INCREMENT PRIMARY KEY, name varchar(9), size int AS"
            + " (length(name)), kind char(1) DEFAULT 'k'); INSERT INTO fruit (name) VALUES"
            + " ('pear')");
  }

  private void assertUntouched() {
    assertThat(rows("fruit")).containsExactly("1|pear|4|k");
  }

  private List<String> tables() {
    return database.sql("SHOW TABLES").stream()
        .filter(name -> !name.equals("millrace_loads"))
        .toList();
  }

  @Test
  void truncateRestartsTheIdentity() {
    database.sql("INSERT INTO fruit (id) VALUES (70)");

    database.load(GOOD, "fruit", script("-- first\\ntruncate fruit;"));
    database.sql("INSERT INTO fruit (name) VALUES ('date')");

    assertThat(rows("fruit")).containsExactly("1|fig|3|k", "2|plum|4|k", "3|date|4|k");
  }

  @Test
  void smallSplitsShareAStatementAndKeepTheirPlaceAmongLargeOnes() {
    database.sql("CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v text)");
    List<List<String>> rows =
        IntStream.rangeClosed(1, 1000)
            .mapToObj(n -> List.of(n + " ".repeat(n / 100 == 5 ? 50_000 : 1) + "."))
            .toList();
    long before = loadStatements();
    try (Sink sink = database.sink("t", script("truncate t"), GOOD)) {
      Fixtures.fill(
          sink.open(GOOD.parts().getFirst(), List.of(Column.of("v", DataType.STRING))), rows, 50);
      sink.prepareCommit();
      sink.commit();
    }
    assertThat(database.sql("SELECT count(*) FROM t WHERE v LIKE concat(id, ' %')"))
        .containsExactly("1000");
    assertThat(loadStatements() - before).isEqualTo(4);
  }

  private long loadStatements() {
    return Long.parseLong(
        database.sql("SHOW GLOBAL STATUS LIKE 'Com_load'").getFirst().replaceAll("\\D", ""));
  }

  @Test
  void anIdentityKeepsTheSourcesValuesEvenZero() {
    database.load(TextRows.of("id", "0", "9"), "fruit", "{}");

    assertThat(database.sql("SELECT id FROM fruit")).containsExactly("0", "1", "9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          int UNIQUE                                       | 1      | Duplicate entry '1'
          int CHECK (v > 0)                                | 0      | constraint
          varchar(9) charset latin1                        | Ж      | Incorrect string value
          int, FOREIGN KEY (v) REFERENCES numbers (n)      | 999999 | foreign key
          """)
  void whatLoadDataOnlyWarnsOfFailsWithItsRow(String type, String bad, String cause) {
    List<String> rows =
        new ArrayList<>(IntStream.rangeClosed(1, 3000).mapToObj(Integer::toString).toList());
    database.sql("CREATE TABLE numbers (n int PRIMARY KEY); CREATE TABLE t (v " + type + ")");
    database.load(TextRows.of("n", rows), "numbers", "{}");
    rows.set(2221, bad);

    assertThatExceptionOfType(RejectedRowException.class)
        .isThrownBy(() -> database.load(TextRows.of("v", rows), "t", "{}"))
        .satisfies(rejected -> assertThat(rejected.row()).isEqualTo(2222))
        .withMessageContaining(cause);
    assertThat(rows("t")).isEmpty();
  }

  @Test
  void aRequiredColumnThatIsLeftOutGetsNoInventedValue() {
    database.sql("CREATE TABLE t (name text, amount int NOT NULL)");

    assertThatThrownBy(() -> database.load(GOOD, "t", "{}")).hasMessageContaining("'amount'");
    assertThat(rows("t")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE TABLE fruit; COMMIT",
        "START TRANSACTION; DELETE FROM fruit; COMMIT",
        "CREATE TABLE IF NOT EXISTS fruit (id int); TRUNCATE fruit",
        "DROP TABLE IF EXISTS nuts, fruit; CREATE TABLE fruit (name varchar(9))",
        "CALL clear()"
      })
  void aScriptTakesEffectOnlyWithItsLoad(String sql) {
    database.sql("CREATE PROCEDURE clear() BEGIN DELETE FROM fruit; END");

    assertThatThrownBy(() -> database.load(TOO_LONG, "fruit", script(sql)))
        .isInstanceOf(BadRowException.class);
    assertUntouched();

    database.load(GOOD, "fruit", script(sql));
    assertThat(database.sql("SELECT name FROM fruit")).containsExactly("fig", "plum");
    assertThat(tables()).containsExactly("fruit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CALL wipe()",
        "DELETE FROM fruit; ALTER TABLE fruit ADD x int",
        "ALTER TABLE fruit DROP kind",
        "CREATE OR REPLACE VIEW v AS SELECT 1",
        "DELETE FROM fruit; ROLLBACK",
        "/*! TRUNCATE fruit */"
      })
  void aScriptThatWouldCommitIsRefused(String sql) {
    database.sql("CREATE PROCEDURE wipe() TRUNCATE fruit");

    assertThatThrownBy(() -> database.load(GOOD, "fruit", script(sql)))
        .hasMessageContaining("would end the load's transaction");
    assertUntouched();
  }

  @Test
  void anUpsertRunsAfterAProcedure() {
    database.sql("CREATE PROCEDURE nothing() DO 1");

    database.load(
        TextRows.of("id|name", "1|fig"),
        "fruit",
        "{`preCopyScript`: `CALL nothing()`, `writeBehavior`: `upsert`}");

    assertThat(rows("fruit")).containsExactly("1|fig|3|k");
  }

  @Test
  void anUpsertThatFailsLateLeavesNothing() {
    Source source = TextRows.of("id|name", "1|fig", "2|plum");
    try (Sink sink = database.sink("fruit", "{`writeBehavior`: `upsert`}", source)) {
      TestDatabase.fill(sink, source);
    }

    assertUntouched();
  }

  @Test
  void truncateNeverCascadesNorFiresATrigger() {
    database.sql(
        "CREATE TABLE pip (id int, FOREIGN KEY (id) REFERENCES fruit (id) ON DELETE CASCADE);"
            + " CREATE TRIGGER gone AFTER DELETE ON pip FOR EACH ROW SET @x = 1");

    assertThatThrownBy(() -> database.load(GOOD, "fruit", script("TRUNCATE fruit")))
        .hasMessageContaining("table 'pip' has a foreign key");
    assertThatThrownBy(() -> database.load(GOOD, "fruit", script("TRUNCATE pip")))
        .hasMessageContaining("trigger 'gone'");
  }

  @Test
  void aFailedLoadTakesAwayTheTableItCreatedAndUndoesItsScript() {
    try (Sink sink = database.sink("nuts", script("DELETE FROM fruit"), GOOD)) {
      TestDatabase.fill(sink, GOOD);
    }

    assertUntouched();
    assertThat(tables()).containsExactly("fruit");
  }

  @Test
  void aTableWithoutTransactionsIsRefusedBeforeItsScriptRuns() {
    database.sql("CREATE TABLE old (name text) ENGINE = MyISAM; INSERT INTO old VALUES ('kept')");

    assertThatThrownBy(() -> database.load(GOOD, "old", script("DELETE FROM old")))
        .hasMessageContaining("MyISAM");
    assertThat(rows("old")).containsExactly("kept");
  }

  @Test
  void aServerThatForbidsLocalDataIsLoadedWithInserts() {
    database.sql("CREATE TABLE t (id int PRIMARY KEY, note text, data blob, flag bit)");
    List<String> rows =
        new ArrayList<>(
            IntStream.range(0, 20_000).mapToObj(i -> i + "|a'); \\N\t\n\0?|AFwn|true").toList());
    database.sql("SET GLOBAL local_infile = 0");
    try {
      rows.add("7|null|null|null");
      assertThatExceptionOfType(RejectedRowException.class)
          .isThrownBy(() -> database.load(TextRows.of("id|note|data|flag", rows), "t", "{}"))
          .satisfies(rejected -> assertThat(rejected.row()).isEqualTo(20_001));

      rows.set(20_000, "20000|null|null|null");
      database.load(TextRows.of("id|note|data|flag", rows), "t", "{}");
    } finally {
      database.sql("SET GLOBAL local_infile = 1");
    }

    assertThat(rows("t")).isEqualTo(rows);
  }

  @Test
  void noSqlOfAUsersReadsALocalFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("names"), "fig\n");
    String sql = "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE fruit (name)";

    assertThatThrownBy(() -> database.sql(sql)).isInstanceOf(MillraceException.class);
    assertThatThrownBy(() -> database.load(GOOD, "fruit", script(sql)))
        .hasMessageContaining("a file of this machine");
    assertUntouched();
  }
}
