package dev.millrace.cli;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.expression.Scope;
import dev.millrace.definition.resolve.LinkedServices;
import dev.millrace.definition.resolve.Placement;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.engine.store.Home;
import dev.millrace.runtime.query.ConnectionCheck;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class CheckCommand extends Command {
  private static final Entity.Kind KIND = Entity.Kind.LINKED_SERVICE;

  private final Secrets secrets = new Secrets();

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<@Nullable String> linkedService =
      syntax.optionalArgument("LINKED_SERVICE", String.class, "The one to test. Default: all.");

  private final ParameterOptions parameters = new ParameterOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  CheckCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Test the connections of a factory's linked services.")
        .footer("Example:", "  millrace check examples/export-all-tables --local");
  }

  @Override
  public Integer call() {
    Home home = options.home(terminal);
    OpenFactory open = factoryOptions.open(home, terminal);
    Factory factory = open.factory();
    List<Entity> entities =
        linkedService.get() == null
            ? List.copyOf(factory.all(KIND))
            : List.of(factory.get(KIND, linkedService.get()));
    checkParameterNames(entities);

    List<ConnectionCheck> results =
        new ArrayList<>(linkedService.get() == null ? unreadable(factory) : List.of());
    List<LinkedService> resolved = new ArrayList<>();
    LinkedServices resolver =
        new LinkedServices(factory, open.environment().asEveryNode(), secrets);
    noteRuntimes(open, entities);
    for (Entity entity : entities) {
      ObjectNode reference = reference(entity);
      try {
        resolved.add(resolver.resolve(reference, Scope.EMPTY));
      } catch (MillraceException failure) {
        results.add(unresolved(entity, failure));
      }
    }
    if (open.environment().choices().isLocal()) {
      home.prepare();
    }
    try (Wiring wiring = new Wiring()) {
      results.addAll(ConnectionCheck.run(wiring.connectors(), resolved, new Cancellation()));
    }
    return new CheckReport(results, secrets::mask).print(terminal, options.json());
  }

  /** Such a test says nothing of a run unless this machine is the node. */
  private void noteRuntimes(OpenFactory open, List<Entity> entities) {
    Placement placement = new Placement(open.factory(), open.environment());
    for (Entity entity : entities) {
      placement
          .namedBy(entity)
          .ifPresent(runtime ->
              terminal.note(
                  "Runs reach '%s' through the self-hosted runtime '%s'. This test connects from this machine."
                      .formatted(entity.name(), runtime)));
    }
  }

  /** A value goes to each linked service that declares its name, and at least one must. */
  private void checkParameterNames(List<Entity> entities) {
    Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    entities.forEach(entity -> declared.addAll(declaredBy(entity).propertyNames()));
    for (String name : parameters.names()) {
      if (!declared.contains(name)) {
        throw MillraceException.user(
            "InvalidParameter",
            "No linked service to be tested has a parameter '"
                + name
                + "'."
                + Messages.suggest(name, declared));
      }
    }
  }

  private ObjectNode reference(Entity entity) {
    ObjectNode own = parameters.asText();
    own.properties()
        .removeIf(given -> Json.get(declaredBy(entity), given.getKey()).isMissingNode());
    return ParameterOptions.reference(entity, own);
  }

  private static JsonNode declaredBy(Entity entity) {
    return Json.get(entity.properties(), "parameters");
  }

  private static List<ConnectionCheck> unreadable(Factory factory) {
    return factory.unreadable().stream()
        .filter(broken -> broken.kind() == KIND)
        .map(broken ->
            ConnectionCheck.failed(
                broken.name(),
                "",
                MillraceException.user(
                    "InvalidDefinition", factory.whyMissing(KIND, broken.name()))))
        .toList();
  }

  private ConnectionCheck unresolved(Entity entity, MillraceException failure) {
    ConnectionCheck failed = ConnectionCheck.failed(entity.name(), entity.type(), failure);
    Optional<String> reason =
        failure.code().equals("NoStandIn")
            ? Optional.of(failed.message())
            : parameters.lacking(entity);
    return reason
        .map(why -> ConnectionCheck.notTested(entity.name(), entity.type(), why))
        .orElse(failed);
  }
}
