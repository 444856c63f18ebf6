package dev.millrace.definition.validation;

import dev.millrace.definition.Activity;
import dev.millrace.definition.Entity;
import dev.millrace.definition.expression.Expressions;
import dev.millrace.definition.resolve.DataFlows;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks data flows, and the activities that run them. */
final class DataFlowCheck {
  private final Inspection inspection;

  DataFlowCheck(Inspection inspection) {
    this.inspection = inspection;
  }

  void check(Entity flow, Site site) {
    new References(inspection, true).check(flow.properties(), site);
    if (DataFlows.isPowerQuery(flow)) {
      site.at("type")
          .unsupported("unsupported-data-flow:" + flow.type(), DataFlows.WHY_NOT_POWER_QUERY);
    } else if (FlowAnalyses.isAnalysed(flow)) {
      try {
        DataFlows parts = new DataFlows(inspection.factory(), flow);
        parts.ends().stream()
            .flatMap(end -> Stream.of(storeOf(end), end.rejectedDataService()))
            .map(Entity::nameIn)
            .distinct()
            .forEach(store -> inspection.checkReachedWithoutNodes(store, site));
        inspection.flows().errorsOf(flow).forEach(error -> report(flow, error, site));
      } catch (MillraceException failure) {
        site.error("invalid-data-flow", failure.getMessage());
      }
    }
  }

  private JsonNode storeOf(DataFlows.End end) {
    return inspection
        .factory()
        .referredTo(Entity.Kind.DATASET, end.dataset())
        .map(dataset -> Json.get(dataset.properties(), "linkedServiceName"))
        .orElse(end.linkedService());
  }

  private static void report(Entity flow, JsonNode error, Site site) {
    boolean isOwn = Json.text(error, "flow").equals(flow.name());
    int line = error.path("line").asInt();
    Site script = site.at("typeProperties");
    if (isOwn && Json.get(flow.typeProperties(), "scriptLines").has(line - 1)) {
      script = script.at("scriptLines").at(line - 1);
    } else if (isOwn && flow.typeProperties().has("script")) {
      script = script.at("script");
    }
    String step = Json.text(error, "step");
    String place =
        (isOwn ? "" : "flowlet '" + Json.text(error, "flow") + "', ")
            + (step.isEmpty() ? "" : "transformation '" + step + "', ")
            + "line %d, column %d: ".formatted(line, error.path("column").asInt());
    String message = Messages.capitalize(place) + Json.text(error, "message");
    if (Json.text(error, "severity").equals("unsupported")) {
      script.unsupported(Json.text(error, "code"), message);
    } else {
      script.error(Json.text(error, "code"), message);
    }
  }

  /** Compares what an activity gives the flow's datasets with what they need. */
  void checkCall(Activity activity, Site settings, References references) {
    JsonNode call = Json.get(activity.typeProperties(), "dataflow");
    JsonNode given = Json.get(call, "datasetParameters");
    Optional<Entity> flow = inspection.factory().referredTo(Entity.Kind.DATA_FLOW, call);
    if (flow.isEmpty() || Expressions.isExpression(given)) {
      return;
    }
    for (String list : List.of("sources", "sinks")) {
      for (JsonNode end : Json.get(flow.get().typeProperties(), list)) {
        String name = Json.text(end, "name");
        ObjectNode arguments =
            Json.object().setAll(Json.objectOrEmpty(Json.at(end, "dataset", "parameters")));
        arguments.setAll(Json.objectOrEmpty(Json.get(given, name)));
        inspection
            .factory()
            .referredTo(Entity.Kind.DATASET, Json.get(end, "dataset"))
            .ifPresent(dataset ->
                references.checkArguments(
                    dataset, arguments, settings.at("dataflow").at("datasetParameters").at(name)));
      }
    }
  }
}
