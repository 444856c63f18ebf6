package dev.millrace.cli;

import dev.millrace.definition.Entity;
import dev.millrace.definition.resolve.Parameters;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Values for the parameters of a pipeline, dataset or linked service. */
final class ParameterOptions extends OptionGroup {
  private final Supplier<Map<String, String>> values =
      syntax.map(
          "-p --parameter",
          "NAME=VALUE",
          String.class,
          "A parameter's value; JSON for an array or object.");

  ParameterOptions(Syntax syntax) {
    super(syntax);
  }

  ObjectNode asText() {
    ObjectNode given = Json.object();
    values.get().forEach(given::put);
    return given;
  }

  /** The names that were given. */
  Set<String> names() {
    return values.get().keySet();
  }

  /** A reference to a dataset or linked service, with the values for it in their declared types. */
  static ObjectNode reference(Entity entity, ObjectNode given) {
    ObjectNode bound = Parameters.fromUser(entity, given).removeNulls();
    return Json.object().put("referenceName", entity.name()).set("parameters", bound);
  }

  /** Says which of its parameters have neither a default nor a value; empty if all have one. */
  Optional<String> lacking(Entity entity) {
    List<String> names =
        Json.get(entity.properties(), "parameters")
            .propertyStream()
            .filter(declared -> Json.get(declared.getValue(), "defaultValue").isMissingNode())
            .map(Map.Entry::getKey)
            .filter(name -> Json.get(asText(), name).isMissingNode())
            .toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "It needs a value for %s. Give one, as in -p %s=VALUE."
                .formatted(Messages.list(names), names.getFirst()));
  }
}
