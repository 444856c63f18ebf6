package dev.millrace.dataflow.expression.routine;

import dev.millrace.spi.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Brings JSON into a form on which the engines' own readers agree. */
public final class JsonRoutines {
  private static final Recent<String, JsonNode> SHAPES = new Recent<>(Json::parse);

  private JsonRoutines() {}

  /**
   * JSON of exactly a shape, in which every simple value is a string, a structure's fields are
   * named {@code f0}, {@code f1} and so on, and a map is an array of such pairs. One value stands
   * for an array of one.
   *
   * @param shape {@code 0} for a simple value, {@code [item]} for an array, {@code [0, value]} for
   *     a map, and an object for a structure
   * @param exact whether a part of another shape makes all of it NULL, rather than that part
   */
  public static @Nullable String shapeJson(String text, String shape, boolean exact) {
    try {
      JsonNode shaped = shaped(Json.parse(text), SHAPES.get(shape), exact);
      return shaped.isNull() ? null : Json.write(shaped);
    } catch (JacksonException | IllegalArgumentException e) {
      return null;
    }
  }

  private static JsonNode shaped(JsonNode value, JsonNode shape, boolean exact) {
    if (Json.isAbsent(value)) {
      return Json.NODES.nullNode();
    }
    if (shape.isNumber()) {
      boolean isOwnText = value.isString() || value.isIntegralNumber() || value.isBoolean();
      return Json.NODES.stringNode(isOwnText ? value.asString() : Json.write(value));
    }
    if (shape.isArray() && shape.size() == 1) {
      ArrayNode items = Json.array();
      for (JsonNode item : value.isArray() ? value : Json.array().add(value)) {
        items.add(shaped(item, shape.get(0), exact));
      }
      return items;
    }
    if (!value.isObject()) {
      if (exact) {
        throw new IllegalArgumentException();
      }
      return Json.NODES.nullNode();
    }
    if (shape.isArray()) {
      ArrayNode pairs = Json.array();
      value.forEachEntry((key, item) ->
          pairs.addObject().put("f0", key).set("f1", shaped(item, shape.get(1), exact)));
      return pairs;
    }
    ObjectNode fields = Json.object();
    shape.forEachEntry((name, part) ->
        fields.set("f" + fields.size(), shaped(Json.get(value, name), part, exact)));
    return fields;
  }
}
