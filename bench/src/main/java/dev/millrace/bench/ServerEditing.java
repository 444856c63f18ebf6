package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What Studio and a deployment ask of a server, each just after a change to its factory. */
final class ServerEditing {
  static final Job JOB =
      new Job("server-editing", "Editing the largest real factory", ServerEditing::measure);

  private static final int EDITS = 15;
  private static final String PIPELINE =
      Json.write(
          object(
              "{'properties': {'activities': [{'name': 'Pause', 'type': 'Wait', 'typeProperties':"
                  + " {'waitTimeInSeconds': 1}}]}}"));

  private final Map<String, List<Usage>> calls = new LinkedHashMap<>();
  private final Served server;

  private ServerEditing(Served server) {
    this.server = server;
  }

  private static List<Result> measure(Workspace workspace) throws IOException {
    // A new home publishes what it finds, and none of that may start.
    workspace
        .command("rm -r ../factory; cp -rp \"$FACTORY\" ../factory; rm -rf ../factory/trigger")
        .with("FACTORY", EngineJobs.largestFactory(workspace))
        .run();
    try (Served server = Served.local(workspace)) {
      ServerEditing editing = new ServerEditing(server);
      for (int i = 0; i < EDITS; i++) {
        editing.edit(i);
      }
      return editing.calls.entrySet().stream()
          .map(
              call -> new Result(new Timing(call.getKey(), call.getValue()), null, Target.NONE, ""))
          .toList();
    }
  }

  private void edit(int number) throws IOException {
    time("saving a draft", "PUT", "/api/draft/definitions/pipeline/Draft" + number, PIPELINE);
    time("listing it", "GET", "/api/draft/definitions", "");
    time("validating it", "GET", "/api/draft/problems", "");
    time("publishing it", "POST", "/api/draft/publish", "{}");
    String deployed = Served.FACTORY + "/pipelines/Deployed";
    time("ADF's PUT", "PUT", deployed, PIPELINE);
    time("ADF's DELETE", "DELETE", deployed, "");
  }

  private void time(String label, String method, String route, String body) throws IOException {
    calls.computeIfAbsent(label, _ -> new ArrayList<>()).add(server.answer(method, route, body));
  }
}
