package dev.millrace.cli.migrate;

import dev.millrace.engine.run.ActivityError;
import dev.millrace.engine.run.ActivityRun;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.store.RunQueries;
import dev.millrace.spi.Json;
import java.util.LinkedHashSet;
import java.util.Set;

/** What a copy's own report leaves out: rows that were merged, and the ways out of failures. */
public final class Remarks {
  private Remarks() {}

  public static Set<String> on(PipelineRun run, RunQueries queries) {
    Set<String> remarks = new LinkedHashSet<>();
    queries.forEachActivityRun(
        run,
        view -> {
          ActivityRun attempt = view.run();
          ActivityError error = attempt.shown().error();
          // The loop repeats the failure of one of its Copy activities.
          if (attempt.type().equals("Copy")) {
            remarks.add(GivenSettings.adviceOn(error.code(), error.message()));
          }
          long repeated = attempt.shown().output().path("rowsWithRepeatedKey").asLong(0);
          if (repeated > 0) {
            remarks.add(
                ("Table '%s' lacks %d of the source's rows, since only the last row of each key is"
                     + " kept. Check --key, and whether the target's collation ignores letter case"
                     + " or trailing spaces.")
                    .formatted(
                        Json.text(CopyFactory.tableOf(attempt, run.parameters()), "to", "table"),
                        repeated));
          }
        });
    remarks.remove("");
    return remarks;
  }
}
