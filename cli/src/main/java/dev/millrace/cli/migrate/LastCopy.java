package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.Migration.Pair;
import dev.millrace.definition.load.JsonFiles;
import dev.millrace.engine.run.ActivityRun;
import dev.millrace.engine.run.ActivityStatus;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.store.RunQueries;
import dev.millrace.engine.store.Runs;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** What an earlier call of the same copy set out to do. Either end may have changed since. */
public final class LastCopy {
  private final Path file;
  private final Migration migration;
  private final Runs runs;
  private final RunQueries queries;

  /**
   * @param folder of the copy's factory
   */
  public LastCopy(Path folder, Migration migration, Runs runs, RunQueries queries) {
    this.file = folder.resolve("planned-tables");
    this.migration = migration;
    this.runs = runs;
    this.queries = queries;
  }

  public void remember(List<Pair> pairs) throws IOException {
    ArrayNode names = Json.array();
    pairs.forEach(pair -> names.add(pair.toString()));
    Files.writeString(file, Json.write(names));
  }

  public boolean isRemembered() {
    return Files.exists(file);
  }

  /** Once its run has succeeded: the pairs that it did not know of, or whose rows have gone. */
  public List<Pair> lacking(List<Pair> pairs) {
    Set<String> planned = planned();
    Set<String> files = migration.filesInTarget();
    return pairs.stream()
        .filter(pair -> !planned.contains(pair.toString()) || !migration.isInPlace(pair, files))
        .toList();
  }

  /** The tables that the run did not finish, and that the source no longer has. */
  public List<String> goneFromSource(PipelineRun run) {
    Set<JsonNode> left = unfinished(run);
    migration.pairs(_ -> {}).forEach(pair -> left.remove(sourceOf(pair)));
    return left.stream()
        .map(from -> Json.text(from, from.has("table") ? "table" : "fileName"))
        .toList();
  }

  /** As {@link #lacking}, and those that the run did not finish, whatever their targets hold. */
  public List<Pair> undone(PipelineRun run, List<Pair> pairs) {
    Set<JsonNode> left = unfinished(run);
    Set<Pair> lacking = Set.copyOf(lacking(pairs));
    return pairs.stream()
        .filter(pair -> lacking.contains(pair) || left.contains(sourceOf(pair)))
        .toList();
  }

  /** The targets with rows whose sources have the names of tables that the run finished. */
  public List<String> filledBy(PipelineRun run, List<Pair> pairs) {
    Set<String> planned = planned();
    Set<JsonNode> left = unfinished(run);
    return migration.occupied(
        pairs.stream()
            .filter(pair -> planned.contains(pair.toString()) && !left.contains(sourceOf(pair)))
            .toList());
  }

  /** The files that the run failed to write, and that something else has written since. */
  public List<String> filesInTheWay(PipelineRun run) {
    Set<String> files = migration.filesInTarget();
    List<String> found = new ArrayList<>();
    queries.forEachActivityRun(
        run,
        view -> {
          ActivityRun attempt = view.run();
          if (attempt.type().equals("Copy") && attempt.status() == ActivityStatus.FAILED) {
            found.add(
                Json.text(CopyFactory.tableOf(attempt, run.parameters()).path("to"), "fileName"));
          }
        });
    return found.stream().filter(files::contains).toList();
  }

  private Set<String> planned() {
    Set<String> planned = new HashSet<>();
    if (isRemembered()) {
      JsonFiles.read(file).forEach(name -> planned.add(name.asString()));
    }
    return planned;
  }

  /** A rerun that was cut short may not have recorded what it kept, so its whole group counts. */
  private Set<JsonNode> unfinished(PipelineRun run) {
    JsonNode parameters = runs.spec(run).parameters();
    Set<JsonNode> sources = new LinkedHashSet<>();
    parameters.path("tables").forEach(table -> sources.add(table.path("from")));
    runs.list(run.pipelineName(), null, Integer.MAX_VALUE).stream()
        .filter(each -> each.groupId().equals(run.groupId()))
        .forEach(each ->
            queries.forEachActivityRun(
                each,
                view -> {
                  ActivityRun attempt = view.run();
                  if (attempt.type().equals("Copy")
                      && attempt.status() == ActivityStatus.SUCCEEDED) {
                    sources.remove(CopyFactory.tableOf(attempt, parameters).path("from"));
                  }
                }));
    return sources;
  }

  private JsonNode sourceOf(Pair pair) {
    return migration.source.parameters(pair.from);
  }
}
