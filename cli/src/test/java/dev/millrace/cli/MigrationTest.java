package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.AzuriteServer;
import dev.millrace.testkit.FtpServer;
import dev.millrace.testkit.MariaDbServer;
import dev.millrace.testkit.MinioServer;
import dev.millrace.testkit.PostgresServer;
import dev.millrace.testkit.SftpServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code copy} and {@code verify}, from MariaDB to PostgreSQL and to files. */
@Tag("slow")
class MigrationTest {
  private static final String TYPES =
      """
      CREATE TABLE `odd.Name/é` (id bigint unsigned, code varchar(8), price decimal(30,4), ratio float, wide double, flag bit(1),
        born date, seen datetime(6), at time(3), pad char(4), body longtext, photo blob, PRIMARY KEY (code, id));
      INSERT INTO `odd.Name/é` VALUES
        (18446744073709551615, 'a', 12345678901234567890123456.7800, 0.1, 1e-300, 1, '1000-01-01', '9999-12-31 23:59:59.999999', '23:59:59.999', 'x', 'a,"b"\\n\\\\頭', x'00ff'),
        (1, '', 100, NULL, NULL, 0, NULL, NULL, NULL, NULL, '', '');
      CREATE TABLE log (line text); INSERT INTO log VALUES ('same'), ('same'), (NULL);
      CREATE TABLE unused (id int PRIMARY KEY);
      CREATE VIEW lines_seen AS SELECT * FROM log
      """;

  @TempDir Path root;
  private Workspace workspace;
  private String old;
  private String target;
  private String from;
  private String to;

  @BeforeEach
  void makeDatabases() throws SQLException {
    workspace = new Workspace(root);
    old = MariaDbServer.shared().newDatabase();
    target = PostgresServer.shared().newDatabase();
    from =
        "mariadb://millrace:%s@127.0.0.1:%d/%s"
            .formatted(MariaDbServer.PASSWORD, MariaDbServer.shared().port(), old);
    to =
        "postgresql://millrace:%s@127.0.0.1:%d/%s"
            .formatted(PostgresServer.PASSWORD, PostgresServer.shared().port(), target);
  }

  @Test
  void databaseArrivesWithItsKeysAndVerifyFindsEachKindOfDifference() throws SQLException {
    inSource(TYPES);

    workspace.call("copy", from, to).succeeded();

    assertThat(workspace.call("verify", from, to).succeeded().out())
        .contains("3 of 3 tables are equal");
    assertThat(
            inTarget(
                "SELECT string_agg(pg_get_constraintdef(oid), '; ' ORDER BY conname) FROM"
                    + " pg_constraint WHERE connamespace = 'public'::regnamespace"))
        .isEqualTo("PRIMARY KEY (code, id); PRIMARY KEY (id)");
    inTarget(
        "UPDATE \"odd.Name/é\" SET body = NULL WHERE id = 1; DELETE FROM log WHERE ctid = '(0,1)';"
            + " INSERT INTO unused VALUES (5); SELECT 1");
    Call verify = workspace.call("verify", from, to);
    assertThat(verify.status()).isEqualTo(1);
    assertThat(verify.out())
        .contains(
            "Changed code=\"\" id=\"1\": body=\"\" in the source, body=null in the target",
            "log: 3 rows in the source; 0 changed, 1 missing, 0 extra",
            "Missing line=\"same\"",
            "Extra id=\"5\"");

    Call refused = workspace.call("copy", from, to);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("Nothing was copied", "'log'");
    workspace.call("copy", from, to, "--if-exists", "replace").succeeded();
    workspace.call("verify", from, to).succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv.gz", "json", "avro"})
  void folderHoldsTheSameValuesAndLoadsBack(String format) throws SQLException {
    inSource(TYPES);
    Path lake = root.resolve("new/lake");

    workspace.call("copy", from, lake, "--format", format, "--exclude", "unused").succeeded();

    assertThat(lake.toFile().list())
        .containsExactlyInAnyOrder("log." + format, "odd%2EName%2Fé." + format);
    workspace.call("verify", from, lake, "--exclude", "unused").succeeded();
    assertThat(workspace.call("verify", from, lake).out()).contains("Missing    unused");
    assertThat(workspace.call("copy", from, lake).err()).contains("already has data");
    workspace.call("copy", lake, to).succeeded();
    workspace.call("verify", from, to, "--exclude", "unused").succeeded();
  }

  @Test
  void postgresGoesBackToMariaDbWithoutItsPartitionsTwice() throws SQLException {
    inTarget(
        "CREATE TABLE sales (code text PRIMARY KEY, pad char(5), at timestamptz, id uuid) PARTITION"
            + " BY HASH (code); CREATE TABLE sales_all PARTITION OF sales FOR VALUES WITH (MODULUS"
            + " 1, REMAINDER 0); INSERT INTO sales VALUES ('a', 'x', now(), gen_random_uuid()),"
            + " ('A', NULL, NULL, NULL); SELECT 1");

    workspace.call("copy", to, from).succeeded();

    assertThat(workspace.call("verify", to, from).succeeded().out())
        .contains("sales: 2 rows", "1 of 1");
  }

  @ParameterizedTest
  @CsvSource({"true, CASCADE", "true, SET NULL", "false, CASCADE", "false, SET NULL"})
  void replacingAParentLeavesItsChildrenAlone(boolean isToPostgres, String rule)
      throws SQLException {
    String tables =
        "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (p int, FOREIGN KEY (p)"
            + " REFERENCES parent (id) ON DELETE %1$s); CREATE TABLE tree (id int PRIMARY KEY, up"
            + " int, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE %1$s); INSERT INTO parent"
            + " VALUES (1); INSERT INTO child VALUES (1); INSERT INTO tree VALUES (1, NULL); SELECT"
            + " 1";
    inSource(tables.formatted(rule));
    inTarget(tables.formatted(rule));

    Call copy =
        workspace.call(
            "copy",
            isToPostgres ? from : to,
            isToPostgres ? to : from,
            "--if-exists",
            "replace",
            "--parallel",
            "1");

    assertThat(copy.out())
        .contains("'parent' was left as it is", "child'", "2 Succeeded, 1 Failed");
    workspace.call("verify", from, to).succeeded();
  }

  @Test
  void namesakesInOtherSchemasAreKeptApart() throws SQLException {
    inTarget(
        ("CREATE TABLE t AS SELECT 'public' a; CREATE SCHEMA millrace; CREATE TABLE millrace.t AS"
                + " SELECT 'own' a; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (a text); SELECT 1")
            .formatted(old));

    workspace.call("copy", to, root.resolve("lake"), "--format", "csv").succeeded();

    assertThat(root.resolve("lake/t.csv")).content().contains("public");
    assertThat(workspace.call("copy", to, from, "--if-exists", "replace").err())
        .contains("'" + old + ".t'", "could be one table");
  }

  @Test
  void inheritedRowsAreNotCopiedTwice() throws SQLException {
    inTarget(
        "CREATE TABLE place (id int); CREATE TABLE city () INHERITS (place); CREATE TABLE capital"
            + " (state text) INHERITS (city); INSERT INTO capital VALUES (1, 'a'); CREATE TABLE"
            + " other (id int); SELECT 1");

    Call refused = workspace.call("copy", to, from, "--exclude", "city");

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("'capital' inherits from 'place'");
    workspace.call("copy", to, from, "--exclude", "c*").succeeded();
  }

  @Test
  void invisibleColumnsAndTheYearZeroGoThereAndBack() throws SQLException {
    inSource(
        "CREATE TABLE cars (note int INVISIBLE, id int PRIMARY KEY, made year); INSERT INTO cars"
            + " (note, id, made) VALUES (9, 1, 0), (NULL, 2, 2000)");

    workspace.call("copy", from, to).succeeded();

    assertThat(inTarget("SELECT cars::text FROM cars WHERE id = 1")).isEqualTo("(1,0,9)");
    for (String action : List.of("replace", "upsert")) {
      inTarget("UPDATE cars SET note = note + 1; SELECT 1");
      assertThat(workspace.call("verify", from, to).out()).contains("1 changed");
      workspace.call("copy", to, from, "--if-exists", action).succeeded();
      workspace.call("verify", from, to).succeeded();
    }
  }

  @Test
  void jsonIsComparedByValueWhereTheTargetRespellsIt() throws SQLException {
    inSource(
        """
        CREATE TABLE docs (id int PRIMARY KEY, doc json);
        INSERT INTO docs VALUES (1, '{"b":[1,2],"a":{"n":1e2,"z":null}}'), (2, 'null'), (3, NULL)
        """);
    inTarget("CREATE TABLE docs (id int PRIMARY KEY, doc jsonb); SELECT 1");
    workspace.call("copy", from, to).succeeded();

    workspace.call("verify", from, to).succeeded();

    for (String other :
        List.of(
            "{'b':[2,1],'a':{'n':100,'z':null}}",
            "{'b':[1,2],'a':{'n':'100','z':null}}",
            "{'b':[1,2],'a':{'n':100}}",
            "{'a':[1,2],'b':{'n':100,'z':null}}")) {
      inTarget(
          "UPDATE docs SET doc = '%s' WHERE id = 1; SELECT 1".formatted(other.replace('\'', '"')));
      assertThat(workspace.call("verify", from, to).out()).contains("1 changed");
    }
  }

  @Test
  void aFloatEqualsTheDoubleThatWasCopiedIntoIt() throws SQLException {
    inSource("CREATE TABLE t (id int PRIMARY KEY, x double); INSERT INTO t VALUES (1, 0.1)");
    inTarget("CREATE TABLE t (id int PRIMARY KEY, x real); SELECT 1");
    workspace.call("copy", from, to).succeeded();

    workspace.call("verify", from, to).succeeded();

    inSource("UPDATE t SET x = 0.100000000001");
    assertThat(workspace.call("verify", from, to).out()).contains("1 changed");
  }

  @Test
  void unsignedBigintIsAWatermark() throws SQLException {
    inSource(
        "CREATE TABLE events (id serial PRIMARY KEY, changed bigint unsigned); INSERT INTO events"
            + " VALUES (1, 1), (2, 2)");
    assertThat(incremental()).isEqualTo(2);
    inSource("INSERT INTO events VALUES (3, 3), (4, 18446744073709551615)");

    assertThat(incremental()).isEqualTo(3);

    inSource("INSERT INTO events VALUES (5, 4)");
    incremental();
    workspace.call("verify", from, to).succeeded();
  }

  @Test
  void rowsThatAnUpsertMergesAreReported() throws SQLException {
    inTarget(
        "CREATE TABLE tags (tag text PRIMARY KEY); INSERT INTO tags VALUES ('a'), ('a '), ('A');"
            + " SELECT 1");

    assertThat(workspace.call("copy", to, from, "--if-exists", "upsert").err())
        .contains("Table 'tags' lacks 1 of the source's rows");
  }

  @Test
  void eachFailureHasAWayOutInTheCommandsOwnWords() throws SQLException {
    inSource(
        "CREATE TABLE dates (d date); SET sql_mode = ''; INSERT INTO dates VALUES ('0000-00-00');"
            + " CREATE TABLE sums (a int, b int); CREATE TABLE "
            + "t".repeat(64)
            + " (a int)");
    inTarget("CREATE TABLE sums (a int, b int GENERATED ALWAYS AS (a) STORED); SELECT 1");

    assertThat(workspace.call("copy", from, to).err())
        .contains("?convertZeroDateTime=VALUE", "other columns with --query", "--into renames");
  }

  @Test
  void sameCommandGoesOnAfterAFailure() throws SQLException {
    inSource(
        "CREATE TABLE good (n int); INSERT INTO good VALUES (1); CREATE TABLE bad (n int); INSERT"
            + " INTO bad VALUES (70000)");
    inTarget("CREATE TABLE bad (n smallint); SELECT 1");
    assertThat(workspace.call("copy", from, to).out()).contains("bad", "70000");

    inTarget("ALTER TABLE bad ALTER n TYPE int; SELECT 1");

    assertThat(workspace.call("copy", from, to).succeeded().err()).contains("Keeping the tables");
    workspace.call("verify", from, to).succeeded();
  }

  @Test
  void appendThatFailedAddsNoTableTwice() throws SQLException {
    inSource(
        "CREATE TABLE good (n int); INSERT INTO good VALUES (1); CREATE TABLE bad (n int); INSERT"
            + " INTO bad VALUES (70000); CREATE TABLE dropped AS SELECT * FROM bad");
    inTarget(
        "CREATE TABLE bad (n smallint); INSERT INTO bad VALUES (5); CREATE TABLE dropped (n"
            + " smallint); SELECT 1");
    assertThat(workspace.call("copy", from, to, "--if-exists", "append").status()).isEqualTo(1);
    inTarget("ALTER TABLE bad ALTER n TYPE int; SELECT 1");
    inSource("DROP TABLE dropped; INSERT INTO good VALUES (2)");

    String respelt = to.replace("127.0.0.1", "localhost");
    assertThat(workspace.call("copy", from, respelt, "--if-exists", "append").err())
        .contains("since 'good' could get the same rows twice");
    workspace.call("copy", from, to, "--if-exists", "append").succeeded();

    assertThat(inTarget("SELECT (SELECT count(*) FROM good) || ' ' || (SELECT sum(n) FROM bad)"))
        .isEqualTo("1 70005");
  }

  @Test
  void cultureIsHonouredByCopyAndVerify() throws SQLException {
    Path file = workspace.write("sales.csv", "day,total\n01.02.2024,\"1,5\"\n");
    inTarget("CREATE TABLE sales (day date, total numeric); SELECT 1");

    workspace.call("copy", file, to, "--from-setting", "culture=de-DE").succeeded();

    assertThat(inTarget("SELECT day || ' ' || total FROM sales")).isEqualTo("2024-02-01 1.5");
    workspace.call("verify", file, to, "--from-setting", "culture=de-DE").succeeded();
  }

  @Test
  void emittedFactoryHoldsNoSecretAndDoesTheSameOnce() throws Exception {
    inSource(TYPES);
    Path env = workspace.factory().resolve("millrace.env.json");
    Map<String, String> variables =
        Map.of(
            "MILLRACE_HOME",
            workspace.home().toString(),
            "MILLRACE_FROM_PASSWORD",
            MariaDbServer.PASSWORD,
            "MILLRACE_TO_PASSWORD",
            PostgresServer.PASSWORD);
    String query = "SELECT '@{x}' AS mark, count(*) AS n FROM lines_seen";

    workspace
        .call(
            "copy",
            from,
            to,
            "--query",
            query,
            "--into",
            "reports.counts",
            "--emit",
            workspace.factory())
        .succeeded();

    try (Stream<Path> files = Files.walk(workspace.factory())) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSize(6)
          .allSatisfy(file -> assertThat(file).content().doesNotContain(PostgresServer.PASSWORD));
    }
    Call.with("", variables, "run", workspace.factory(), "Copy", "--env", env).succeeded();
    assertThat(Call.with("", variables, "run", workspace.factory(), "Copy", "--env", env).out())
        .contains("has rows");
    assertThat(inTarget("SELECT string_agg(mark || n, ',') FROM reports.counts"))
        .isEqualTo("@{x}3");
  }

  @Test
  void incrementalRunsMissNoTieOrLateCommitAndCopyNoOldRow() throws SQLException {
    inSource(
        "CREATE TABLE t (id int PRIMARY KEY, v int, changed datetime);"
            + " INSERT INTO t SELECT seq, 0, '2026-01-01' + INTERVAL seq DAY FROM seq_1_to_100");
    try (Connection slow = MariaDbServer.shared().connect(old);
        Statement late = slow.createStatement()) {
      slow.setAutoCommit(false);
      late.execute("INSERT INTO t VALUES (101, 0, '2026-04-02')");
      late.execute("UPDATE t SET v = 1, changed = '2026-04-03' WHERE id = 1");
      assertThat(incremental()).isEqualTo(100);
      inSource(
          "UPDATE t SET v = 2 WHERE id = 100; INSERT INTO t VALUES (102, 0, '2026-04-11'), (103, 0,"
              + " NULL)");
      assertThat(incremental()).isEqualTo(3);
      slow.commit();
    }
    assertThat(incremental()).isEqualTo(14);
    workspace.call("verify", from, to).succeeded();
  }

  @Test
  void rowsWrittenDuringIncrementalRunsArriveOnce() throws Exception {
    inSource("CREATE TABLE t (id int PRIMARY KEY, v int, changed datetime)");
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 2)
            .mapToObj(writer ->
                CompletableFuture.runAsync(() -> write(writer), work -> new Thread(work).start()))
            .toList();
    while (!writers.stream().allMatch(CompletableFuture::isDone)) {
      incremental();
    }
    writers.forEach(CompletableFuture::join);
    incremental();

    assertThat(workspace.call("verify", from, to).succeeded().out()).contains("50,000 rows");
  }

  @Test
  void fileGoesThroughEachKindOfStore() throws Exception {
    Path first = workspace.write("in/people.csv", "id;name\n1;Åsa\n");
    MinioServer minio = MinioServer.shared();
    Map<String, String> variables =
        new HashMap<>(Map.of("MILLRACE_HOME", workspace.home().toString()));
    for (String end : List.of("FROM", "TO")) {
      variables.put("MILLRACE_" + end + "_SECRET_ACCESS_KEY", minio.secret());
      variables.put(
          "MILLRACE_" + end + "_CONNECTION_STRING", AzuriteServer.shared().connectionString());
      variables.put("MILLRACE_" + end + "_PASSWORD", SftpServer.PASSWORD);
    }
    try (SftpServer sftp = new SftpServer(Files.createDirectory(root.resolve("sftp")));
        FtpServer ftp = new FtpServer(Files.createDirectory(root.resolve("ftp")), false)) {
      for (String store :
          List.of(
              "s3://migration/a b?accessKeyId="
                  + MinioServer.KEY_ID
                  + "&serviceUrl="
                  + minio.endpoint(),
              "wasbs://migration@127.0.0.1/a",
              "abfss://migration@127.0.0.1/b",
              "sftp://etl@127.0.0.1:" + sftp.port() + "/a?hostKeyFingerprint=" + sftp.fingerprint(),
              "ftp://etl@127.0.0.1:" + ftp.port() + "/a?enableSsl=false")) {
        Call.with("", variables, "copy", first, store, "--from-setting", "columnDelimiter=;")
            .succeeded();
        assertThat(
                Call.with(
                        "", variables, "verify", store, first, "--to-setting", "columnDelimiter=;")
                    .succeeded()
                    .out())
            .contains("people.parquet: 1 row");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgress://u:Secret9@h/d | out | Did you mean 'postgres'?
          postgresql://u:Sec/ret9@h/d | out | %2F
          missing.csv | out.parquet | missing.csv
          in | out.parquet | 2 tables cannot go into one
          in/*.csv | out | --into
          """)
  void wrongCallIsExplainedWithoutItsPassword(String source, String sink, String message) {
    workspace.write("in/a.csv", "n\n1\n");
    workspace.write("in/b.csv", "n\n2\n");

    Call call =
        workspace.call(
            "copy", source.contains("://") ? source : root.resolve(source), root.resolve(sink));

    assertThat(call.status()).isNotZero();
    assertThat(call.out() + call.err()).contains(message).doesNotContain("ret9");
  }

  /** The second writer's clock is days behind the first's, so all its commits are late. */
  private void write(int writer) {
    for (int first = writer * 25_000; first < (writer + 1) * 25_000; first += 1_000) {
      try {
        inSource(
            "INSERT INTO t SELECT seq + %d, 0, '2026-01-01' + INTERVAL %d HOUR FROM seq_1_to_1000; UPDATE t SET v = v + 1, changed = changed + INTERVAL 1 SECOND WHERE id = %d; DO SLEEP(0.05)"
                .formatted(first, first / 1_000 - writer * 100, writer * 25_000 + 1));
      } catch (SQLException failure) {
        throw new IllegalStateException(failure);
      }
    }
  }

  private long incremental() {
    Call call = workspace.call("copy", from, to, "--incremental", "changed", "--json").succeeded();
    return call.attempts("Copy table").getFirst().path("output").path("rowsCopied").asLong();
  }

  private void inSource(String script) throws SQLException {
    try (Connection connection = MariaDbServer.shared().connect(old);
        Statement statement = connection.createStatement()) {
      for (String sql : script.split(";", -1)) {
        statement.execute(sql);
      }
    }
  }

  /** Gives the first value of the script's last statement. */
  private String inTarget(String script) throws SQLException {
    try (Connection connection = PostgresServer.shared().connect(target);
        Statement statement = connection.createStatement()) {
      for (boolean hasRows = statement.execute(script); !hasRows; ) {
        hasRows = statement.getMoreResults();
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }
}
