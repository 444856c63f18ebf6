package dev.millrace.cli;

import dev.millrace.runtime.agent.Agent;
import dev.millrace.runtime.agent.Machine;
import dev.millrace.runtime.agent.ServerLink;
import dev.millrace.runtime.query.StoreExplorer;
import dev.millrace.spi.Json;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

final class AgentCommand extends Command {
  private static final int JOBS_A_PROCESSOR = 4;
  private static final int MOST_JOBS = 1_000;

  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();

  private final NodeOptions node = new NodeOptions(syntax);

  private final Supplier<Integer> jobs =
      syntax.option(
          "--jobs",
          "N",
          Integer.class,
          Math.min(MOST_JOBS, JOBS_A_PROCESSOR * Runtime.getRuntime().availableProcessors()),
          "How many activities it does at once. Default: 4 for each processor.");

  private final StopOptions stopping = new StopOptions(syntax);

  /** A node keeps no state, so it has no use for the home. */
  private final CommonOptions options = new CommonOptions(syntax);

  AgentCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Be a node of a self-hosted integration runtime. It only dials out.")
        .footer(
            "Example:", "  millrace agent --server https://etl.example:8080 --key-file agent.key");
  }

  static Syntax withSubcommands(Terminal terminal) {
    return new AgentCommand(terminal).syntax.subcommand("check", new AgentCheckCommand(terminal));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (jobs.get() < 1 || jobs.get() > MOST_JOBS) {
      throw InvalidCall.because("--jobs takes a number from 1 to " + MOST_JOBS + ".");
    }
    Duration timeToStop = stopping.timeToStop();
    Machine machine = new Machine(Main.Version.number());
    try (Wiring wiring = new Wiring();
        ServerLink link = node.link(machine, terminal)) {
      Agent.Equipment equipment =
          new Agent.Equipment(
              wiring.runner(),
              new StoreExplorer(wiring.connectors()),
              node.completions(terminal),
              jobs.get());
      Agent agent = new Agent(link, machine, equipment, terminal::note);
      var _ = stop.thenRun(agent::stop);
      try (Interruption _ = new Interruption(this::stop, timeToStop)) {
        JsonNode registration = agent.register().orElse(null);
        if (registration != null) {
          announce(link, Json.text(registration, "runtime"), Json.text(registration, "factory"));
          agent.serve(timeToStop);
        }
      }
    }
    return Main.SUCCESS;
  }

  /** As SIGTERM does. */
  void stop() {
    stop.complete(true);
  }

  private void announce(ServerLink link, String runtime, String factory) {
    terminal.note(
        "Node '%s' is online for the runtime '%s' of factory '%s' at %s. Its job limit is %s."
            .formatted(link.node(), runtime, factory, link.server(), jobs.get()));
    if (options.json()) {
      terminal.printJson(
          Json.object().put("node", link.node()).put("runtime", runtime).put("factory", factory));
      terminal.out().flush();
    }
  }
}
