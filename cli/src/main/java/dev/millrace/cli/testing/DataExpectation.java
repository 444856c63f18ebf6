package dev.millrace.cli.testing;

import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One entry of a test's {@code data}: what a table, query, dataset, file or folder must hold. */
final class DataExpectation {
  private DataExpectation() {}

  static void check(Form data) {
    String kind = kind(data);
    var _ = data.text(kind);
    List<String> place =
        List.of(kind, "parameters", kind.equals("dataset") ? kind : "linkedService");
    var _ = data.text(place.getLast());
    switch (kind) {
      case "file" -> data.allowing(place, data.whichOf("text", "exists"));
      case "folder" -> {
        data.allowing(place, data.whichOf("files", "exists"));
        if (data.has("files") && !data.json().path("files").isArray()) {
          throw data.invalid("'files' must be a list of paths.");
        }
      }
      default -> {
        var _ = data.allowing(place, data.whichOf("rows", "count"), "ordered").list("rows");
        if (data.has("ordered") && !data.json().path("ordered").isBoolean()) {
          throw data.invalid("'ordered' must be true or false, with no quotes.");
        }
      }
    }
  }

  static void compare(Form data, Stores stores, Differences differences) {
    String kind = kind(data);
    String what = Messages.capitalize(kind) + " '" + Messages.shorten(data.text(kind)) + "'";
    JsonNode wanted = data.json();
    try {
      switch (kind) {
        case "file" -> compareFile(what, data, stores.text(wanted), differences);
        case "folder" -> compareFolder(what, wanted, stores, differences);
        default -> compareRows(what, wanted, stores.rows(wanted), differences);
      }
    } catch (MillraceException failure) {
      differences.add(what + " cannot be read: " + failure.getMessage());
    }
  }

  private static void compareFile(
      String what, Form data, Optional<String> text, Differences differences) {
    if (data.has("exists")) {
      differences.ofValue(
          what + ", exists", data.json().path("exists"), Json.NODES.booleanNode(text.isPresent()));
    } else if (text.isEmpty()) {
      differences.add(what + " is not there.");
    } else {
      differences.ofText(what, data.text("text"), text.get());
    }
  }

  private static void compareFolder(
      String what, JsonNode wanted, Stores stores, Differences differences) {
    if (wanted.has("exists")) {
      differences.ofValue(
          what + ", exists",
          wanted.path("exists"),
          Json.NODES.booleanNode(stores.hasFolder(wanted)));
      return;
    }
    List<String> names = wanted.path("files").valueStream().map(name -> Json.text(name)).toList();
    Optional<List<String>> found = stores.files(wanted);
    if (found.isEmpty() && names.isEmpty()) {
      differences.add(
          what
              + " was there neither before the run nor after it. Correct its name, or expect"
              + " \"exists\": false.");
    } else {
      differences.ofNames(what, names, found.orElse(List.of()));
    }
  }

  private static void compareRows(
      String what, JsonNode wanted, List<JsonNode> rows, Differences differences) {
    if (wanted.has("count")) {
      differences.ofValue(
          what + ", count", wanted.path("count"), Json.NODES.numberNode(rows.size()));
    } else if (Json.text(wanted, "ordered").equals("true")) {
      differences.ofValue(what + ", rows", wanted.path("rows"), Json.array().addAll(rows));
    } else {
      differences.ofMatches(what, wanted.path("rows"), rows);
    }
  }

  private static String kind(Form data) {
    return data.whichOf("table", "query", "dataset", "file", "folder");
  }
}
