package dev.millrace.connectors.json;

import dev.millrace.connectors.text.TextFile;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks that a file is JSON, and keeps as little of it as some paths need. */
public final class Outline {
  private static final int DEEPEST_RECORDS = 16;

  private final JsonScanner scanner;

  private Outline(JsonScanner scanner) {
    this.scanner = scanner;
  }

  /**
   * The file's first value, cut down. Each path leads where it does in the whole value, also in
   * another letter case, and an object or an array is empty only if it was. Empty ones are passed
   * over if more follows.
   *
   * @param notJson the failure for a line that is not JSON
   * @return a missing node if the file holds only white space
   */
  public static JsonNode of(
      TextFile text, List<JsonPath> paths, LongFunction<MillraceException> notJson) {
    try (JsonScanner scanner = new JsonScanner(text, text.start())) {
      JsonNode first = Json.NODES.missingNode();
      while (scanner.peek() >= 0) {
        if (first.isMissingNode() || (first.isContainer() && first.isEmpty())) {
          first = new Outline(scanner).value(paths, 0);
        } else {
          scanner.skipValue();
        }
      }
      return first;
    } catch (ScanBuffer.Fault fault) {
      throw fault.code().equals(JsonScanner.MALFORMED)
          ? notJson.apply(fault.lineIn(text))
          : fault.in(text);
    }
  }

  /** Whether valid JSON is, or has in its objects, an array with something in it. */
  public static boolean hasElements(TextFile text) {
    try (JsonScanner scanner = new JsonScanner(text, text.start())) {
      return new Outline(scanner).hasElements(0);
    } catch (ScanBuffer.Fault fault) {
      throw fault.in(text);
    }
  }

  private boolean hasElements(int depth) {
    int first = scanner.peek();
    if (first == '[') {
      return scanner.enter(']');
    }
    if (first != '{' || depth == DEEPEST_RECORDS) {
      scanner.skipValue();
      return false;
    }
    for (boolean more = scanner.enter('}'); more; more = scanner.hasMore('}')) {
      scanner.keyText();
      scanner.colon();
      if (hasElements(depth + 1)) {
        return true;
      }
    }
    return false;
  }

  /**
   * @param paths those whose first {@code depth} steps lead here
   */
  private JsonNode value(List<JsonPath> paths, int depth) {
    int first = scanner.peek();
    if (first == '{' || first == '[') {
      List<JsonPath> longer = paths.stream().filter(path -> path.steps().size() > depth).toList();
      return first == '{' ? object(longer, depth) : array(longer, depth);
    }
    scanner.scalar(first);
    if (paths.isEmpty()) {
      return Json.NODES.nullNode();
    }
    int quote = scanner.isString ? 1 : 0;
    try {
      return Json.MAPPER.readTree(
          scanner.bytes, scanner.start - quote, scanner.end - scanner.start + 2 * quote);
    } catch (JacksonException | NumberFormatException exponentTooLarge) {
      throw scanner.malformed("A number's exponent is too large.");
    }
  }

  private JsonNode object(List<JsonPath> paths, int depth) {
    ObjectNode object = Json.object();
    for (boolean more = scanner.enter('}'); more; more = scanner.hasMore('}')) {
      String key = scanner.keyText();
      scanner.colon();
      List<JsonPath> inner = along(paths, depth, step -> key.equalsIgnoreCase(step.name()));
      if (inner.isEmpty() && !object.isEmpty()) {
        scanner.skipValue();
      } else {
        object.set(key, value(inner, depth + 1));
      }
    }
    return object;
  }

  private JsonNode array(List<JsonPath> paths, int depth) {
    ArrayNode array = Json.array();
    int last = paths.stream().mapToInt(path -> path.steps().get(depth).index()).max().orElse(0);
    for (boolean more = scanner.enter(']'); more; more = scanner.hasMore(']')) {
      if (array.size() > last) {
        scanner.skipValue();
      } else {
        array.add(
            value(along(paths, depth, new JsonPath.Step(null, array.size())::equals), depth + 1));
      }
    }
    return array;
  }

  private static List<JsonPath> along(
      List<JsonPath> paths, int depth, Predicate<JsonPath.Step> way) {
    return paths.stream().filter(path -> way.test(path.steps().get(depth))).toList();
  }
}
