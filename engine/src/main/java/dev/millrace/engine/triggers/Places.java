package dev.millrace.engine.triggers;

import dev.millrace.definition.resolve.Environment;
import dev.millrace.engine.published.FactorySource;
import dev.millrace.spi.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Writes down where a factory's linked services point. Files are named from the factory's folder,
 * so that a checkout can move and keep its triggers.
 */
final class Places {
  private Places() {}

  static String of(FactorySource source) {
    Path folder = source.choices().factoryFolder();
    ArrayNode place = Json.array().add(source.choices().isLocal());
    Stream.of(source.choices().envFile(), source.armParameters())
        .forEach(file -> place.add(file == null ? "" : folder.relativize(file).toString()));
    return Json.write(place);
  }

  static FactorySource apply(String written, FactorySource source) {
    JsonNode place = Json.parse(written);
    Path folder = source.choices().factoryFolder();
    Environment.Choices choices =
        new Environment.Choices(
            place.path(0).asBoolean(),
            file(folder, place.path(1)),
            folder,
            source.choices().home(),
            source.choices().fileRoots());
    return new FactorySource(
        source.name(),
        source.path(),
        file(folder, place.path(2)),
        choices,
        source.variables(),
        source.reloader());
  }

  private static @Nullable Path file(Path folder, JsonNode name) {
    return name.asString().isEmpty() ? null : folder.resolve(name.asString()).normalize();
  }
}
