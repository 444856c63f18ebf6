package dev.millrace.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.cli.migrate.Choice;
import dev.millrace.cli.migrate.GivenSettings;
import dev.millrace.cli.migrate.Migration;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.Failures;
import dev.millrace.runtime.compare.Comparison;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.Cancellation;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class VerifyCommand extends Command {
  private static final int TABLES_AT_ONCE = 3;

  private final Choice choice = new Choice(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  VerifyCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Compare every row of two databases, folders or files, and show those that differ.")
        .footer(
            "It takes the addresses and options that 'copy' was given:",
            "  millrace verify mariadb://etl@old/shop postgresql://etl@new/shop");
  }

  @Override
  public Integer call() throws InterruptedException {
    Cancellation cancellation = new Cancellation();
    try (Wiring wiring = new Wiring();
        Interruption _ = new Interruption(cancellation::cancel);
        ExecutorService threads = Executors.newFixedThreadPool(TABLES_AT_ONCE)) {
      Ends ends = Ends.of(choice, wiring.catalog(), terminal);
      try {
        Migration migration =
            new Migration(
                ends.from(), ends.to(), choice, new Connectors(wiring.connectors()), cancellation);
        Set<String> files = migration.filesInTarget();
        return report(
            migration.pairs(terminal::note).stream()
                .map(pair ->
                    CompletableFuture.supplyAsync(
                        () -> compare(migration, pair, files, ends), threads))
                .toList());
      } catch (MillraceException failure) {
        throw ends.masked(failure);
      }
    }
  }

  private static ObjectNode compare(
      Migration migration, Migration.Pair pair, Set<String> files, Ends ends) {
    ObjectNode json = Json.object().put("table", pair.toString());
    try {
      Comparison.Result result = migration.compare(pair, files).orElse(null);
      if (result == null) {
        return json.put("status", "Missing")
            .put("message", "The target has no such table or file.");
      }
      json.put("status", result.isEqual() ? "Equal" : "Different")
          .put("sourceRows", result.sourceRows())
          .put("targetRows", result.targetRows())
          .put("checksum", HexFormat.of().toHexDigits(result.checksum()))
          .put("missing", result.missing())
          .put("extra", result.extra())
          .put("changed", result.changed());
      result.missingColumns().forEach(json.putArray("missingColumns")::add);
      json.putArray("examples").addAll(result.examples());
      return json;
    } catch (RuntimeException | OutOfMemoryError failure) {
      MillraceException shown = ends.masked(Failures.explain(failure));
      String advice = GivenSettings.adviceOn(shown.code(), shown.getMessage());
      return json.put("status", "Failed")
          .put("message", (shown.getMessage() + " " + advice).strip());
    }
  }

  private int report(List<CompletableFuture<ObjectNode>> comparisons) {
    ArrayNode tables = Json.array();
    long equal = 0;
    for (CompletableFuture<ObjectNode> comparison : comparisons) {
      ObjectNode table = comparison.join();
      tables.add(table);
      equal += Json.text(table, "status").equals("Equal") ? 1 : 0;
      if (!options.json()) {
        print(table);
      }
    }
    if (options.json()) {
      terminal.printJson(
          Json.object()
              .put("status", equal == tables.size() ? "Equal" : "Different")
              .set("tables", tables));
    } else {
      terminal.print(
          "\n" + Units.count(equal) + " of " + Units.count(tables.size()) + " tables are equal.");
    }
    return equal == tables.size() ? Main.SUCCESS : Main.FAILURE;
  }

  private void print(ObjectNode table) {
    String status = Json.text(table, "status");
    String detail =
        switch (status) {
          case "Equal" -> Units.rows(table.path("sourceRows").asLong());
          case "Different" ->
              Stream.of("changed", "missing", "extra")
                  .map(kind -> Units.count(table.path(kind).asLong()) + " " + kind)
                  .collect(
                      joining(
                          ", ",
                          Units.rows(table.path("sourceRows").asLong()) + " in the source; ",
                          ""));
          default -> Json.text(table, "message");
        };
    terminal.print("%-9s  %s: %s".formatted(status, Json.text(table, "table"), detail));
    if (!table.path("missingColumns").isEmpty()) {
      terminal.print("  The target lacks the columns " + Json.write(table.path("missingColumns")));
    }
    for (JsonNode example : table.path("examples")) {
      terminal.print(
          example.has("row")
              ? "  " + Json.text(example, "kind") + " " + shown(example.path("row"))
              : "  Changed %s: %s in the source, %s in the target"
                  .formatted(
                      shown(example.path("key")),
                      shown(example.path("source")),
                      shown(example.path("target"))));
    }
    terminal.out().flush();
  }

  private static String shown(JsonNode values) {
    return values
        .propertyStream()
        .map(value -> value.getKey() + "=" + Json.excerpt(value.getValue()))
        .collect(joining(" "));
  }
}
