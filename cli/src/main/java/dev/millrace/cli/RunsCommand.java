package dev.millrace.cli;

import dev.millrace.engine.run.InvokedBy;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.run.RunStatus;
import dev.millrace.engine.run.RunView;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.RunStore;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class RunsCommand {
  static final String RUN_ID = "A run's id, or the start of it.";

  private RunsCommand() {}

  static Syntax withSubcommands(Terminal terminal) {
    return Syntax.parent("List, show, cancel, rerun or resume runs.")
        .subcommand("list", new ListRuns(terminal))
        .subcommand("show", new ShowRun(terminal))
        .subcommand("cancel", new CancelCommand(terminal))
        .subcommand("rerun", new RerunCommand(terminal))
        .subcommand("resume", new ResumeCommand(terminal));
  }

  /** The home, provided that it has runs: looking at history should create nothing. */
  static Home homeWithRuns(CommonOptions options, Terminal terminal) {
    Home home = options.home(terminal);
    if (!home.hasRuns()) {
      throw MillraceException.user(
          "RunNotFound",
          "There are no runs in "
              + home.folder()
              + ". If they are elsewhere, name that folder with --home.");
    }
    return home;
  }

  static RunHistory history(RemoteOptions remote, CommonOptions options, Terminal terminal) {
    return remote.areGiven()
        ? new ServerHistory(remote.connect(terminal))
        : new HomeHistory(new RunStore(homeWithRuns(options, terminal), InstantSource.system()));
  }

  static RunSession session(
      Wiring wiring, RemoteOptions remote, CommonOptions options, Terminal terminal) {
    return remote.areGiven()
        ? new ServerSession(remote.connect(terminal), terminal)
        : new Session(wiring, homeWithRuns(options, terminal), terminal);
  }

  /** Says that there is nothing to list or do, which is no failure. */
  static int nothing(RemoteOptions remote, CommonOptions options, Terminal terminal, String what) {
    if (options.json()) {
      terminal.printJson(Json.array());
    } else {
      terminal.print(
          "There are no "
              + what
              + (remote.areGiven()
                  ? " on the server."
                  : " in " + options.home(terminal).folder() + "."));
    }
    return Main.SUCCESS;
  }

  private static final class ListRuns extends Command {

    private final Supplier<String> pipeline =
        syntax.text("--pipeline", "NAME", "Only this pipeline's runs.");

    private final Supplier<@Nullable RunStatus> status =
        syntax.option(
            "--status",
            "STATUS",
            RunStatus.class,
            "Only runs with this status: ${COMPLETION-CANDIDATES}.");

    private final LimitOption limit = new LimitOption(syntax);

    private final RemoteOptions remote = new RemoteOptions(syntax);
    private final CommonOptions options = new CommonOptions(syntax);

    ListRuns(Terminal terminal) {
      super(terminal);
      syntax
          .description("List runs, newest first.")
          .footer("Example:", "  millrace runs list --pipeline Nightly --status Failed");
    }

    @Override
    public Integer call() {
      if (!remote.areGiven() && !options.home(terminal).hasRuns()) {
        return nothing(remote, options, terminal, "runs");
      }
      try (RunHistory history = history(remote, options, terminal)) {
        List<RunView> runs = history.list(pipeline.get(), status.get(), limit.get());
        if (options.json()) {
          terminal.printJson(Json.array().addAll(runs.stream().map(RunView::toJson).toList()));
        } else {
          TextTable table =
              new TextTable(List.of("Run", "Pipeline", "Status", "Started", "Took", "Started by"));
          runs.forEach(run -> table.add(cells(run)));
          table.print(terminal);
        }
        limit.noteIfReached(runs.size(), terminal);
      }
      return Main.SUCCESS;
    }

    private static List<String> cells(RunView view) {
      PipelineRun run = view.run();
      InvokedBy by = run.invokedBy();
      return List.of(
          run.id(),
          run.pipelineName(),
          RunReport.status(view),
          Units.time(run.start()),
          run.end() == null ? "" : Units.duration(Duration.between(run.start(), run.end())),
          (by.pipelineName().isEmpty() ? by.name() : by.pipelineName())
              + (run.isLocal() ? ", --local" : ""));
    }
  }

  private static final class ShowRun extends Command {

    private final Supplier<String> runId = syntax.argument("RUN", String.class, RUN_ID);

    private final RemoteOptions remote = new RemoteOptions(syntax);
    private final CommonOptions options = new CommonOptions(syntax);

    ShowRun(Terminal terminal) {
      super(terminal);
      syntax
          .description("Show a run's activities; with --json, their inputs and outputs too.")
          .footer("Example:", "  millrace runs show 3f2a --json");
    }

    @Override
    public Integer call() {
      try (RunHistory history = history(remote, options, terminal)) {
        RunReport report = new RunReport(history, history.get(runId.get()));
        if (options.json()) {
          terminal.streamJson(report::writeJson);
        } else {
          report.printAttempts(terminal);
        }
      }
      return Main.SUCCESS;
    }
  }
}
