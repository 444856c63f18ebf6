package dev.millrace.connectors.postgres;

import static dev.millrace.connectors.database.TestDatabase.lines;
import static dev.millrace.connectors.database.TestDatabase.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.connectors.database.Parallel;
import dev.millrace.connectors.database.TestDatabase;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.connector.SqlConnector.Parameter;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.testkit.PostgresServer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PostgresSessionTest extends PostgresFixture {
  private static Parameter input(String name, String type, String value) {
    return new Parameter(name, type, Json.NODES.stringNode(value), true, false);
  }

  private static Parameter output(String name) {
    return new Parameter(name, "", Json.NODES.nullNode(), false, true);
  }

  private TestDatabase.Recorder run(BiConsumer<SqlConnector.Session, TestDatabase.Recorder> work) {
    TestDatabase.Recorder recorder = new TestDatabase.Recorder();
    try (SqlConnector.Session session =
        database.connector().session(database.service(), new Cancellation())) {
      work.accept(session, recorder);
    }
    return recorder;
  }

  @Test
  void aScriptGivesEveryResultCountAndNotice() {
    database.sql("CREATE TABLE t (id integer)");
    String script =
        "INSERT INTO t VALUES (1), (2); SELECT 'a'; DO $$ BEGIN RAISE NOTICE 'half; way'; END $$;"
            + " TABLE t";
    TestDatabase.Recorder results =
        run((session, recorder) -> session.execute(script, List.of(), Duration.ZERO, recorder));

    assertThat(results.rows).containsExactly("a", "1", "2");
    assertThat(results.counts).startsWith(2L);
    assertThat(results.messages).containsExactly("half; way");
  }

  @Test
  void parametersStayValuesAndAreFoundByNameOrNumber() {
    assertThat(
            database.sql(
                "SELECT @Name, $2 + 1, '@name $1 ?', '[\"a\"]'::jsonb ? 'a', @at, @raw -- @name",
                input("name", "String", "'; DROP TABLE t; --"),
                input("", "Int32", "41"),
                input("@at", "DateTime", "2025-06-30T23:59:59.9996Z"),
                input("raw", "Byte[]", "AP8=")))
        .containsExactly("'; DROP TABLE t; --|42|@name $1 ?|true|2025-06-30T23:59:59.9996|AP8=");
  }

  @Test
  void proceduresAndFunctionsTakeNamedArguments() {
    database.sql(
        """
        CREATE PROCEDURE twice(n smallint, OUT total bigint, extra integer DEFAULT 0) LANGUAGE plpgsql AS 'BEGIN total := 2 * n + extra; COMMIT; END';
        CREATE FUNCTION "UpTo"(n integer) RETURNS TABLE (i integer) LANGUAGE sql AS 'SELECT generate_series(1, n)'\
        """);

    TestDatabase.Recorder results =
        run((session, recorder) ->
            session.call(
                "[dbo].[Twice]",
                List.of(input("N", "Int32", "21"), output("Total")),
                Duration.ZERO,
                recorder));
    assertThat(results.outputs.path("Total").asInt()).isEqualTo(42);
    assertThat(results.rows).containsExactly("42");
    Function<String, List<String>> read =
        json ->
            lines(
                database.source(
                    "",
                    settings("{`sqlReaderStoredProcedureName`: " + json + "}"),
                    1,
                    new Cancellation()));
    assertThat(read.apply("`upto`, `storedProcedureParameters`: {`n`: {`value`: 2}}"))
        .containsExactly("1", "2");
    assertThatThrownBy(() -> read.apply("`twize`")).hasMessageContaining("Did you mean 'twice'?");
    assertThatThrownBy(
            () -> read.apply("`twice`, `storedProcedureParameters`: {`extar`: {`value`: 2}}"))
        .hasMessageContaining("Did you mean 'extra'?");
  }

  @Test
  void aConnectionIsReusedWithoutItsSettingsAndReplacedWhenDead() {
    TestDatabase tokyo = database.with("{`timezone`: `Asia/Tokyo`, `schema`: `sales`}");
    String state =
        "SELECT pg_backend_pid(), current_setting('TimeZone'), current_setting('search_path'),"
            + " current_setting('application_name')";
    List<String> before = tokyo.sql(state);
    tokyo.sql("SET TimeZone = 'UTC'; SET search_path = other; SET application_name = 'x'");

    assertThat(tokyo.sql(state))
        .isEqualTo(before)
        .singleElement()
        .asString()
        .endsWith("|Asia/Tokyo|sales|Millrace");
    database.sql(
        "SELECT pg_terminate_backend(" + before.getFirst().replaceFirst("\\|.*", "") + ", 60000)");
    assertThat(tokyo.sql(state)).isNotEqualTo(before);
  }

  @Test
  void manyCopiesGetThroughAServerWithFewConnections() throws Exception {
    database.sql(
        "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b (id integer); GRANT ALL ON a, b TO"
            + " PUBLIC");
    TestDatabase limited = asNewRole("CONNECTION LIMIT 4");

    Parallel.run(20, unused -> limited.load(limited.table("a"), "b", "{}"));

    assertThat(database.sql("TABLE b")).hasSize(20);
  }

  @Test
  void argumentsThatAreNoObjectAreRefusedAndNotDropped() {
    var source =
        TestDatabase.settings(
            "{`sqlReaderStoredProcedureName`: `p`, `storedProcedureParameters`: [1]}");

    assertThatThrownBy(() -> database.source("", source, 1, new Cancellation()))
        .hasMessageContaining("'storedProcedureParameters' must be an object");
  }

  @Test
  void aConnectionStringTakesItsPasswordFromBesideIt() {
    String text =
        "Host=%s;Port=%d;Database=postgres;UID=%s;EncryptionMethod=0;Pooling=true"
            .formatted(PostgresServer.HOST, PostgresServer.shared().port(), PostgresServer.USER);
    ObjectNode properties =
        Json.object().put("connectionString", text).put("encryptedCredential", "ew0K");

    assertThatThrownBy(() ->
            new TestDatabase(database.connector(), Databases.service(properties)).sql("SELECT 1"))
        .hasMessageContaining("{\"linkedServices\":{\"Shop\":{\"typeProperties\":{\"password\":");
    properties.put("password", PostgresServer.PASSWORD);
    assertThat(
            new TestDatabase(database.connector(), Databases.service(properties))
                .sql("SELECT current_database()"))
        .containsExactly("postgres");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "`database`: `postgres`|password authentication failed",
        "`sslMode`: 3|does not support SSL",
        "`sslMode`: `VerifyFull`|does not support SSL",
        "`server`: `127.0.0.1/db?x=`|must be a host name"
      })
  void aFailureToConnectGivesTheCauseAndNotThePassword(String change, String cause) {
    Throwable failure =
        catchThrowable(
            () -> database.with("{`password`: `canary-7Q`, " + change + "}").sql("SELECT 1"));

    assertThat(failure)
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining("Linked service 'Shop'")
        .hasMessageContaining(cause);
    assertThat(Stream.iterate(failure, Objects::nonNull, Throwable::getCause))
        .noneMatch(each -> each.toString().contains("canary"));
  }
}
