package dev.millrace.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.spi.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class TriggerRunsCommand extends TriggerAction {
  private final Supplier<String> name =
      syntax.optionalArgument("TRIGGER", String.class, "", "Only its runs.");

  private final Supplier<String> status =
      syntax.text(
          "--status",
          "STATUS",
          "Only Waiting, Inprogress, Succeeded, Failed, Cancelled, Missed or Skipped.");

  private final LimitOption limit = new LimitOption(syntax);

  TriggerRunsCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("List trigger runs, newest first, missed firings included.")
        .footer("Example:", "  millrace trigger runs my-factory Nightly --status Failed");
  }

  @Override
  JsonNode act(TriggerClient triggers) {
    ObjectNode query = Json.object();
    ArrayNode filters = query.putArray("filters");
    Map.of("TriggerName", name.get(), "Status", status.get())
        .forEach((operand, value) -> {
          if (!value.isEmpty()) {
            ObjectNode filter = filters.addObject().put("operand", operand);
            filter.put("operator", "Equals").putArray("values").add(value);
          }
        });
    ArrayNode runs = Json.array();
    do {
      JsonNode page = triggers.runs(query);
      page.path("value")
          .valueStream()
          .limit(Math.max(0, limit.get() - runs.size()))
          .forEach(runs::add);
      query.put("continuationToken", Json.text(page, "continuationToken"));
    } while (runs.size() < limit.get() && !Json.text(query, "continuationToken").isEmpty());
    limit.noteIfReached(runs.size(), terminal);
    if (runs.isEmpty() && !name.get().isEmpty()) {
      var _ = triggers.status(name.get()); // A misspelt name should not pass for one with no runs.
    }
    return runs;
  }

  @Override
  void describe(JsonNode runs) {
    TextTable table =
        new TextTable(
            List.of("Trigger run", "Trigger", "For", "Status", "Pipeline runs", "Message"));
    for (JsonNode run : runs) {
      table.add(
          List.of(
              Json.text(run, "triggerRunId"),
              Json.text(run, "triggerName"),
              occasion(run.path("properties")),
              Json.text(run, "status"),
              run.path("triggeredPipelines")
                  .valueStream()
                  .map(id -> id.asString().substring(0, 8))
                  .collect(joining(", ")),
              Json.text(run, "message")));
    }
    table.print(terminal);
  }

  private static String occasion(JsonNode properties) {
    return properties.has("windowStartTime")
        ? Json.text(properties, "windowStartTime") + " to " + Json.text(properties, "windowEndTime")
        : Json.text(properties, "ScheduleTime") + Json.text(properties, "Subject");
  }
}
