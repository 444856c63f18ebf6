package dev.millrace.dataflow.run;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.dataflow.expression.ExpressionCompiler;
import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.dataflow.expression.Scope;
import dev.millrace.dataflow.expression.SqlDialect;
import dev.millrace.dataflow.plan.FlowOutline;
import dev.millrace.dataflow.plan.FlowPlanner;
import dev.millrace.dataflow.plan.Query;
import dev.millrace.dataflow.plan.Step;
import dev.millrace.dataflow.script.ScriptException;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.Failures;
import dev.millrace.spi.Json;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.FlowDefinition;
import dev.millrace.spi.task.FlowInspector;
import dev.millrace.spi.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Analyses flows from their text, and previews them on an engine. */
public final class EmbeddedInspector implements FlowInspector {
  /** The first name that a refusal quotes, with the word that says what it is. */
  private static final Pattern REFUSED =
      Pattern.compile("(?:\\b(function|transformation|option|format) )?'([^']{1,60})'");

  private record Checked(FlowDefinition flow, JsonNode errors) {}

  private final Connectors connectors;
  private final FlowEngine.Starter engines;

  /**
   * By name. A server validates the whole factory after each edit, which changes a flow at most.
   */
  private final Map<String, Checked> lastChecked = new ConcurrentHashMap<>();

  public EmbeddedInspector(Connectors connectors, FlowEngine.Starter engines) {
    this.connectors = connectors;
    this.engines = engines;
  }

  @Override
  public ObjectNode analyse(FlowDefinition flow) {
    FlowOutline outline = FlowPlanner.outline(Flows.of(flow));
    ObjectNode analysis = Json.object();
    ArrayNode parameters = analysis.putArray("parameters");
    outline
        .parameters()
        .forEach(each ->
            parameters.add(describe(each.declaration()).put("hasDefault", each.hasDefault())));
    ArrayNode steps = analysis.putArray("steps");
    ArrayNode edges = analysis.putArray("edges");
    for (Step step : outline.steps()) {
      ObjectNode node = steps.addObject().put("name", step.name()).put("kind", step.kind());
      node.put("line", step.position().line())
          .put("column", step.position().column())
          .put("drifts", step.drifts());
      step.branches().forEach(node.putArray("branches")::add);
      node.putArray("columns")
          .addAll(step.columns().stream().map(EmbeddedInspector::describe).toList());
      for (String input : step.inputs()) {
        String[] stream = input.split("@", 2);
        edges
            .addObject()
            .put("from", stream[0])
            .put("branch", stream.length > 1 ? stream[1] : "")
            .put("to", step.name());
      }
    }
    Ends ends = new Ends(flow);
    List<Ends.Fault> faults = new ArrayList<>();
    outline.faults().forEach(fault -> faults.add(new Ends.Fault(codeOf(fault), fault)));
    outline.sources().forEach(source -> faults.addAll(ends.check(source)));
    outline.sinks().forEach(sink -> faults.addAll(ends.check(sink)));
    analysis
        .putArray("errors")
        .addAll(faults.stream().map(fault -> describe(fault, flow)).toList());
    return analysis;
  }

  @Override
  public JsonNode errorsOf(FlowDefinition flow) {
    Checked checked = lastChecked.get(flow.name());
    if (checked == null || !checked.flow().equals(flow)) {
      checked = new Checked(flow, analyse(flow).path("errors"));
      lastChecked.put(flow.name(), checked);
    }
    return checked.errors();
  }

  private static String codeOf(ScriptException fault) {
    if (!fault.code().equals("NotSupported")) {
      return "invalid-data-flow";
    }
    Matcher name = REFUSED.matcher(fault.problem());
    return name.find()
        ? "unsupported-" + requireNonNullElse(name.group(1), "feature") + ":" + name.group(2)
        : "unsupported-data-flow";
  }

  private static ObjectNode describe(Field column) {
    return Json.object().put("name", column.name()).put("type", column.type().toString());
  }

  private static ObjectNode describe(Ends.Fault fault, FlowDefinition flow) {
    ScriptException cause = fault.cause();
    return Json.object()
        .put("severity", fault.code().startsWith("unsupported") ? "unsupported" : "error")
        .put("code", fault.code())
        .put("flow", requireNonNullElse(cause.flow(), flow.name()))
        .put("step", requireNonNullElse(cause.transformation(), ""))
        .put("line", cause.position().line())
        .put("column", cause.position().column())
        .put("message", cause.problem());
  }

  @Override
  public ObjectNode preview(
      Task task, String step, int rows, long sampleRows, Cancellation cancellation) {
    FlowDefinition flow = FlowDefinition.of(task);
    ExpressionCompiler compiler = new ExpressionCompiler(engines.dialect(), Instant.now());
    try (FlowEngine engine = engines.start(cancellation);
        FlowSources sources = new FlowSources(task, connectors, engine, compiler, cancellation)) {
      sources.sample(sampleRows);
      Query query =
          FlowPlanner.plan(Flows.of(flow), flow.arguments(), compiler, sources).preview(step, rows);
      ObjectNode preview = Json.object().put("step", step);
      ArrayNode columns = preview.putArray("columns");
      Query shown = withVerdicts(query, compiler.dialect());
      List<String> keys = Flows.keys(shown);
      shown
          .columns()
          .forEach(
              column -> columns.add(describe(new Field(keys.get(columns.size()), column.type()))));
      preview.set(
          "rows", Flows.objects(shown, new Results(engine, sources, compiler).shown(shown, rows)));
      ArrayNode sampled = preview.putArray("sampled");
      sources.opened().stream()
          .filter(source -> sampleRows > 0 && sources.rowsIn(source) == sampleRows)
          .forEach(source -> sampled.add(source.name()));
      return preview;
    } catch (RuntimeException | OutOfMemoryError thrown) {
      throw Failures.explain(thrown);
    }
  }

  /** What alter row and assert have said of each row, as further columns. */
  private static Query withVerdicts(Query query, SqlDialect sql) {
    List<Field> columns = new ArrayList<>(query.columns());
    StringBuilder select = new StringBuilder("SELECT *");
    if (query.marked()) {
      select.append(", CASE ").append(Query.MARK);
      for (Scope.Mark mark : Scope.Mark.values()) {
        select
            .append(" WHEN ")
            .append(mark.ordinal())
            .append(" THEN ")
            .append(sql.text(mark.name().toLowerCase(Locale.ROOT)));
      }
      select.append(" END AS ").append(Query.column(columns.size()));
      columns.add(new Field("(row)", FlowType.STRING));
    }
    if (query.asserted()) {
      select
          .append(", ")
          .append(Query.FAILURES)
          .append(" AS ")
          .append(Query.column(columns.size()));
      columns.add(new Field("(failed asserts)", FlowType.STRING));
    }
    return new Query(select + " FROM (" + query.sql() + ") p", columns, false, false);
  }
}
