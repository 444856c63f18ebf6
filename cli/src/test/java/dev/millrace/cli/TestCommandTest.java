package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;

class TestCommandTest {
  @TempDir Path root;
  private Workspace workspace;

  @BeforeEach
  void defineFactory() {
    workspace = new Workspace(root);
    workspace.define(
        "linkedService", "Lake", "{\"type\": \"AzureBlobStorage\", \"typeProperties\": {}}");
    workspace.define(
        "dataset",
        "Flag",
        """
        {"type": "DelimitedText", "linkedServiceName": {"referenceName": "Lake"},
         "typeProperties": {"firstRowAsHeader": true,
           "location": {"type": "AzureBlobStorageLocation", "container": "in", "fileName": "flag.csv"}}}
        """);
    workspace.define(
        "pipeline",
        "Nightly",
        """
        {"variables": {"when": {"type": "String"}}, "activities": [
          {"name": "Train", "type": "AzureMLExecutePipeline", "policy": {"retry": 2, "retryIntervalInSeconds": 3600},
           "typeProperties": {"mlPipelineId": "@concat('model-', utcNow('HH'))"}},
          {"name": "Rest", "type": "Wait", "dependsOn": [{"activity": "Train"}], "typeProperties": {"waitTimeInSeconds": 86400}},
          {"name": "Good", "type": "IfCondition", "dependsOn": [{"activity": "Rest"}], "typeProperties": {
            "expression": "@greater(activity('Train').output.score, 0.5)",
            "ifTrueActivities": [{"name": "Note", "type": "SetVariable", "typeProperties": {"variableName": "when", "value": "@utcNow('s')"}}],
            "ifFalseActivities": [{"name": "Await", "type": "Validation", "typeProperties": {"dataset": {"referenceName": "Flag"}, "sleep": 1}}]}}]}
        """);
  }

  static Stream<Path> examples() throws IOException {
    try (Stream<Path> all = Files.list(Workspace.example(""))) {
      return all
          .filter(path ->
              Files.isDirectory(path.resolve("pipeline"))
                  || Files.isDirectory(path.resolve("local")))
          .sorted()
          .toList()
          .stream();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("examples")
  void everyExamplePassesItsTests(Path example) {
    assertThat(workspace.call("test", example).succeeded().out()).contains("Passed");
  }

  @Test
  void retriesAndWaitsMoveTheClockAndTakeNoTime() {
    Call call =
        test("""
        {"name": "t", "now": "2026-03-01T00:00:00Z",
         "mocks": {"Train": [{"error": "busy"}, {"error": "busy"}, {"output": {"score": 0.9}}]},
         "expect": {"variables": {"when": "2026-03-02T02:00:00"}, "ran": ["Train", "Rest", "Good", "Note"],
           "activities": {"Await": "Skipped", "Train": {"status": "Succeeded", "runs": 3,
             "inputs": [{"mlPipelineId": "model-02"}, {"mlPipelineId": "model-00"}, {"mlPipelineId": "model-01"}]}}}}
        """)
            .succeeded();

    assertThat(call.out()).containsPattern("Nightly +4 of 5 +1 of 2 +'Await', 'Good \\(false\\)'");
  }

  @Test
  void eachTestHasItsOwnStandInsAndAWeekOfPollingTakesNoTime() {
    Call call =
        test(
            """
            {"name": "there", "mocks": {"Train": {"output": {"score": 0}}},
             "given": [{"linkedService": "Lake", "file": "in/flag.csv", "text": "a\\n1\\n"}],
             "expect": {"activities": {"Await": "Succeeded"}}},
            {"name": "absent", "mocks": {"Train": {"output": {"score": 0}}},
             "expect": {"status": "Failed", "activities": {"Await": {"status": "TimedOut", "error": "7.00:00:00"}}}}
            """);

    assertThat(call.succeeded().out()).contains("2 of 2 tests passed");
  }

  @Test
  void failureShowsEachDifferenceHereAndInJUnitXml() throws Exception {
    Path report = root.resolve("report.xml");
    Call call =
        test(
            """
            {"name": "wrong <&> \\u0001", "mocks": {"Train": {"output": {"score": 1}}},
             "given": [{"linkedService": "Lake", "file": "in/flag.csv", "text": "a,b\\n1,x\\n2,y\\n2,y\\n"}],
             "expect": {"status": "Failed", "ran": ["Train", "Rest", "Good", "Await"], "variables": {"when": "never"},
               "activities": {"Train": {"output": {"score": 2}}, "Await": "Succeeded"},
               "data": [{"dataset": "Flag", "rows": [{"a": "1"}, {"a": "2"}, {"a": "3"}]},
                        {"linkedService": "Lake", "file": "in/flag.csv", "text": "a,b\\r\\n1,z"},
                        {"linkedService": "Lake", "folder": "", "files": []}]}}
            """,
            "--junit",
            report);

    assertThat(call.status()).isEqualTo(1);
    assertThat(call.out())
        .containsIgnoringWhitespaces(
            "The run: expected Failed, but it was Succeeded.",
            "The activities that ran: expected Await found Note",
            "Activity 'Train', output.score: expected 2, but it was 1",
            "Activity 'Await': expected Succeeded, but it did not run.",
            "Variable 'when': expected \"never\", but it was \"2030-01-16T12:00:00\"",
            "Dataset 'Flag': expected {\"a\":\"3\"} found {\"a\":\"2\"}",
            "File 'in/flag.csv', line 2: expected 1,z found 1,x",
            "Folder '': found in/flag.csv");
    Element xml =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getDocumentElement();
    assertThat(((Element) xml.getFirstChild()).getAttribute("failures")).isEqualTo("1");
    assertThat(xml.getTextContent()).contains("Variable 'when'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "expect": {} | 2 | asserts nothing
          "expect": {"activities": {"Train": {}}} | 2 | it needs one of
          "expect": {"data": [{"dataset": "Flag"}]} | 2 | 'rows', 'count'
          "expect": {"status": "Failed"}, "expect": {"ran": []} | 2 | has this name already
          "expect": {"activities": {"Train": {"error": {"code": "1"}}}} | 2 | 'error' must be given, as text
          "expect": {"activities": {"Train": {"inputs": "x"}}} | 2 | 'inputs' must be a list
          "expect": {"data": [{"dataset": "Flag", "rows": [], "ordered": "yes"}]} | 2 | true or false
          "expect": {"variabels": {}} | 2 | Did you mean 'variables'?
          "mocks": {"Trian": {}}, "expect": {"status": "Succeeded"} | 1 | Did you mean 'Train'?
          "mocks": {"Good": {}}, "expect": {"status": "Succeeded"} | 1 | cannot be mocked
          "mocks": {"Train": {"score": 1}}, "expect": {"status": "Succeeded"} | 1 | or a list of those
          "mocks": {"Train": {}}, "expect": {"activities": {"Not": "Skipped"}} | 1 | Did you mean 'Note'?
          "expect": {"status": "Failed"} | 1 | AzureMLExecutePipeline
          """)
  void testThatCouldPassForTheWrongReasonIsAnError(String rest, int status, String message) {
    Call call = test("{\"name\": \"t\", " + rest + "}");

    assertThat(call.out() + call.err()).contains(message).doesNotContain("Passed");
    assertThat(call.status()).isEqualTo(status);
  }

  @Test
  void folderIsNoAbsentFileAndAScriptNoEmptyQuery() {
    Path starter = root.resolve("starter");
    workspace.call("init", starter).succeeded();
    workspace.write(
        "starter/tests/LoadOrders.json",
        """
        {"pipeline": "LoadOrders", "tests": [{"name": "t", "expect": {"data": [
          {"linkedService": "Inbox", "file": "orders", "exists": false},
          {"linkedService": "Inbox", "file": "orders/none.csv", "exists": false},
          {"linkedService": "Warehouse", "query": "DELETE FROM dbo.Orders", "count": 0},
          {"linkedService": "Warehouse", "query": "SELECT * FROM dbo.Orders", "count": 0}]}}]}
        """);

    assertThat(workspace.call("test", starter).out())
        .contains("It is a folder", "It gives no result")
        .doesNotContain("none.csv", "SELECT *");
  }

  @Test
  void misspeltFolderIsNotAnEmptyOne() {
    workspace.define(
        "pipeline",
        "Nightly",
        """
        {"activities": [{"name": "Clear", "type": "Delete", "typeProperties": {"dataset": {"referenceName": "Old"},
          "storeSettings": {"type": "AzureBlobStorageReadSettings", "recursive": true}}}]}
        """);
    workspace.define(
        "dataset",
        "Old",
        """
        {"type": "Binary", "linkedServiceName": {"referenceName": "Lake"},
         "typeProperties": {"location": {"type": "AzureBlobStorageLocation", "container": "in", "folderPath": "old"}}}
        """);

    Call call =
        test(
            """
            {"name": "t", "given": [{"linkedService": "Lake", "file": "in/old/a.csv", "text": "a"}],
             "expect": {"data": [{"linkedService": "Lake", "folder": "in/old", "files": []},
                                 {"linkedService": "Lake", "folder": "in/odl", "files": []},
                                 {"linkedService": "Lake", "folder": "in/rejects", "exists": false}]}}
            """);

    assertThat(call.status()).isEqualTo(1);
    assertThat(call.out())
        .contains("Folder 'in/odl' was there neither")
        .doesNotContain("in/old", "in/rejects");
  }

  @Test
  void runTakesMocksWithLocalAlone() {
    Path mocks = workspace.env("{\"mocks\": {\"Nightly/Train\": {\"output\": {\"ok\": true}}}}");
    workspace.define(
        "pipeline",
        "Nightly",
        "{\"activities\": [{\"name\": \"Train\", \"type\": \"AzureMLExecutePipeline\"}]}");

    Call local =
        workspace.call("run", workspace.factory(), "Nightly", "--local", "--env", mocks, "--json");
    Call live = workspace.call("run", workspace.factory(), "Nightly", "--env", mocks);

    assertThat(local.succeeded().err()).contains("Mocked, and so not done: 'Nightly/Train'");
    assertThat(Json.text(local.attempts("Train").getFirst(), "userProperties", "mocked"))
        .isEqualTo("true");
    assertThat(live.status()).isEqualTo(2);
    assertThat(live.err()).contains("need --local");
  }

  private Call test(String tests, Object... options) {
    workspace.write(
        "factory/tests/Nightly.json", "{\"pipeline\": \"Nightly\", \"tests\": [" + tests + "]}");
    return workspace.call("test", workspace.factory(), options);
  }
}
