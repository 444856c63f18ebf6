package dev.millrace.dataflow.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connectors.delimited.DelimitedFormat;
import dev.millrace.connectors.file.FileConnector;
import dev.millrace.connectors.folder.FolderProvider;
import dev.millrace.connectors.parquet.ParquetFormat;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.TaskContext;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.FlowDefinition;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.Task;
import dev.millrace.spi.task.TaskResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a second turn at a flow does, and how its sources reach an engine. */
@Tag("slow")
class FlowRunTest {
  private static final String CSV =
      "format: 'delimited', columnNamesAsHeader: true, allowSchemaDrift: true";
  private static final String IN =
      "source(output(id as integer), " + CSV + ", folderPath: 'in') ~> In\n";

  /** More than the engine computes ahead of a sink, and enough to be computed in pieces. */
  private static final int MANY = 2_400_000;

  private final Connectors connectors =
      new Connectors(
          List.of(
              new FileConnector(
                  List.of(new FolderProvider()),
                  List.of(new DelimitedFormat(), new ParquetFormat()))));
  private final List<JsonNode> checkpoints = new ArrayList<>();
  private FlowEngine.Starter engines = new EmbeddedEngine();
  @TempDir Path lake;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(Files.createDirectory(lake.resolve("in")).resolve("a.csv"), "id\n1\n2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {CSV, "format: 'delta'"})
  void aSinkThatWasCommittedBeforeACrashIsNotWrittenAgain(String first) throws IOException {
    String script =
        IN
            + "In sink("
            + first
            + ", folderPath: 'first') ~> First\nIn sink("
            + CSV
            + ", folderPath: 'second') ~> Second";
    stopBeforeSecondSink(script);
    Files.writeString(lake.resolve("in/a.csv"), "id\n7\n8\n9\n");

    TaskResult result = run(script, new TaskContext(true, checkpoints.getFirst(), state -> {}));

    JsonNode metrics = ((TaskResult.Succeeded) result).output().at("/runStatus/metrics");
    assertThat(metrics.findValuesAsString("rowsWritten")).containsExactly("2", "3");
    assertThat(lake.resolve("first/_delta_log/00000000000000000001.json")).doesNotExist();
  }

  @Test
  void aFlowThatHasChangedItsOwnSourceGoesOnOnlyInARetry() {
    String script =
        IN
            + "In sink("
            + CSV
            + ", folderPath: 'in') ~> First\nIn sink("
            + CSV
            + ", folderPath: 'second') ~> Second";
    stopBeforeSecondSink(script);

    TaskResult resumed = run(script, new TaskContext(true, checkpoints.getFirst(), state -> {}));
    assertThat(((TaskResult.Failed) resumed).message())
        .contains("between two sinks", "Already written in full: 'First'");
    assertThat(lake.resolve("second")).doesNotExist();

    assertThat(run(script, new TaskContext(false, checkpoints.getFirst(), state -> {})))
        .isInstanceOf(TaskResult.Succeeded.class);
    assertThat(lake.resolve("second")).isNotEmptyDirectory();
  }

  @Test
  void parquetGivesTheSameRowsToTheEngineToTheConnectorAndToAnotherProcess() throws IOException {
    Files.write(
        lake.resolve("in/a.csv"),
        Stream.concat(
                Stream.of("id,price,at,note"),
                IntStream.range(0, 40_000)
                    .mapToObj(n ->
                        "%d,%d.25,1969-12-31 23:59:59.%06d,%s"
                            .formatted(
                                n,
                                -n,
                                n,
                                n % 7 == 0
                                    ? ""
                                    : new UUID(n * 0x9E3779B97F4A7C15L, n * 0x632BE59BD9B4E019L))))
            .toList());
    succeed(
        IN.replace("id as integer", "id as integer, price as decimal(20,2), at as timestamp")
            + "In sink(format: 'parquet', allowSchemaDrift: true, folderPath: 'typed', filePattern:"
            + " '[n].parquet', partitionBy('roundRobin', 2)) ~> First");
    String script =
        "source(format: 'parquet', allowSchemaDrift: true, folderPath: 'typed') ~> In\n"
            + "In sort(asc(toInteger(byName('id')) %% 3, true)) ~> Tied\n"
            + "Tied sink("
            + CSV
            + ", partitionFileNames: ['%s']) ~> First";

    assertThat(
            succeed(script.formatted("itself"))
                .at("/runStatus/metrics/First/sources/In/rowsRead")
                .asInt())
        .isEqualTo(40_000);
    engines = SharedSpark.starter();
    succeed(script.formatted("streamed"));

    assertThat(lake.resolve("itself")).hasSameTextualContentAs(lake.resolve("streamed"));
    assertThat(Files.readAllLines(lake.resolve("itself")))
        .hasSize(40_001)
        .contains("7,-7.25,1969-12-31 23:59:59.000007,");
  }

  @Test
  void largeParquetOfSparksOlderCalendarKeepsItsDates() throws IOException, SQLException {
    Path file = Files.createDirectories(lake.resolve("old")).resolve("1.parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          ("COPY (SELECT DATE '1500-01-10' AS day, md5(n::text) AS filler FROM range(50000) t (n))"
                  + " TO '%s' (KV_METADATA {'org.apache.spark.version': '2.4.8'})")
              .formatted(file));
    }
    succeed(
        "source(format: 'parquet', allowSchemaDrift: true, folderPath: 'old') ~> In\n"
            + "In sink("
            + CSV
            + ", partitionFileNames: ['days']) ~> First");

    assertThat(Files.readAllLines(lake.resolve("days")).get(1)).startsWith("1500-01-01");
  }

  @Test
  void aLoneFileHasItsRowsInOrderAndItsCountsSurviveACrashAfterItsCommit() throws IOException {
    List<String> lines = writeManyRows("7");
    succeed(
        IN + "In sink(format: 'parquet', allowSchemaDrift: true, folderPath: 'typed') ~> First");
    String script =
        "source(format: 'parquet', allowSchemaDrift: true, folderPath: 'typed') ~> In\n"
            + "In filter(toInteger(byName('id')) != 7) ~> Most\n"
            + ("Most sink(" + CSV + ", partitionFileNames: ['out']) ~> First");

    TaskResult first = run(script, new TaskContext(false, null, checkpoints::add));
    assertHolds("out", lines.stream().filter(line -> !line.equals("7")).toList());
    Files.move(lake.resolve("typed"), lake.resolve("gone"));
    TaskResult resumed = run(script, new TaskContext(true, checkpoints.getLast(), state -> {}));

    for (TaskResult result : List.of(first, resumed)) {
      JsonNode metrics = ((TaskResult.Succeeded) result).output().at("/runStatus/metrics/First");
      assertThat(metrics.path("rowsWritten").asInt()).isEqualTo(MANY - 1);
      assertThat(metrics.at("/sources/In/rowsRead").asInt()).isEqualTo(MANY + 1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          integer     | id     | seven      | File 'in/a.csv', row 2400001
          integer '0' | id     | seven      | File 'in/a.csv', row 2400001
          integer     | id + 1 | 2147483647 | add
          integer     | id + nextSequence() | seven | File 'in/a.csv', row 2400001
          """)
  void aBadRowAfterALoneFileIsBegunFailsAsItWouldBeforeAndLeavesTheOldFile(
      String type, String value, String last, String cause) throws IOException {
    writeManyRows(last);
    Path old = Files.writeString(Files.createDirectory(lake.resolve("out")).resolve("a"), "old");
    String script =
        IN.replace("integer", type)
            + ("In derive(id = " + value + ") ~> Made\n")
            + ("Made sink(" + CSV + ", folderPath: 'out', truncate: true, %s) ~> First");

    TaskResult lone = run(script.formatted("partitionFileNames: ['a']"), TaskContext.detached());
    TaskResult stored =
        run(script.formatted("partitionFileNames: ['a', 'b']"), TaskContext.detached());

    assertThat(((TaskResult.Failed) lone).message()).contains(cause);
    assertThat(lone).isEqualTo(stored);
    assertThat(old).hasContent("old");
    assertThat(old.getParent().toFile().list()).containsExactly("a");
  }

  /** The first is computed in pieces, and the second in one pass. */
  @ParameterizedTest
  @ValueSource(strings = {"id", "iif(nextSequence() < 0, -1, id)"})
  void aLoneFileMayReplaceItsOwnSource(String value) throws IOException {
    List<String> lines = writeManyRows("7");

    succeed(
        IN
            + ("In derive(id = " + value + ") ~> Same\n")
            + ("Same sink(" + CSV + ", folderPath: 'in', partitionFileNames: ['a.csv']) ~> First"));

    assertHolds("in/a.csv", lines);
  }

  private void assertHolds(String file, List<String> lines) throws IOException {
    Object[] found = Files.readAllLines(lake.resolve(file)).toArray();
    assertThat(Arrays.mismatch(found, lines.toArray())).as("the first wrong line").isNegative();
  }

  private List<String> writeManyRows(String last) throws IOException {
    List<String> lines = new ArrayList<>(List.of("id"));
    IntStream.range(0, MANY).forEach(id -> lines.add(Integer.toString(id)));
    lines.add(last);
    Files.write(lake.resolve("in/a.csv"), lines);
    return lines;
  }

  /** Leaves the stores, and the first checkpoint, as a crash just after the first commit would. */
  private void stopBeforeSecondSink(String script) {
    Consumer<JsonNode> onlyOne =
        state -> {
          if (!checkpoints.isEmpty()) {
            throw MillraceException.system("Stopped", "The process has gone.", null);
          }
          checkpoints.add(Json.parse(Json.write(state)));
        };
    assertThat(run(script, new TaskContext(false, null, onlyOne)))
        .isInstanceOf(TaskResult.Failed.class);
  }

  private JsonNode succeed(String script) {
    TaskResult result = run(script, TaskContext.detached());
    assertThat(result).isInstanceOf(TaskResult.Succeeded.class);
    return ((TaskResult.Succeeded) result).output();
  }

  private TaskResult run(String script, TaskContext context) {
    LinkedService folder =
        new LinkedService(
            "Lake", "FileServer", "FileServer", Json.object().put("host", lake.toString()));
    FlowDefinition.End inline = new FlowDefinition.End("", "", true, Json.object());
    ObjectNode properties = Json.object();
    new FlowDefinition(
            "Flow",
            script,
            Map.of(),
            Map.of(),
            Map.of("In", inline, "First", inline, "Second", inline))
        .addTo(properties);
    Map<String, LinkedService> stores = Map.of("In", folder, "First", folder, "Second", folder);
    return new FlowActivity(connectors, engines)
        .run(
            new Task(
                "a", "p", "Flow", FlowDefinition.ACTIVITY, properties, null, null, null, stores),
            context);
  }
}
