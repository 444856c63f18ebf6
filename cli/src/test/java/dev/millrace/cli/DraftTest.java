package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DraftTest extends WithServer {
  private static final String ECHO = "/api/draft/definitions/pipeline/Echo";

  @Test
  void theListingFollowsAFileThatHadLongBeenUnchanged() throws IOException {
    Path file = workspace.factory().resolve("pipeline/Echo.json");
    try (Stream<Path> files = Files.walk(workspace.factory())) {
      files.forEach(each -> assertThat(each.toFile().setLastModified(1000)).isTrue());
    }
    String before = server.get("/api/draft/definitions").etag();
    assertThat(server.get("/api/draft/definitions", "If-None-Match", before).status())
        .isEqualTo(304);

    Files.writeString(file, Files.readString(file).replace("hello", "hallo"));
    Files.setLastModifiedTime(file, FileTime.fromMillis(2000));

    assertThat(server.get("/api/draft/definitions", "If-None-Match", before).text())
        .contains("hallo");
  }

  @Test
  void onlyDebugRunsUseAnEditUntilItIsPublished() {
    server.put(ECHO, body(echo("?")), "If-Match", server.get(ECHO).etag()).ok();
    restart();

    assertThat(echoed()).isEqualTo("hello");
    String debug = Json.text(server.post("/api/draft/pipelines/Echo/debug", "").ok(), "runId");
    assertThat(Json.text(ended(debug), "pipelineReturnValue", "text")).isEqualTo("hello?");

    TestServer.Answer changes = server.get("/api/draft/changes");
    assertThat(changes.ok().at("/value/0/fields/0/path").asString())
        .isEqualTo("activities['Return'].typeProperties.value[0].value.content");
    assertThat(
            server
                .post("/api/draft/publish", "{\"note\": \"Ask\"}", "If-Match", changes.etag())
                .ok()
                .path("version")
                .asInt())
        .isEqualTo(2);
    assertThat(echoed()).isEqualTo("hello?");
    assertThat(server.get("/api/versions").ok().findValuesAsString("note"))
        .containsExactly("Ask", "The folder as found");
  }

  @Test
  void ofEditorsWhoSawTheSameStateOneSaves() {
    String seen = server.get(ECHO).etag();
    List<Integer> statuses =
        IntStream.range(0, 8)
            .parallel()
            .mapToObj(i -> server.put(ECHO, body(echo("" + i)), "If-Match", seen).status())
            .toList();
    assertThat(statuses).containsOnly(200, 412).containsOnlyOnce(200);
  }

  @Test
  void aChangeOnDiskIsNeitherOverwrittenNorPublishedUnseen() throws IOException {
    String seen = server.get(ECHO).etag();
    String reviewed = server.get("/api/draft/changes").etag();
    workspace.define("pipeline", "Echo", echo("disk"));

    server.put(ECHO, body(echo("editor")), "If-Match", seen).refused(412, "PreconditionFailed");
    server.put(ECHO, body(echo("editor"))).refused(428, "PreconditionRequired");
    server.delete(ECHO, "If-Match", seen).refused(412, "PreconditionFailed");
    server.post("/api/draft/publish", "", "If-Match", reviewed).refused(412, "PreconditionFailed");
    assertThat(read("pipeline/Echo.json")).contains("'disk'");
  }

  @Test
  void anEditKeepsTheFilesEncodingPermissionsAndUnknownKeys() throws IOException {
    Path file = workspace.factory().resolve("pipeline/Echo.json");
    String text =
        "\uFEFF{\"x-owner\": \"né\", \"name\": \"Echo\", \"Properties\": " + echo("") + "}\r\n";
    Files.writeString(file, text, StandardCharsets.UTF_16LE);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

    server.put(ECHO, body(echo("é")), "If-Match", server.get(ECHO).etag()).ok();

    assertThat(Files.readString(file, StandardCharsets.UTF_16LE))
        .isEqualTo(text.replace("''", "'é'"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void newErrorsStopPublishingAndOldOnesOnlyWhatUsesThem() {
    server.put("/api/draft/definitions/pipeline/Caller", body(calls("Missing"))).ok();
    assertThat(server.post("/api/draft/publish", "").refused(400, "InvalidFactory"))
        .contains("Missing");
    server.post("/api/draft/publish?force=true", "").ok();

    workspace.define("pipeline", "Echo", echo("2"));
    server.post("/api/draft/publish", "").ok();
    assertThat(echoed()).isEqualTo("hello2");
    server.post(F + "/pipelines/Caller/createRun", "").refused(400, "InvalidPipeline");
  }

  @Test
  void aFlowIsJudgedAgainWhenItOrWhatItUsesChanges() {
    String flow =
        """
        {"type": "MappingDataFlow", "typeProperties": {"udfLibraries": [{"referenceName": "Own"}],
          "script": "source(output(id as integer)) ~> In\\nIn derive(two = %s(id)) ~> More"}}
        """;
    String library =
        """
        {"type": "UDFLibrary", "typeProperties": {"script": "%s(integer) as integer = i1 * 2"}}
        """;
    workspace.define("dataflow", "Own", library.formatted("twice"));
    workspace.define("dataflow", "Flow", flow.formatted("twice"));
    assertThat(server.get("/api/draft/problems").text()).doesNotContain("twice");

    workspace.define("dataflow", "Own", library.formatted("doubled"));
    assertThat(server.get("/api/draft/problems").text()).contains("'twice'");

    workspace.define("dataflow", "Flow", flow.formatted("doubled"));
    assertThat(server.get("/api/draft/problems").text()).doesNotContain("twice");
  }

  @Test
  void restoringMakesANewVersionAndSparesUnpublishedWork() throws IOException {
    server.put(F + "/pipelines/Echo", body(echo("2"))).ok();
    server.put(F + "/pipelines/Extra", body(echo(""))).ok();
    workspace.define("pipeline", "Extra", echo("unpublished"));

    assertThat(server.post("/api/versions/1/restore?dryRun=true", "").ok().path("changes"))
        .hasSize(2);
    assertThat(echoed()).isEqualTo("hello2");

    JsonNode restored = server.post("/api/versions/1/restore", "").ok();

    assertThat(restored.path("version").asInt()).isEqualTo(4);
    assertThat(echoed()).isEqualTo("hello");
    assertThat(read("pipeline/Echo.json")).doesNotContain("'2'");
    assertThat(read("pipeline/Extra.json")).contains("unpublished");
    assertThat(restored.at("/leftInDraft/0").asString()).contains("'Extra'");
    assertThat(server.get("/api/versions/4/changes").ok().findValuesAsString("change"))
        .containsExactly("changed", "removed");
    assertThat(server.get("/api/versions/4/changes?from=1").ok().path("value")).isEmpty();
    assertThat(server.get("/api/versions/3").ok().path("definitions")).hasSize(5);
    server.get("/api/versions/5").refused(404, "VersionNotFound");
  }

  @Test
  void aMalformedBodyIsNotTakenToMeanNone() {
    String factory = "/api/draft/definitions/factory/factory";
    server
        .put(factory, body("{\"globalParameters\": {\"stage\": \"test\"}}"), "If-Match", "*")
        .ok();

    server
        .put(factory, body("{\"globalParameters\": 5}"), "If-Match", "*")
        .refused(400, "BadRequest");
    server.post("/api/versions", "{\"definitions\": []}").refused(400, "BadRequest");
    server
        .put(F + "/pipelines/Echo", body("{\"activities\": [], \"concurrency\": \"one\"}"))
        .refused(400, "BadRequest");

    assertThat(server.get(factory).ok().at("/properties/globalParameters/stage").asString())
        .isEqualTo("test");
    assertThat(echoed()).isEqualTo("hello");
  }

  @Test
  void aNewHomePublishesBrokenFilesTooAndTheyCanBeMended() {
    Workspace other = new Workspace(root.resolve("other"));
    other.define("pipeline", "Echo", echo(""));
    other.write("factory/pipeline/Broken.json", "{\"name\": \"Broken\", ");
    serveInstead(other.factory());

    assertThat(echoed()).isEqualTo("hello");
    assertThat(server.post(F + "/pipelines/Broken/createRun", "").refused(404, "EntityNotFound"))
        .contains("cannot be read");
    String broken = "/api/draft/definitions/pipeline/Broken";
    server.put(broken, body(echo("")), "If-Match", server.get(broken).etag()).ok();
    assertThat(server.get("/api/draft/problems").ok().path("problems")).isEmpty();
  }

  @Test
  void aVersion1FolderIsShownAndEditedInItsOwnFormat() throws IOException {
    Workspace other = new Workspace(root.resolve("other"));
    try (Stream<Path> files = Files.list(Workspace.example("v1-blob-to-sql"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        other.write("factory/" + file.getFileName(), Files.readString(file));
      }
    }
    serveInstead(other.factory());
    int count = server.get("/api/draft/definitions").ok().path("value").size();

    assertThat(server.get(F + "/datasets").ok().at("/value/0/properties/availability"))
        .isNotEmpty();
    server.put(F + "/pipelines/Echo", body(echo(""))).ok();
    assertThat(echoed()).isEqualTo("hello");
    assertThat(server.get("/api/draft/definitions").ok().path("value")).hasSize(count + 1);
    assertThat(server.get("/api/draft/changes").ok().path("value")).isEmpty();
  }

  @Test
  void aTemplateRunsButIsNotEdited() {
    serveInstead(
        workspace.write(
            "template.json",
            """
            {"$schema": "http://schema.management.azure.com/schemas/2015-01-01/deploymentTemplate.json#", "resources": [
              {"name": "factory/Echo", "type": "Microsoft.DataFactory/factories/pipelines", "properties": %s}]}\
            """
                .formatted(echo("arm"))));

    assertThat(echoed()).isEqualTo("helloarm");
    server.put(F + "/pipelines/Echo", body(echo(""))).refused(409, "FactoryIsTemplate");
    server.delete(F + "/pipelines/Echo").refused(409, "FactoryIsTemplate");
  }

  private void serveInstead(Path factory) {
    server.close();
    server =
        new TestServer(
            factory, root.resolve("other-home"), InstantSource.system(), Map.of(), "--local");
  }
}
