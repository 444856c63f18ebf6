package dev.millrace.connectors.postgres;

import static dev.millrace.connectors.database.TestDatabase.lines;
import static dev.millrace.connectors.database.TestDatabase.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.database.Parallel;
import dev.millrace.connectors.database.TestDatabase;
import dev.millrace.connectors.database.TextRows;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresReadTest extends PostgresFixture {
  private static final int ROWS = 3000;
  private static final List<String> IDS =
      IntStream.rangeClosed(1, ROWS).mapToObj(Integer::toString).toList();

  /** One row to a block makes for many blocks and few bytes to read. */
  private void createLargeTable() {
    database.sql("CREATE TABLE big (id integer, pad text) WITH (fillfactor = 10)");
    database.sql(
        "INSERT INTO big SELECT i, repeat('x', 500) FROM generate_series(1, "
            + ROWS
            + ") i; ALTER TABLE big DROP pad");
  }

  /**
   * As a copy does: splits are taken in order, and each reader stays open until those before it
   * end.
   */
  private static List<String> readInParallel(Source source) throws Exception {
    try (source) {
      Part part = source.parts().getFirst();
      List<Split> splits = new ArrayList<>();
      part.splits().forEachRemaining(splits::add);
      assertThat(splits).hasSizeGreaterThan(3);
      List<CompletableFuture<List<String>>> results =
          splits.stream().map(split -> new CompletableFuture<List<String>>()).toList();
      Parallel.run(
          splits.size(),
          i -> {
            try (SplitReader reader = part.open(splits.get(i))) {
              List<String> lines = lines(part.columns(), reader);
              results.subList(0, i).forEach(CompletableFuture::join);
              results.get(i).complete(lines);
            }
          });
      return results.stream().flatMap(result -> result.join().stream()).toList();
    }
  }

  @Test
  void parallelReadersSeeOneMomentInOrder() throws Exception {
    createLargeTable();
    Source source = database.source("big", settings("{}"), 4, new Cancellation());
    database.sql("UPDATE big SET id = -id; INSERT INTO big VALUES (0)");

    assertThat(readInParallel(source)).isEqualTo(IDS);
  }

  @Test
  void readersShareOneConnectionWhenTheServerAllowsNoMore() throws Exception {
    createLargeTable();
    database.sql("GRANT SELECT ON big TO PUBLIC");

    assertThat(
            readInParallel(
                asNewRole("CONNECTION LIMIT 1")
                    .source("big", settings("{}"), 4, new Cancellation())))
        .isEqualTo(IDS);
  }

  @Test
  void aLargeTableCanBeReloadedFromItself() {
    createLargeTable();
    database.load(
        database.source(
            "big", settings("{`isolationLevel`: `Serializable`}"), 4, new Cancellation()),
        "big",
        "{`preCopyScript`: `TRUNCATE big`}");

    assertThat(lines(database.table("big"))).isEqualTo(IDS);
  }

  @Test
  void viewsPartitionsAndChildTablesGiveAllTheirRows() {
    createLargeTable();
    database.sql(
        """
        CREATE TABLE child () INHERITS (big); INSERT INTO child VALUES (0);
        CREATE VIEW seen AS TABLE big; CREATE MATERIALIZED VIEW kept AS TABLE big;
        CREATE TABLE parted (id integer) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10);
        CREATE TABLE rest PARTITION OF parted DEFAULT; INSERT INTO parted TABLE big;
        CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE FOREIGN TABLE abroad (id integer) SERVER files OPTIONS (program 'seq 0 3000')
        """);

    for (String name : List.of("big", "seen", "kept", "parted", "abroad")) {
      assertThat(lines(database.source(name, settings("{}"), 4, new Cancellation())))
          .hasSize(ROWS + 1)
          .doesNotHaveDuplicates();
    }
    String named =
        "`partitionOption`: `PhysicalPartitionsOfTable`, `partitionSettings`: {`partitionNames`:"
            + " [`low`, `child`]}}";
    for (String start : List.of("{", "{`query`: `SELECT * FROM ?AdfTabularPartitionName;`, ")) {
      assertThat(lines(database.source("parted", settings(start + named), 4, new Cancellation())))
          .hasSize(11);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReadThatWaitsForAReloadSeesTheNewRows(boolean isQuery) throws Exception {
    database.sql("CREATE TABLE t AS SELECT 1 AS id");
    Source rows = TextRows.of("id", "2");
    try (Sink sink = database.sink("t", "{`preCopyScript`: `TRUNCATE t`}", rows)) {
      TestDatabase.fill(sink, rows);
      var read =
          CompletableFuture.supplyAsync(
              () -> lines(isQuery ? database.query("TABLE t") : database.table("t")));
      awaitRow("SELECT 1 FROM pg_locks WHERE NOT granted");
      sink.commit();
      assertThat(read.get()).containsExactly("2");
    }
  }

  private static Settings inRanges(String query) {
    return settings(
        "{`query`: `%s`, `partitionOption`: `DynamicRange`, `partitionSettings`: {`partitionColumnName`: `k`}}"
            .formatted(query));
  }

  @ParameterizedTest
  @ValueSource(strings = {"AzurePostgreSql", "AzureSqlDatabase"})
  void theRangesOfAQuerySeeOneMoment(String declaredType) {
    database.sql(
        "CREATE TABLE t AS SELECT id, '2024-03-31Z'::timestamptz + id * interval '1 hour' AS k FROM"
            + " generate_series(1, 100) id");
    Settings query = inRanges("SELECT id FROM t WHERE ?AdfDynamicRangePartitionCondition");
    List<List<String>> ranges = new ArrayList<>();

    try (Source source =
        database.declaredAs(declaredType).source("", query, 4, new Cancellation())) {
      Part part = source.parts().getFirst();
      part.splits()
          .forEachRemaining(split -> {
            database.sql("UPDATE t SET k = k + interval '1 day'; INSERT INTO t VALUES (0, NULL)");
            ranges.add(lines(part, split));
          });
    }

    assertThat(ranges).hasSize(4);
    assertThat(ranges.stream().flatMap(List::stream))
        .hasSize(100)
        .doesNotHaveDuplicates()
        .doesNotContain("0");
  }

  /** About 12 MB in each of two ranges, of a key that is skewed. */
  private Source twoLongRanges() {
    database.sql(
        "CREATE TABLE t AS SELECT id, id::bigint * id AS k FROM generate_series(1, 24000) id");
    Settings query =
        inRanges("SELECT id, repeat('x', 1000) FROM t WHERE ?AdfDynamicRangePartitionCondition");
    return database.source("", query, 2, new Cancellation());
  }

  private static List<Integer> ids(Part part, Split split) {
    return lines(part, split).stream()
        .map(line -> Integer.valueOf(line.substring(0, line.indexOf('|'))))
        .toList();
  }

  @Test
  void longRangesFollowOneAnotherByDefault() {
    List<Integer> ids = new ArrayList<>();
    try (Source source = twoLongRanges()) {
      Part part = source.parts().getFirst();
      part.splits().forEachRemaining(split -> ids.addAll(ids(part, split)));
    }

    assertThat(ids).hasSize(24_000).isSorted();
  }

  @Test
  void longRangesTakeTurnsAndHaveAboutAsManyRows() {
    List<List<Integer>> splits = new ArrayList<>();
    try (Source source = twoLongRanges()) {
      source.allowInterleaving();
      Part part = source.parts().getFirst();
      part.splits().forEachRemaining(split -> splits.add(ids(part, split)));
    }

    assertThat(splits.stream().flatMap(List::stream)).hasSize(24_000).doesNotHaveDuplicates();
    assertThat(splits.get(1).getFirst()).isBetween(10_000, 14_000);
    assertThat(splits.get(2).getFirst()).isEqualTo(splits.getFirst().getLast() + 1);
  }

  @Test
  void theSplitsOfRangesMayBeListedFirstAndReadAtOnce() throws Exception {
    try (Source source = twoLongRanges()) {
      source.allowInterleaving();
      Part part = source.parts().getFirst();
      List<Split> splits = new ArrayList<>();
      part.splits().forEachRemaining(splits::add);
      Queue<Integer> ids = new ConcurrentLinkedQueue<>();

      Parallel.run(splits.size(), i -> ids.addAll(ids(part, splits.get(i))));

      assertThat(ids).hasSize(24_000).doesNotHaveDuplicates();
    }
  }

  @Test
  void rangesThatAreLeftBetweenSplitsStopOnTheServer() throws Exception {
    try (Source source = twoLongRanges()) {
      source.allowInterleaving();
      Part part = source.parts().getFirst();
      Iterator<Split> splits = part.splits();
      assertThat(ids(part, splits.next())).isNotEmpty();
      assertThat(ids(part, splits.next())).isNotEmpty();
    }

    database.sql("SET lock_timeout = '60s'; DROP TABLE t");
  }

  @Test
  void namedPartitionsAreSharedOutAmongTheConnections() {
    database.sql(
        "CREATE TABLE a AS SELECT 1 id; CREATE TABLE b AS SELECT 2 id; CREATE TABLE c AS SELECT 3"
            + " id; CREATE TABLE wide AS SELECT 4.5 id");
    String json =
        "{`query`: `SELECT * FROM ?AdfTabularPartitionName`, `partitionOption`:"
            + " `PhysicalPartitionsOfTable`, `partitionSettings`: {`partitionNames`: [`a`, `b`,"
            + " `a`, `%s`]}}";

    Source source = database.source("", settings(json.formatted("c")), 2, new Cancellation());

    try (source) {
      Part part = source.parts().getFirst();
      List<List<String>> shares = new ArrayList<>();
      part.splits().forEachRemaining(split -> shares.add(lines(part, split)));
      assertThat(shares).containsExactly(List.of("1"), List.of("2", "3"));
    }
    assertThatThrownBy(
            () -> database.source("", settings(json.formatted("wide")), 2, new Cancellation()))
        .hasMessageContaining("the same columns and types");
  }

  @Test
  void aTableCanBeReloadedFromItsOwnRanges() {
    database.sql("CREATE TABLE t AS SELECT generate_series(1, 100) k");
    Settings query = inRanges("SELECT k + 1 AS k FROM t WHERE ?AdfDynamicRangePartitionCondition");

    database.load(
        database.source("", query, 4, new Cancellation()), "t", "{`preCopyScript`: `TRUNCATE t`}");

    assertThat(database.sql("SELECT count(*), min(k), max(k) FROM t")).containsExactly("100|2|101");
  }

  @Test
  void aQueryMayWriteAndRunsOnce() {
    database.sql(
        "CREATE TABLE log (id serial); CREATE FUNCTION note() RETURNS integer LANGUAGE sql AS"
            + " 'INSERT INTO log DEFAULT VALUES RETURNING id'");

    assertThat(lines(database.query("SELECT note()"))).containsExactly("1");
    assertThat(lines(database.query("INSERT INTO log DEFAULT VALUES RETURNING id")))
        .containsExactly("2");
    assertThat(lines(database.query("SELECT note(); SELECT note()"))).containsExactly("3");
    assertThat(lines(database.query("DELETE FROM log WHERE id = 1"))).isEmpty();
    assertThat(database.sql("TABLE log")).containsExactly("2", "3", "4");
  }

  @Test
  void aLongResultEndsBeforeTheStatementAfterIt() {
    String script =
        "CREATE TEMP TABLE t AS SELECT generate_series(1, " + ROWS + "); TABLE t; DROP TABLE t";
    assertThat(lines(database.query(script))).isEqualTo(IDS);
  }

  @Test
  void aQueryIsSentAsWritten() {
    assertThat(
            lines(
                database.query(
                    "SELECT '{\"a\": 1}'::jsonb ? 'a' AS x, '{fn ;}' AS x, $$--;$$ -- end")))
        .containsExactly("true|{fn ;}|--;");
    assertThatThrownBy(() -> database.query("SELECT 1 FROM"))
        .hasMessageContaining("syntax error at end of input");
    assertThatThrownBy(
            () -> lines(database.query("SELECT 1 / (9000 - i) FROM generate_series(1, 9000) i")))
        .hasMessageContaining("division by zero");
  }

  @Test
  void theIsolationLevelHoldsForItsQueryAlone() {
    for (String query :
        List.of("SELECT current_setting('transaction_isolation')", "SHOW transaction_isolation")) {
      Settings source = settings("{`isolationLevel`: `Serializable`, `query`: `" + query + "`}");
      assertThat(lines(database.source("", source, 1, new Cancellation())))
          .containsExactly("serializable");
      assertThat(database.sql(query)).containsExactly("read committed");
    }
  }

  @Test
  void aReadThatIsAbandonedOrTimesOutStopsOnTheServer() throws Exception {
    try (Source source = database.query("SELECT generate_series(1, 2000000000)");
        SplitReader reader = source.parts().getFirst().open(Split.WHOLE)) {
      assertThat(reader.read(Batch.of(source.parts().getFirst().columns()))).isTrue();
    }
    Settings slow = settings("{`query`: `SELECT pg_sleep(600)`, `queryTimeout`: `00:00:00.2`}");
    assertThatThrownBy(() -> lines(database.source("", slow, 1, new Cancellation())))
        .hasMessageContaining("'queryTimeout'");

    awaitRow(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'active'"
            + " HAVING count(*) = 1");
  }
}
