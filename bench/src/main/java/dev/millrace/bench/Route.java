package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;
import static dev.millrace.bench.Definitions.reference;

import dev.millrace.bench.Shape.Field;
import dev.millrace.spi.Json;
import dev.millrace.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rows that go from a source to a sink, by Millrace and by a peer. Unless it is told otherwise, it
 * is a Copy with default settings, from the command line.
 */
final class Route implements Job.Measurement {
  private static final double USUAL_RATIO = 1.5;
  static final double COPY_MEBIBYTES = 400;
  private static final String PIPELINE = "Route";
  private static final int PREVIEW_ROWS = 1000;
  private static final Map<String, String> ADF_TYPES =
      Map.of(
          "bigint", "Int64",
          "int", "Int32",
          "decimal", "Decimal",
          "double", "Double",
          "date", "Date",
          "timestamp", "DateTime",
          "uuid", "Guid");

  private final Rows rows;
  private final Source source;
  private final End sink;
  private final ObjectNode activity;
  private Via.Request request = gateway -> gateway.run(PIPELINE);
  private Via via = Via.COMMAND_LINE;
  private String flow = "";
  private Map<String, String> checkedColumns = Map.of();
  private String peerName = "";
  private String peerScript = "";
  private Target target = Target.times(USUAL_RATIO).withinMebibytes(COPY_MEBIBYTES);
  private int mostRounds = Integer.MAX_VALUE;
  private boolean needsSpark;
  private boolean isFar;

  Route(Rows rows, Source source, End sink) {
    this.rows = rows;
    this.source = source;
    this.sink = sink;
    activity =
        object(
            "{'name': 'Work', 'type': 'Copy', 'inputs': [%s], 'outputs': [%s], 'typeProperties':"
                + " {'source': {'type': '%sSource'}, 'sink': {'type': '%sSink'}}}",
            reference("Dataset", "Source"),
            reference("Dataset", "Sink"),
            source.kind(),
            sink.kind());
  }

  /**
   * @param script Bash, in which {@code $IN} is the input's path or table
   */
  Route beside(String name, String script) {
    peerName = name;
    peerScript = script;
    return this;
  }

  /**
   * @param arguments those of {@code spark.py} that follow the input
   */
  Route besideSpark(String arguments) {
    needsSpark = true;
    return beside("Local Spark", "spark $IN " + arguments).atMost(1 / 6.0).once();
  }

  Route atMost(double ratio) {
    target = Target.times(ratio).withinMebibytes(target.mebibytes());
    return this;
  }

  Route once() {
    mostRounds = 1;
    return this;
  }

  /** With its servers behind a {@link DelayLine}. Waiting varies little, so one round is enough. */
  Route far() {
    isFar = true;
    return once();
  }

  Route via(Via worker) {
    via = worker;
    return this;
  }

  /** Adds settings to the object at a path in the activity's {@code typeProperties}. */
  Route set(String path, ObjectNode settings) {
    activity.withObject("/typeProperties" + path).setAll(settings);
    return this;
  }

  /** Maps each column of text to its type. */
  Route typed() {
    return mapped(field -> Json.object().put("name", field.name()));
  }

  /** Maps each element of XML's rows to a column of its type. */
  Route unnested() {
    mapped(field -> Json.object().put("path", "['" + field.name() + "']"));
    return set("/translator", Json.object().put("collectionReference", "$['rows']['row']"));
  }

  /** A Lookup of all rows, in place of the Copy. */
  Route lookup() {
    replaceActivity(
        "Lookup",
        object(
            "{'source': {'type': '%sSource'}, 'dataset': %s, 'firstRowOnly': false}",
            source.kind(), reference("Dataset", "Source")));
    request = gateway -> gateway.runAndShow(PIPELINE);
    return this;
  }

  /** A Delete of the sink's folder, in place of the Copy. */
  Route delete() {
    replaceActivity(
        "Delete", object("{'dataset': %s, 'recursive': true}", reference("Dataset", "Sink")));
    return this;
  }

  /**
   * A data flow of {@code bench/flows}, in place of the Copy.
   *
   * @param columns what its result is compared by, as in {@code CHECKED}
   */
  Route flow(String name, String columns) {
    replaceActivity("ExecuteDataFlow", object("{'dataflow': %s}", reference("DataFlow", "Flow")));
    flow = name;
    checkedColumns = Map.of("CHECKED", columns);
    return this;
  }

  /** The first thousand rows of the source, or of this step of the flow. It has no target. */
  Route preview(String step) {
    request =
        step.isEmpty()
            ? gateway -> gateway.previewDataset("Source", PREVIEW_ROWS)
            : gateway -> gateway.previewFlow("Flow", step, PREVIEW_ROWS);
    target = Target.NONE;
    return this;
  }

  /**
   * @param what it does, with {@code %s} for the number of rows
   */
  Job named(String name, String what) {
    return new Job(name, what.formatted(String.format(Locale.ROOT, "%,d", rows.count())), this);
  }

  @Override
  public List<Result> take(Workspace workspace) throws IOException {
    if (needsSpark) {
      SparkJobs.require(workspace);
    }
    List<Service> services = List.of(source.service(), sink.service());
    for (Service service : services) {
      service.link(workspace);
    }
    String input = source.fill(workspace, rows);
    define(workspace, input);
    // Millrace syncs the files that it writes to a folder.
    String sync = sink.service() == Service.FILES && !isAnswer() ? "; sync -f ." : "";
    Command near = rows.command(workspace, peerScript + sync).with("IN", input);
    Command peer =
        isFar ? sink.service().linkFar(workspace, source.service().linkFar(workspace, near)) : near;
    Command check = sink.check(workspace, rows).with(checkedColumns);
    return via.race(
        workspace,
        services,
        request,
        subject ->
            new Race(
                subject, peerName, peer, target, () -> sink.clear(workspace, rows), check::run),
        Math.min(mostRounds, workspace.rounds()));
  }

  private boolean isAnswer() {
    return sink instanceof FileEnd files && files.format() == Format.ANSWER;
  }

  private void replaceActivity(String type, ObjectNode settings) {
    activity.retain("name").put("type", type).set("typeProperties", settings);
    target = Target.times(target.ratio());
  }

  private Route mapped(Function<Field, ObjectNode> from) {
    ObjectNode translator = Json.object().put("type", "TabularTranslator");
    for (Field field : rows.shape().fields()) {
      List<String> words = List.of(field.type().split("\\W+"));
      ObjectNode to = object("{'name': '%s'}", field.name());
      to.put("type", ADF_TYPES.getOrDefault(words.getFirst(), "String"));
      if (words.getFirst().equals("decimal")) {
        to.put("precision", Integer.parseInt(words.get(1)));
        to.put("scale", Integer.parseInt(words.get(2)));
      }
      translator.withArray("mappings").addObject().set("source", from.apply(field)).set("sink", to);
    }
    return set("/translator", translator);
  }

  private void define(Workspace workspace, String input) throws IOException {
    String key = "linkedServiceName";
    workspace.write(
        "dataset", "Source", source.source(input).set(key, source.service().reference()));
    workspace.write("dataset", "Sink", sink.sink().set(key, sink.service().reference()));
    workspace.write("pipeline", PIPELINE, object("{'activities': [%s]}", activity));
    if (!flow.isEmpty()) {
      defineFlow(workspace);
    }
  }

  private void defineFlow(Workspace workspace) throws IOException {
    String parts = "[[ -e in/parts.csv ]] || make_csv in/parts.csv";
    Shape.PARTS.rows(200_000).command(workspace, parts).run();
    ObjectNode settings =
        object(
            "{'sources': [{'name': 'Items', 'dataset': %s}, {'name': 'Parts', 'linkedService':"
                + " %s}], 'sinks': [{'name': 'Report', 'dataset': %s}]}",
            reference("Dataset", "Source"),
            Service.FILES.reference(),
            reference("Dataset", "Sink"));
    settings.put(
        "script", Files.readString(Checkout.root().resolve("bench/flows/" + flow + ".flow")));
    workspace.write(
        "dataflow", "Flow", object("{'type': 'MappingDataFlow'}").set("typeProperties", settings));
  }
}
