package dev.millrace.engine.published;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.Problem;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import java.util.Comparator;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One part of a {@link Snapshot}. It may hold secrets.
 *
 * @param kind as its folder is named in the Git layout, such as {@code linkedService}
 * @param file relative to the factory, with forward slashes
 * @param isUnreadable its file could not be read, and its properties only say why
 */
public record Definition(
    String kind, String name, String file, ObjectNode properties, boolean isUnreadable) {
  /**
   * The kind of the one part that is no entity. Its properties are {@code globalParameters}: values
   * by name.
   */
  public static final String FACTORY = "factory";

  /** The store writes 1e3 as 1000, and JavaScript writes 1.0 as 1, neither of which is a change. */
  private static final Comparator<JsonNode> BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  public static Definition of(Entity entity) {
    return new Definition(
        entity.kind().folder(), entity.name(), entity.file(), entity.properties(), false);
  }

  public static Definition ofFactory(String name, ObjectNode globalParameters) {
    return new Definition(
        FACTORY, name, "", Json.object().set("globalParameters", globalParameters), false);
  }

  static Definition of(Factory.Unreadable broken) {
    Problem problem = broken.problem();
    ObjectNode why =
        Json.object()
            .put("code", problem.code())
            .put("line", problem.line())
            .put("message", problem.message());
    return new Definition(
        broken.kind().folder(),
        broken.name(),
        problem.file(),
        Json.object().set("unreadable", why),
        true);
  }

  /** Versions are stored in this form, so later releases must go on reading it. */
  public static Definition fromJson(JsonNode json) {
    return new Definition(
        Json.text(json, "kind"),
        Json.text(json, "name"),
        Json.text(json, "file"),
        Json.objectOrEmpty(json.path("properties")),
        json.has("isUnreadable"));
  }

  /**
   * Whether two values are the same, whatever the order of their keys and the spelling of their
   * numbers. The usual case, that they are one object, takes no time.
   */
  public static boolean areAlike(JsonNode one, JsonNode other) {
    return one.equals(other) || one.equals(BY_VALUE, other);
  }

  static String key(String kind, String name) {
    return kind.equals(FACTORY) ? FACTORY : kind + "/" + name.toLowerCase(Locale.ROOT);
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("kind", kind)
            .put("name", name)
            .put("file", file)
            .set("properties", properties);
    return isUnreadable ? json.put("isUnreadable", true) : json;
  }

  public Definition with(ObjectNode otherProperties) {
    return new Definition(kind, name, file, otherProperties, false);
  }

  public ObjectNode globalParameters() {
    return Json.objectOrEmpty(properties.path("globalParameters"));
  }

  /** Why it is unreadable. */
  public Problem problem() {
    JsonNode why = properties.path("unreadable");
    return new Problem(
        Problem.Severity.ERROR,
        Json.text(why, "code"),
        file,
        why.path("line").asInt(0),
        "",
        Json.text(why, "message"));
  }

  /** As a message starts: {@code Pipeline 'Nightly'}. */
  @Override
  public String toString() {
    return Messages.capitalize(Entity.Kind.inFolder(kind).map(Entity.Kind::word).orElse(kind))
        + " '"
        + name
        + "'";
  }
}
