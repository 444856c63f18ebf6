package dev.millrace.cli;

import dev.millrace.dataflow.run.EmbeddedEngine;
import dev.millrace.definition.Entity;
import dev.millrace.definition.resolve.Parameters;
import dev.millrace.engine.RunRequest;
import dev.millrace.engine.slices.SliceRange;
import dev.millrace.engine.slices.Slices;
import dev.millrace.engine.store.Home;
import java.time.Instant;
import java.util.function.Supplier;

final class RunCommand extends Command {

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<String> pipelineName =
      syntax.argument("PIPELINE", String.class, "The pipeline's name.");

  private final ParameterOptions parameters = new ParameterOptions(syntax);
  private final SliceOptions sliceOptions = new SliceOptions(syntax);
  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  RunCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Run one pipeline to its end, with live progress.")
        .footer("Example:", "  millrace run examples/export-all-tables ExportAsCsv --local");
  }

  @Override
  public Integer call() throws InterruptedException {
    if (remote.areGiven()) {
      return runOnServer();
    }
    Home home = options.home(terminal);
    OpenFactory open = factoryOptions.open(home, terminal);
    if (open.runsDataFlow(pipelineName.get())) {
      EmbeddedEngine.loadAhead();
    }
    try (Wiring wiring = new Wiring()) {
      Entity pipeline = open.runnablePipeline(pipelineName.get(), wiring.catalog());
      OpenFactory factory = open.withAgentsFor(pipeline, home, terminal);
      RunRequest request = factory.request(pipeline, parameters.asText());
      if (Slices.areUsedBy(pipeline)) {
        return runSlices(factory, pipeline, request, wiring, home);
      }
      if (sliceOptions.areGiven()) {
        throw InvalidCall.because(
            "--from, --to and --backfill choose a version 1 pipeline's slices, and %s has none."
                .formatted(pipeline.name()));
      }
      // The engine checks too, but a wrong parameter should stop the command before it says
      // "Running".
      Parameters.fromUser(pipeline, request.parameters());
      factory.announce(pipeline, terminal);
      try (Session session = new Session(wiring, home, terminal)) {
        return session.finish(session.engine().start(request), terminal, options.json());
      }
    }
  }

  private int runOnServer() throws InterruptedException {
    factoryOptions.refuseEnvironment();
    if (sliceOptions.areGiven()) {
      throw InvalidCall.because(
          "--from, --to and --backfill do not go with --server, which runs slices when they are"
              + " due.");
    }
    ServerClient client = remote.connect(terminal);
    try (ServerSession session = new ServerSession(client, terminal)) {
      client.requireServes(factoryOptions.names());
      String runId = session.start(pipelineName.get(), parameters.asText());
      terminal.note(
          "Running %s, as it is published on %s.".formatted(pipelineName.get(), client.address()));
      return session.finish(runId, terminal, options.json());
    }
  }

  private int runSlices(
      OpenFactory factory, Entity pipeline, RunRequest request, Wiring wiring, Home home)
      throws InterruptedException {
    if (!request.parameters().isEmpty()) {
      throw InvalidCall.because(
          "A version 1 pipeline takes no parameters. Choose its slices with --from and --to.");
    }
    SliceRange range = sliceOptions.range();
    try (Session session = new Session(wiring, home, terminal)) {
      Slices slices = new Slices(session.engine(), request, range, Instant.now());
      factory.announce(pipeline, terminal);
      SliceReport report = new SliceReport(pipeline.name(), session.run(slices));
      if (options.json()) {
        terminal.streamJson(report::writeJson);
      } else {
        report.print(terminal);
      }
      return report.isSuccess() ? Main.SUCCESS : Main.FAILURE;
    }
  }
}
