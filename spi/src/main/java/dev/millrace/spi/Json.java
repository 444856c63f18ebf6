package dev.millrace.spi;

import java.util.Map;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON as ADF treats it: decimals keep every digit, and property names ignore case. */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  // Threads that each read many short texts would queue at the shared pool.
                  .recyclerPool(JsonRecyclerPools.threadLocalPool())
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  public static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  public static ArrayNode array() {
    return NODES.arrayNode();
  }

  /** Reads strict JSON. The caller turns a {@link JacksonException} into a message for users. */
  public static JsonNode parse(String text) {
    return MAPPER.readTree(text);
  }

  public static String write(JsonNode node) {
    return MAPPER.writeValueAsString(node);
  }

  /** The property as spelt, else in any letter case, else a missing node. */
  public static JsonNode get(JsonNode node, String name) {
    JsonNode exact = node.get(name);
    if (exact != null) {
      return exact;
    }
    for (Map.Entry<String, JsonNode> property : node.properties()) {
      if (property.getKey().equalsIgnoreCase(name)) {
        return property.getValue();
      }
    }
    return MissingNode.getInstance();
  }

  /** Follows several names, as {@link #get(JsonNode, String)} does one. */
  public static JsonNode at(JsonNode node, String... names) {
    JsonNode found = node;
    for (String name : names) {
      found = get(found, name);
    }
    return found;
  }

  /** A property's text; empty where it is absent, null, an array or an object. */
  public static String text(JsonNode node, String... names) {
    JsonNode found = at(node, names);
    return found.isValueNode() && !found.isNull() ? found.asString() : "";
  }

  /** Removes the property in any letter case, and returns it or a missing node. */
  public static JsonNode remove(ObjectNode node, String name) {
    JsonNode value = get(node, name);
    node.properties().removeIf(property -> property.getKey().equalsIgnoreCase(name));
    return value;
  }

  public static boolean isAbsent(JsonNode node) {
    return node.isMissingNode() || node.isNull();
  }

  /** The node if it is an object, else a new empty one. */
  public static ObjectNode objectOrEmpty(JsonNode node) {
    return node instanceof ObjectNode object ? object : object();
  }

  /** A value as a message shows it: its JSON, cut short. */
  public static String excerpt(JsonNode node) {
    return Messages.shorten(node.isMissingNode() ? "nothing" : write(node));
  }
}
