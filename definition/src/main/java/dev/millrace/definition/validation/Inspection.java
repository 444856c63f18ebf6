package dev.millrace.definition.validation;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.resolve.Environment;
import dev.millrace.definition.resolve.Placement;
import dev.millrace.definition.resolve.StoredSecrets;
import dev.millrace.spi.setting.Catalog;
import dev.millrace.spi.setting.Declaration;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Checks each definition once, when it is first asked about. */
final class Inspection {
  private final Factory factory;
  private final Catalog catalog;
  private final Environment environment;
  private final IdentityHashMap<Entity, Findings> inspected = new IdentityHashMap<>();
  private final Set<Findings> searchedForCycles = new HashSet<>();
  private final NotebookCheck notebooks;
  private final FlowAnalyses flows;

  Inspection(Factory factory, Catalog catalog, Environment environment) {
    this.factory = factory;
    this.catalog = catalog;
    this.environment = environment;
    this.notebooks = new NotebookCheck(factory, environment.spark());
    this.flows = new FlowAnalyses(factory, catalog);
  }

  Factory factory() {
    return factory;
  }

  Catalog catalog() {
    return catalog;
  }

  Environment environment() {
    return environment;
  }

  NotebookCheck notebooks() {
    return notebooks;
  }

  FlowAnalyses flows() {
    return flows;
  }

  /** What the definition shows by itself. */
  Findings of(Entity entity) {
    Findings findings = inspected.get(entity);
    if (findings == null) {
      findings = new Findings(entity);
      inspected.put(entity, findings);
      Site site = Site.of(findings);
      switch (entity.kind()) {
        case PIPELINE -> new PipelineCheck(this, entity).check(site);
        case DATASET -> new DatasetCheck(this).check(entity, site);
        case LINKED_SERVICE -> new LinkedServiceCheck(this).check(entity, site);
        case TRIGGER -> new TriggerCheck(this).check(entity, site);
        case DATA_FLOW -> new DataFlowCheck(this).check(entity, site);
        default -> {}
      }
      if (entity.kind() != Entity.Kind.LINKED_SERVICE) {
        askForStoredSecrets(entity.kind(), entity.properties(), site);
      }
    }
    return findings;
  }

  /** As {@link #of}, with what shows only from following the calls between pipelines. */
  Findings complete(Entity entity) {
    Findings findings = of(entity);
    if (searchedForCycles.add(findings)) {
      CallCycles.check(this, findings);
    }
    return findings;
  }

  void askForStoredSecrets(Entity.Kind kind, JsonNode used, Site site) {
    for (String reference : environment.secrets().missingIn(kind.folder(), used)) {
      site.warning("secret-needed", StoredSecrets.whatToSupply(reference));
    }
  }

  /** For the store of a data flow or a trigger, which no agent can reach for it. */
  void checkReachedWithoutNodes(String linkedService, Site site) {
    factory
        .find(Entity.Kind.LINKED_SERVICE, linkedService)
        .ifPresent(store ->
            new Placement(factory, environment)
                .namedBy(store)
                .map(runtime -> Placement.notForNodes(runtime).at(store.toString()))
                .ifPresent(refusal -> site.warning("not-reachable", refusal.getMessage())));
  }

  /** Whether Millrace has a connector for the linked service, as the environment leaves it. */
  boolean canConnect(Entity linkedService) {
    return catalog
        .find(Declaration.Category.LINKED_SERVICE, environment.typeOf(linkedService))
        .isPresent();
  }
}
