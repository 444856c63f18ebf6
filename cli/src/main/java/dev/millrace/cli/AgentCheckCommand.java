package dev.millrace.cli;

import dev.millrace.runtime.agent.Machine;
import dev.millrace.runtime.agent.ServerLink;
import dev.millrace.runtime.query.ConnectionCheck;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.AgentCall;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Completion;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.TaskForms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

final class AgentCheckCommand extends Command {

  private final Supplier<String> linkedService =
      syntax.optionalArgument("LINKED_SERVICE", String.class, "", "The one to test. Default: all.");

  private final NodeOptions node = new NodeOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  AgentCheckCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Test, from this machine, the way to the server and the runtime's linked services.")
        .footer(
            "Example:",
            "  millrace agent check --server https://etl.example:8080 --key-file agent.key");
  }

  @Override
  public Integer call() {
    Completion completion = node.completions(terminal).get();
    List<ConnectionCheck> results = new ArrayList<>();
    List<LinkedService> ready = new ArrayList<>();
    for (JsonNode entry : askServer()) {
      String name = Json.text(entry, "name");
      String type = Json.text(entry, "type");
      if (entry.has("reason")) {
        results.add(ConnectionCheck.notTested(name, type, Json.text(entry, "reason")));
        continue;
      }
      try {
        ready.add(completion.complete(TaskForms.readLinkedService(entry.path("service"))));
      } catch (MillraceException failure) {
        results.add(ConnectionCheck.failed(name, type, failure));
      }
    }
    try (Wiring wiring = new Wiring()) {
      results.addAll(ConnectionCheck.run(wiring.connectors(), ready, new Cancellation()));
    }
    CheckReport report =
        new CheckReport(results, text -> completion.mask(Json.NODES.stringNode(text)).asString());
    return report.print(terminal, options.json());
  }

  private JsonNode askServer() {
    try (ServerLink link = node.link(new Machine(Main.Version.number()), terminal)) {
      JsonNode answer =
          link.call(AgentCall.CHECK, Json.object().put("linkedService", linkedService.get()));
      String runtime = Json.text(answer, "runtime");
      terminal.note(
          "The server at %s takes this key for the runtime '%s' of factory '%s'."
              .formatted(link.server(), runtime, Json.text(answer, "factory")));
      if (!linkedService.get().isEmpty() && answer.path("linkedServices").isEmpty()) {
        throw MillraceException.user(
            "LinkedServiceNotFound",
            "No published linked service '%s' is reached through '%s'."
                .formatted(linkedService.get(), runtime));
      }
      return answer.path("linkedServices");
    }
  }
}
