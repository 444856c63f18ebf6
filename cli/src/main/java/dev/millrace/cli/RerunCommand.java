package dev.millrace.cli;

import dev.millrace.definition.resolve.Environment;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.run.RunSpec;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.Runs;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class RerunCommand extends Command {
  /** Where to start, if not from the beginning. */
  private static final class From extends OptionGroup {
    final Supplier<Boolean> failure =
        syntax.flag("--from-failure", "Keep what succeeded, finished loop iterations included.");

    final Supplier<String> activity =
        syntax.text(
            "--from-activity", "NAME", "Also do this activity again, with all that follows it.");

    From(Syntax syntax) {
      super(syntax);
      syntax.exclusive("--from-failure", "--from-activity");
    }
  }

  private final Supplier<String> runId = syntax.argument("RUN", String.class, RunsCommand.RUN_ID);

  private final From from = new From(syntax);
  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  RerunCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Run an ended run again, with its parameters, --local and --env, and the factory as it"
                + " is now.")
        .footer("Example:", "  millrace runs rerun 3f2a --from-failure");
  }

  @Override
  public Integer call() throws InterruptedException {
    if (remote.areGiven()) {
      try (ServerSession session = new ServerSession(remote.connect(terminal), terminal)) {
        PipelineRun earlier = session.history().get(runId.get()).run();
        return session.finish(session.rerun(earlier, recovery(earlier)), terminal, options.json());
      }
    }
    Home home = RunsCommand.homeWithRuns(options, terminal);
    try (Wiring wiring = new Wiring();
        Session session = new Session(wiring, home, terminal)) {
      Runs runs = session.engine().store().runs();
      PipelineRun earlier = runs.get(runId.get());
      RunSpec.Deployment pinned = runs.spec(earlier).deployment();
      Environment.Choices choices = pinned.choices();
      OpenFactory factory =
          OpenFactory.load(
              pinned.factoryPath(),
              pinned.armParameters(),
              choices.isLocal(),
              choices.envFile(),
              home,
              terminal);
      factory.announce(
          factory.runnablePipeline(earlier.pipelineName(), wiring.catalog()), terminal);
      return session.finish(
          session.engine().rerun(earlier, factory.factory(), recovery(earlier)),
          terminal,
          options.json());
    }
  }

  private RunSpec.@Nullable Recovery recovery(PipelineRun earlier) {
    return from.failure.get() || !from.activity.get().isEmpty()
        ? new RunSpec.Recovery(earlier.id(), from.activity.get())
        : null;
  }
}
