package dev.millrace.cli.migrate;

import dev.millrace.definition.expression.Expressions;
import dev.millrace.engine.run.ActivityRun;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a migration as a factory in ADF's Git layout, with its secrets left to {@code --env}. */
public final class CopyFactory {
  public static final String ENV_FILE = "millrace.env.json";

  /** What becomes of the rows that a target has already. */
  public enum IfExists {
    FAIL,
    REPLACE,
    APPEND,
    UPSERT
  }

  /**
   * How the tables are loaded.
   *
   * @param watermark empty to copy every row
   * @param parallel how many tables at once
   */
  public record Loading(IfExists ifExists, String watermark, int parallel) {}

  private final Migration migration;
  private final Loading loading;

  public CopyFactory(Migration migration, Loading loading) {
    this.migration = migration;
    this.loading = loading;
    End target = migration.target;
    if (target.datasetType().equals("Excel")
        || (FileKind.isOther(target.address.path) && !migration.hasFormat())) {
      throw target.address.invalid(
          "a file's name must end in .parquet, .csv, .tsv, .json, .jsonl or .avro. If this is a"
              + " folder, give --format.");
    }
    if (!migration.target.isDatabase() && loading.ifExists.compareTo(IfExists.APPEND) >= 0) {
      throw Migration.invalid(
          "Rows can be added only to a table. A file is replaced whole, with --if-exists replace.");
    }
    if (!loading.watermark.isEmpty()
        && (!migration.source.isDatabase()
            || !migration.query.isEmpty()
            || loading.ifExists != IfExists.UPSERT)) {
      throw Migration.invalid(
          "--incremental upserts the tables of a database, so it goes with no file, --query or"
              + " other --if-exists.");
    }
  }

  public void write(Path folder, String pipeline, List<Migration.Pair> pairs) throws IOException {
    migration.source.refuseOverlap(pairs.stream().map(pair -> pair.from).toList());
    ObjectNode environment = Json.object();
    for (End end : List.of(migration.source, migration.target)) {
      Address address = end.address;
      ObjectNode service = Json.object().put("type", address.scheme.linkedService());
      define(
          folder,
          "linkedService",
          address.name,
          service.set("typeProperties", Expressions.escape(address.settings)));
      define(folder, "dataset", address.name, dataset(end));
      for (String setting : address.secrets.keySet()) {
        environment
            .withObject("/linkedServices/" + address.name + "/typeProperties")
            .put(setting, "${" + address.variableFor(setting) + "}");
      }
    }
    define(folder, "pipeline", pipeline, pipeline(pairs));
    Files.writeString(folder.resolve(ENV_FILE), environment.toPrettyString() + "\n");
  }

  /** The entry of a run's parameters that one of its Copy activities worked on. */
  static JsonNode tableOf(ActivityRun copy, JsonNode parameters) {
    return parameters.path("tables").path(Integer.parseInt(copy.scope().replaceAll("\\D", "")));
  }

  private static ObjectNode dataset(End end) {
    ObjectNode dataset = Json.object().put("type", end.datasetType());
    dataset.set("linkedServiceName", reference(end.address.name, "LinkedService"));
    return dataset
        .set("parameters", forEachParameter(end, name -> Json.object().put("type", "string")))
        .set(
            "typeProperties",
            end.properties(name -> expression("dataset()." + name), Expressions::escape));
  }

  private ObjectNode pipeline(List<Migration.Pair> pairs) {
    ObjectNode pipeline = Json.object();
    ObjectNode loop =
        pipeline
            .putArray("activities")
            .addObject()
            .put("name", "Each table")
            .put("type", "ForEach");
    loop.putObject("typeProperties")
        .put("batchCount", loading.parallel)
        .set("items", expression("pipeline().parameters.tables"))
        .putArray("activities")
        .add(copy());
    ArrayNode tables =
        pipeline.withObject("/parameters/tables").put("type", "array").putArray("defaultValue");
    for (Migration.Pair pair : pairs) {
      ObjectNode table =
          tables
              .addObject()
              .set("from", migration.source.parameters(pair.from))
              .set("to", migration.target.parameters(pair.to));
      pair.key.forEach(table.putArray("key")::add);
    }
    return pipeline;
  }

  private ObjectNode copy() {
    ObjectNode copy = Json.object().put("name", "Copy table").put("type", "Copy");
    copy.putObject("policy").put("timeout", "7.00:00:00");
    copy.putArray("inputs").add(datasetFor(migration.source, "from"));
    copy.putArray("outputs").add(datasetFor(migration.target, "to"));
    ObjectNode settings = copy.putObject("typeProperties");
    settings
        .set("source", Expressions.escape(migration.source.source(migration.query)))
        .set("sink", sink());
    settings.setAll(Json.objectOrEmpty(Expressions.escape(migration.translation())));
    if (!loading.watermark.isEmpty()) {
      settings.set(
          "millrace", Expressions.escape(Json.object().put("watermark", loading.watermark)));
    }
    return copy;
  }

  private ObjectNode sink() {
    ObjectNode sink = Json.object().put("type", migration.target.sinkType());
    if (!migration.target.isDatabase()) {
      return sink;
    }
    sink.put("tableOption", "autoCreate");
    ObjectNode own = sink.putObject("millrace").set("primaryKey", expression("item().key"));
    switch (loading.ifExists) {
      case FAIL -> own.put("existingRows", "refuse");
      case REPLACE -> own.put("existingRows", "delete");
      case APPEND -> {}
      case UPSERT ->
          sink.put("writeBehavior", "upsert")
              .putObject("upsertSettings")
              .set("keys", expression("item().key"));
    }
    return sink;
  }

  private static ObjectNode datasetFor(End end, String side) {
    return reference(end.address.name, "Dataset")
        .set(
            "parameters", forEachParameter(end, name -> expression("item()." + side + "." + name)));
  }

  private static ObjectNode forEachParameter(End end, Function<String, JsonNode> value) {
    ObjectNode parameters = Json.object();
    end.parameters(end.place("", ""))
        .propertyNames()
        .forEach(name -> parameters.set(name, value.apply(name)));
    return parameters;
  }

  private static ObjectNode reference(String name, String kind) {
    return Json.object().put("referenceName", name).put("type", kind + "Reference");
  }

  private static ObjectNode expression(String text) {
    return Json.object().put("value", "@" + text).put("type", "Expression");
  }

  private static void define(Path folder, String kind, String name, ObjectNode properties)
      throws IOException {
    Path file = Files.createDirectories(folder.resolve(kind)).resolve(name + ".json");
    Files.writeString(
        file,
        Json.object().put("name", name).set("properties", properties).toPrettyString() + "\n");
  }
}
