package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.Migration.Pair;
import dev.millrace.definition.load.JsonFiles;
import dev.millrace.engine.run.ActivityRun;
import dev.millrace.engine.run.ActivityStatus;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.store.RunQueries;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ArrayNode;

/** What an earlier call of the same copy set out to do. Either end may have changed since. */
public final class LastCopy {
  private final Path file;
  private final Migration migration;

  /**
   * @param folder of the copy's factory
   */
  public LastCopy(Path folder, Migration migration) {
    this.file = folder.resolve("planned-tables");
    this.migration = migration;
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
    Set<String> planned = new HashSet<>();
    if (isRemembered()) {
      JsonFiles.read(file).forEach(name -> planned.add(name.asString()));
    }
    Set<String> files = migration.filesInTarget();
    return pairs.stream()
        .filter(pair -> !planned.contains(pair.toString()) || !migration.isInPlace(pair, files))
        .toList();
  }

  /** The files that the run failed to write, and that something else has written since. */
  public List<String> filesInTheWay(PipelineRun run, RunQueries queries) {
    Set<String> files = migration.filesInTarget();
    List<String> found = new ArrayList<>();
    queries.forEachActivityRun(
        run,
        view -> {
          ActivityRun attempt = view.run();
          if (attempt.type().equals("Copy") && attempt.status() == ActivityStatus.FAILED) {
            found.add(Json.text(CopyFactory.tableOf(attempt, run.parameters()).path("to"), "fileName"));
          }
        });
    return found.stream().filter(files::contains).toList();
  }
}
