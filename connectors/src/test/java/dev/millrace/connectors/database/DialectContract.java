package dev.millrace.connectors.database;

import static dev.millrace.connectors.database.TestDatabase.lines;
import static dev.millrace.connectors.database.TestDatabase.settings;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.RejectedRowException;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What holds for every database. Each dialect inherits this, and runs it on the real system. */
@Timeout(120)
public abstract class DialectContract {
  private static final String UPSERT = "{`writeBehavior`: `upsert`}";
  private static final String UPSERT_ON_ID =
      "{`writeBehavior`: `Upsert`, `upsertSettings`: {`keys`: [`ID`]}}";
  private static final String AUTO_CREATE = "{`tableOption`: `autoCreate`}";
  private static final String REPLACE = "{`preCopyScript`: `TRUNCATE TABLE fruit`}";

  protected TestDatabase database;

  protected abstract Dialect dialect();

  /** An empty database, declared as one whose SQL is sent untouched. */
  protected abstract LinkedService newDatabase() throws Exception;

  /** A query that runs for minutes before its first row. */
  protected abstract String endlessQuery();

  /** The database's own spelling of one of the few statements here that are not common to all. */
  protected String spell(String sql) {
    return sql;
  }

  /** The most unusual value that a double holds there. */
  protected String oddestDouble() {
    return "NaN";
  }

  /** A row of text as it is read back from a database that lacks some types or values. */
  protected String asStored(String row) {
    return row;
  }

  protected boolean mayCreateSchemas() {
    return true;
  }

  /** Whether the partitions of a query get connections of their own. */
  protected boolean dividesQueries() {
    return true;
  }

  @BeforeEach
  final void connect() throws Exception {
    database = new TestDatabase(new DatabaseConnector(List.of(dialect())), newDatabase());
    database.sql(spell("CREATE TABLE fruit (id integer PRIMARY KEY, name varchar(20))"));
    database.sql("INSERT INTO fruit VALUES (1, 'apple'), (2, 'pear')");
  }

  @AfterEach
  final void disconnect() {
    if (database != null) {
      database.connector().close();
    }
  }

  protected final List<String> fruit() {
    return database.sql("SELECT id, name FROM fruit ORDER BY id");
  }

  protected final void assertUntouched() {
    assertThat(fruit()).containsExactly("1|apple", "2|pear");
  }

  @Test
  final void extremeValuesAndNullsSurviveALoadAndAnAutoCreatedCopy() {
    database.sql(
        spell(
            "CREATE TABLE kinds (i bigint, d decimal(30,12), f double precision, t varchar(10), b"
                + " boolean, day date, stamp timestamp)"));
    List<String> rows =
        List.of(
            "-9223372036854775808|0.000000000123|0.1|é😀\t\"\n"
                + "|true|0001-01-01|2025-06-30T23:59:59.9996",
            "9223372036854775807|-999999999999999999.999999999999|"
                + oddestDouble()
                + "||false|9999-12-31|1969-12-31T23:59:59.000001",
            "null|null|null|null|null|null|null");
    database.load(TextRows.of("i|d|f|t|b|day|stamp", rows), "kinds", "{}");
    database.load(database.table("kinds"), "twin", AUTO_CREATE);
    List<String> stored = rows.stream().map(this::asStored).toList();

    assertThat(lines(database.table("twin"))).isEqualTo(stored);
    assertThat(lines(database.query("SELECT * FROM twin"))).isEqualTo(stored);
    assertThat(database.sql("SELECT * FROM twin")).isEqualTo(stored);
    try (Source twin = database.table("twin")) {
      assertThat(twin.parts().getFirst().columns().get(1).type())
          .isEqualTo(DataType.decimal(30, 12));
    }
  }

  @Test
  final void anEmptyResultKeepsItsColumns() {
    Source source = database.query("SELECT name, id FROM fruit WHERE id < 0; -- none");
    assertThat(source.parts().getFirst().columns())
        .extracting(column -> column.name().toLowerCase(Locale.ROOT))
        .containsExactly("name", "id");
    assertThat(lines(source)).isEmpty();
  }

  @Test
  final void namesIgnoreCaseAndMayHoldAnything() {
    assumeTrue(mayCreateSchemas());
    database.load(
        TextRows.of("select|a \"b\" [c];?", "1|2"), "[My Schema].[order.]]s]", AUTO_CREATE);
    database.load(TextRows.of("A \"B\" [C];?|SELECT", "4|3"), "\"my schema\".\"ORDER.]S\"", "{}");

    assertThat(lines(database.table("[MY SCHEMA].[Order.]]s]"))).containsExactly("1|2", "3|4");
    assertThat(lines(database.table("dbo.FRUIT"))).hasSize(2);
  }

  @Test
  final void aWrongNameGetsASuggestion() {
    assertThatThrownBy(() -> database.table("friut"))
        .hasMessageContaining("no table 'friut'")
        .message()
        .containsIgnoringCase("fruit'?");
    assertThatThrownBy(() -> database.load(TextRows.of("id|nmae", "3|fig"), "fruit", "{}"))
        .message()
        .containsIgnoringCase("Did you mean 'name'?");
  }

  @Test
  final void twoSourceColumnsNeverShareOneOfTheTables() {
    assertThatThrownBy(() -> database.load(TextRows.of("id|Name|name", "3|a|b"), "fruit", REPLACE))
        .hasMessageContaining("'Name' and 'name'");
    assertUntouched();
  }

  @Test
  final void aLoadReplacesTheRowsOnlyWhenItCommits() {
    Source source = TextRows.of("id|name", "3|fig");
    try (Sink sink = database.sink("fruit", "{`preCopyScript`: `DELETE FROM fruit`}", source)) {
      TestDatabase.fill(sink, source);
      sink.prepareCommit();
      assertUntouched();
      sink.commit();
    }
    assertThat(fruit()).containsExactly("3|fig");
  }

  @Test
  final void aDuplicateKeyNamesItsRowAndUndoesTheScript() {
    assertThatExceptionOfType(RejectedRowException.class)
        .isThrownBy(() ->
            database.load(TextRows.of("id|name", "7|fig", "8|plum", "7|lime"), "fruit", REPLACE))
        .satisfies(rejected -> assertThat(rejected.row()).isEqualTo(3));
    assertUntouched();
  }

  @Test
  final void aLoadAbandonedHalfWayLeavesNothingAndBlocksNobody() {
    List<String> rows =
        IntStream.range(0, 20_000).mapToObj(i -> i < 19_999 ? i + "|fig" : "forty|fig").toList();
    assertThatThrownBy(() -> database.load(TextRows.of("id|name", rows), "fruit", REPLACE))
        .isInstanceOf(BadRowException.class);
    assertUntouched();
  }

  @Test
  final void theScriptRunsEvenWithNothingToLoad() {
    try (Sink sink = database.sink("fruit", REPLACE, TextRows.of("id"))) {
      sink.prepareCommit();
      sink.commit();
    }
    assertThat(fruit()).isEmpty();
  }

  @Test
  final void aTableCanBeReloadedFromItself() {
    database.load(database.table("fruit"), "fruit", REPLACE);
    assertUntouched();
    database.load(database.query("SELECT id + 10 AS id, name FROM fruit"), "fruit", REPLACE);
    assertThat(fruit()).containsExactly("11|apple", "12|pear");
  }

  @Test
  final void columnsLeftOutGetTheirDefaults() {
    database.sql("CREATE TABLE stock (id integer, amount integer DEFAULT 5 NOT NULL)");
    database.load(TextRows.of("id", "1"), "stock", "{}");
    assertThat(lines(database.table("stock"))).containsExactly("1|5");
  }

  @Test
  final void anUpsertUsesThePrimaryKeyAndTheLastOfRepeatedRows() {
    ObjectNode report =
        database.load(
            TextRows.of("id|name", "2|quince", "3|fig", "2|plum", "3|lime", "3|date"),
            "fruit",
            UPSERT);

    assertThat(fruit()).containsExactly("1|apple", "2|plum", "3|date");
    assertThat(List.of("rowsInserted", "rowsUpdated", "rowsWithRepeatedKey"))
        .map(name -> report.path(name).asInt())
        .containsExactly(1, 1, 3);
  }

  @Test
  final void anUpsertRefusesANullKeyAndMissingKeys() {
    database.sql("CREATE TABLE loose (id integer, name varchar(20))");

    assertThatExceptionOfType(BadRowException.class)
        .isThrownBy(() ->
            database.load(TextRows.of("id|name", "1|fig", "null|plum"), "loose", UPSERT_ON_ID))
        .satisfies(bad -> assertThat(bad.row()).isEqualTo(1))
        .withMessageContaining("key cannot be NULL");
    assertThatThrownBy(() -> database.load(TextRows.of("id|name"), "loose", UPSERT))
        .hasMessageContaining("has no primary key");
    assertThatThrownBy(() -> database.load(TextRows.of("name"), "loose", UPSERT_ON_ID))
        .hasMessageContaining("not among the copied columns");
  }

  @Test
  final void concurrentUpsertsIntoATableWithNoKeyDoubleNothing() throws Exception {
    database.sql("CREATE TABLE loose (id integer, name varchar(20))");
    List<String> rows = IntStream.range(0, 500).mapToObj(i -> i + "|fig").toList();

    Parallel.run(6, unused -> database.load(TextRows.of("id|name", rows), "loose", UPSERT_ON_ID));

    assertThat(database.sql("SELECT count(*) FROM loose")).containsExactly("500");
  }

  @Test
  final void fiftyParallelCopiesCreateOneTableAndAllArrive() throws Exception {
    assumeTrue(mayCreateSchemas());
    Parallel.run(50, unused -> database.load(database.table("fruit"), "store.basket", AUTO_CREATE));
    assertThat(database.sql("SELECT count(*) FROM store.basket")).containsExactly("100");
  }

  @Test
  final void aCommitRecordTellsWhetherTheLoadWentIn() {
    for (boolean commits : List.of(false, true)) {
      Source source = TextRows.of("id|name", "3|fig");
      JsonNode record;
      try (Sink sink = database.sink("fruit", "{}", source)) {
        TestDatabase.fill(sink, source);
        record = Json.parse(Json.write(sink.prepareCommit()));
        if (commits) {
          sink.commit();
        }
      }
      assertThat(database.connector().settle(database.dataset("fruit"), record)).isEqualTo(commits);
      assertThat(fruit()).hasSize(commits ? 3 : 2);
    }
  }

  @Test
  final void partitionsAddUpToTheRowsThatAdfWouldRead() {
    database.sql(spell("CREATE TABLE spread (k bigint)"));
    database.sql("INSERT INTO spread VALUES (1), (50), (1000000000000), (NULL)");
    String range =
        "`partitionOption`: `DynamicRange`, `partitionSettings`: {`partitionColumnName`: `k`,"
            + " `partitionLowerBound`: 20, `partitionUpperBound`: `80`}}";
    Function<String, List<String>> read =
        json -> lines(database.source("spread", settings(json + range), 3, new Cancellation()));

    assertThat(read.apply("{")).hasSize(4);
    assertThat(
            read.apply(
                "{`query`: `SELECT * FROM spread WHERE ?AdfDynamicRangePartitionCondition`, "))
        .hasSize(4);
    assertThat(read.apply("{`type`: `OracleSource`, ")).containsExactly("50");
    assertThat(
            read.apply(
                "{`oracleReaderQuery`: `SELECT * FROM spread WHERE ?AdfRangePartitionColumnName"
                    + " BETWEEN ?AdfRangePartitionLowbound AND ?AdfRangePartitionUpbound`, "))
        .containsExactly("50");
  }

  private Source partitioned(String query, String partitionSettings) {
    String json =
        "{`query`: `%s`, `partitionOption`: `DynamicRange`, `partitionSettings`: {%s}}"
            .formatted(query, partitionSettings);
    return database.source("keyed", settings(json), 4, new Cancellation());
  }

  /** The ids that each split has. */
  private static List<List<String>> bySplit(Source source) {
    try (source) {
      Part part = source.parts().getFirst();
      List<List<String>> ids = new ArrayList<>();
      part.splits().forEachRemaining(split -> ids.add(lines(part, split)));
      return ids;
    }
  }

  private void createKeyed() {
    database.sql(
        spell(
            "CREATE TABLE keyed (id integer PRIMARY KEY, k bigint, d decimal(9,2), day date, stamp"
                + " timestamp, t varchar(9))"));
    database.sql("INSERT INTO keyed (id) VALUES (0)");
    database.sql(
        IntStream.rangeClosed(1, 20)
            .mapToObj(id ->
                "(%d, %d, %1$d.5, '2024-01-%1$02d', '2024-01-01 10:%1$02d:00.25', 'a%1$d')"
                    .formatted(id, id == 20 ? 1_000_000_000_000L : 5L * id))
            .collect(joining(", ", "INSERT INTO keyed VALUES ", "")));
  }

  @Test
  final void theRangesOfAQueryRunApartAndGiveEachRowOnce() {
    createKeyed();
    String query = "SELECT id FROM keyed WHERE ?DfDynamicRangePartitionCondition AND id <> 7";
    List<String> all = database.sql("SELECT id FROM keyed WHERE id <> 7");

    for (String column : List.of("k", "d", "day", "stamp", "")) {
      List<List<String>> splits =
          bySplit(partitioned(query, "`partitionColumnName`: `" + column + "`"));

      assertThat(splits.stream().flatMap(List::stream))
          .as(column)
          .containsExactlyInAnyOrderElementsOf(all);
      if (dividesQueries()) {
        assertThat(splits)
            .as(column)
            .hasSize(4)
            .allMatch(ids -> ids.size() >= 3 && ids.size() <= 7);
      }
    }
  }

  @Test
  final void boundsSetStridesAndFilterOnlyWhereTheQueryUsesThem() {
    createKeyed();
    String bounds =
        "`partitionColumnName`: `d`, `partitionLowerBound`: 4, `partitionUpperBound`: 12";

    List<List<String>> all =
        bySplit(
            partitioned("SELECT id FROM keyed WHERE ?AdfDynamicRangePartitionCondition", bounds));
    List<List<String>> within =
        bySplit(
            partitioned(
                "SELECT id FROM (SELECT * FROM keyed WHERE ?AdfRangePartitionColumnName <="
                    + " ?AdfRangePartitionUpbound AND ?AdfRangePartitionColumnName >="
                    + " ?AdfRangePartitionLowbound) part WHERE id <> 7",
                bounds));

    assertThat(all.stream().map(List::size))
        .isEqualTo(dividesQueries() ? List.of(6, 2, 2, 11) : List.of(21));
    assertThat(within).hasSameSizeAs(all);
    assertThat(within.stream().flatMap(List::stream))
        .containsExactlyInAnyOrder("4", "5", "6", "8", "9", "10", "11");
  }

  @Test
  final void aQueryWhoseRangesWouldNotAddUpIsOneStatement() {
    createKeyed();
    String where = " FROM keyed WHERE ?AdfDynamicRangePartitionCondition";

    assertThat(bySplit(partitioned("SELECT COUNT(*) AS n" + where, "")))
        .containsExactly(List.of("21"));
    for (String column :
        List.of("`t`", "`t`, `partitionLowerBound`: 1, `partitionUpperBound`: 9", "`missing`")) {
      assertThat(bySplit(partitioned("SELECT id" + where, "`partitionColumnName`: " + column)))
          .singleElement()
          .matches(ids -> ids.size() == 21);
    }
  }

  @Test
  final void aRangeThatFailsFailsTheRead() {
    createKeyed();
    String query = "SELECT absent FROM keyed WHERE ?AdfDynamicRangePartitionCondition";

    assertThatThrownBy(() -> bySplit(partitioned(query, "")))
        .isInstanceOf(MillraceException.class)
        .message()
        .containsIgnoringCase("absent");
    assertUntouched();
  }

  @Test
  final void aQueryThatOutlastsItsTimeoutIsStopped() {
    Settings source =
        new Settings(
            Json.object().put("query", endlessQuery()).put("queryTimeout", "00:00:00.3"), "source");
    assertThatThrownBy(() -> lines(database.source("", source, 1, new Cancellation())))
        .hasMessageContaining("'queryTimeout'");
    assertUntouched();
  }

  @Test
  final void cancellingStopsAScript() {
    Cancellation cancellation = new Cancellation();
    try (SqlConnector.Session session =
        database.connector().session(database.service(), cancellation)) {
      CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
      assertThatThrownBy(() ->
              session.execute(
                  endlessQuery(), List.of(), Duration.ZERO, new TestDatabase.Recorder()))
          .hasMessageContaining("cancelled");
    }
    assertUntouched();
  }

  @Test
  final void aSessionLeavesNothingForTheNext() {
    database.sql(spell("CREATE TEMPORARY TABLE scratch (id integer)"));
    database.sql(spell("BEGIN; DELETE FROM fruit"));

    assertUntouched();
    assertThatThrownBy(() -> database.sql(spell("SELECT * FROM scratch")))
        .isInstanceOf(MillraceException.class)
        .message()
        .containsIgnoringCase("scratch");
  }

  @Test
  final void metadataDescribesATableOrSaysThatThereIsNone() {
    BiFunction<String, List<String>, ObjectNode> metadata =
        (table, fields) ->
            database
                .connector()
                .metadata(database.dataset(table), fields, settings("{}"), new Cancellation());
    List<String> all = List.of("exists", "structure", "columnCount");

    assertThat(Json.write(metadata.apply("fruit", all)))
        .isEqualToIgnoringCase(
            asStored(
                Json.write(
                    settings(
                            "{`exists`: true, `structure`: [{`name`: `id`, `type`: `Int32`},"
                                + " {`name`: `name`, `type`: `String`}], `columnCount`: 2}")
                        .json())));
    assertThat(metadata.apply("nuts", all)).isEqualTo(settings("{`exists`: false}").json());
    assertThatThrownBy(() -> metadata.apply("nuts", List.of("structure")))
        .hasMessageContaining("no table 'nuts'");
    assertThatThrownBy(() -> metadata.apply("fruit", List.of("size")))
        .hasMessageContaining("no field 'size'");
  }

  @Test
  final void aPrimaryKeyKeepsTheOrderOfItsColumns() {
    database.sql("CREATE TABLE pairs (a integer NOT NULL, b integer NOT NULL, PRIMARY KEY (b, a))");

    assertThat(
            database
                .connector()
                .describe(database.dataset("pairs"), new Cancellation())
                .orElseThrow()
                .primaryKey())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .containsExactly("b", "a");
  }
}
