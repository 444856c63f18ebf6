package dev.millrace.cli.warmup;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.node.ObjectNode;

/** A factory that is written as it is needed, each of whose pipelines is one Copy. */
final class PracticeFactory {
  /**
   * @param kind what the types of its source and its sink start with
   */
  record Dataset(String name, String kind) {}

  private final Path folder;
  private int written;

  /** It also has the things that most real factories have, and that a run passes over. */
  PracticeFactory(Path folder) throws IOException {
    this.folder = folder;
    write("integrationRuntime", Json.object().put("type", "SelfHosted"));
    Files.writeString(Files.createDirectories(folder.resolve("notebook")).resolve("a.sql"), "");
  }

  /** Returns its name. */
  String linkedService(String type, String settings) throws IOException {
    return write("linkedService", typed(type, settings));
  }

  Dataset dataset(String service, String type, String kind, String settings) throws IOException {
    ObjectNode dataset = typed(type, settings);
    dataset
        .putObject("linkedServiceName")
        .put("referenceName", service)
        .put("type", "LinkedServiceReference");
    return new Dataset(write("dataset", dataset), kind);
  }

  /** Returns the arguments of the command that runs it. */
  String[] copy(Dataset from, Dataset to) throws IOException {
    String pipeline =
        """
        {"activities": [{"name": "Copy", "type": "Copy",
          "inputs": [{"referenceName": "%s", "type": "DatasetReference"}],
          "outputs": [{"referenceName": "%s", "type": "DatasetReference"}],
          "typeProperties": {"source": {"type": "%sSource"}, "sink": {"type": "%sSink"}}}]}
        """
            .formatted(from.name(), to.name(), from.kind(), to.kind());
    return new String[] {
      "run", folder.toString(), write("pipeline", (ObjectNode) Json.parse(pipeline))
    };
  }

  private static ObjectNode typed(String type, String settings) {
    return Json.object().put("type", type).set("typeProperties", Json.parse(settings));
  }

  private String write(String kind, ObjectNode properties) throws IOException {
    String name = kind + ++written;
    Files.writeString(
        Files.createDirectories(folder.resolve(kind)).resolve(name + ".json"),
        Json.write(Json.object().put("name", name).set("properties", properties)));
    return name;
  }
}
