package dev.millrace.definition.validation;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.resolve.DataFlows;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.setting.Catalog;
import dev.millrace.spi.task.FlowDefinition;
import java.util.IdentityHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import tools.jackson.databind.JsonNode;

/** What the planner finds wrong in data flows. That is half of a large factory's validation. */
final class FlowAnalyses {
  private final Factory factory;
  private final Catalog catalog;
  private final IdentityHashMap<Entity, CompletableFuture<JsonNode>> started =
      new IdentityHashMap<>();

  FlowAnalyses(Factory factory, Catalog catalog) {
    this.factory = factory;
    this.catalog = catalog;
  }

  /** A flowlet's or a library's script is analysed as a part of each flow that uses it. */
  static boolean isAnalysed(Entity flow) {
    return !DataFlows.isPowerQuery(flow) && !flow.type().matches("(?i)Flowlet|UDFLibrary");
  }

  /** Has the other cores begin on every flow. */
  void startAll() {
    for (Entity flow : factory.all(Entity.Kind.DATA_FLOW)) {
      if (isAnalysed(flow)) {
        started.put(flow, CompletableFuture.supplyAsync(() -> analyse(flow)));
      }
    }
  }

  /**
   * @throws MillraceException if the flow's parts cannot be put together
   */
  JsonNode errorsOf(Entity flow) {
    CompletableFuture<JsonNode> errors = started.remove(flow);
    try {
      return errors == null ? analyse(flow) : errors.join();
    } catch (CompletionException wrapper) {
      throw wrapper.getCause() instanceof MillraceException known ? known : wrapper;
    }
  }

  private JsonNode analyse(Entity flow) {
    FlowDefinition definition = new DataFlows(factory, flow).unresolved();
    return catalog.flows().map(flows -> flows.errorsOf(definition)).orElseGet(Json::array);
  }
}
