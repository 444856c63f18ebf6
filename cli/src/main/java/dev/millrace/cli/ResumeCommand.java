package dev.millrace.cli;

import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.run.RunStatus;
import dev.millrace.spi.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class ResumeCommand extends Command {

  private final Supplier<@Nullable String> runId =
      syntax.optionalArgument("RUN", String.class, RunsCommand.RUN_ID);

  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  ResumeCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Finish a run whose process was killed; with no id, every such run.")
        .footer("Example:", "  millrace runs resume");
  }

  @Override
  public Integer call() throws InterruptedException {
    if (runId.get() == null && !remote.areGiven() && !options.home(terminal).hasRuns()) {
      return RunsCommand.nothing(remote, options, terminal, "interrupted runs");
    }
    try (Wiring wiring = new Wiring();
        RunSession session = RunsCommand.session(wiring, remote, options, terminal)) {
      session.awaitRollCall();
      return runId.get() == null
          ? resumeAll(session)
          : resumeOne(session, session.history().get(runId.get()).run());
    }
  }

  private int resumeOne(RunSession session, PipelineRun run) throws InterruptedException {
    if (!resume(session, run)) {
      throw MillraceException.user(
          "RunNotInterrupted",
          run.status().isTerminal()
              ? "Run "
                  + run.id()
                  + " has ended, as "
                  + run.status()
                  + ". To run it again, use 'runs rerun'."
              : "Run " + run.id() + " is still running in another process.");
    }
    return session.finish(run.id(), terminal, options.json());
  }

  private int resumeAll(RunSession session) throws InterruptedException {
    List<String> resumed = new ArrayList<>();
    boolean allSucceeded = true;
    for (PipelineRun run : session.history().unfinished()) {
      try {
        if (resume(session, run)) {
          resumed.add(run.id());
        }
      } catch (MillraceException cannot) {
        terminal.note("Run " + run.id() + " cannot be resumed. " + cannot.getMessage());
        allSucceeded = false;
      }
    }
    if (resumed.isEmpty() && allSucceeded) {
      return RunsCommand.nothing(remote, options, terminal, "interrupted runs");
    }
    List<RunReport> reports = session.await(resumed);
    if (options.json()) {
      terminal.streamJson(json -> {
        json.writeStartArray();
        reports.forEach(report -> report.writeJson(json));
        json.writeEndArray();
      });
    } else {
      reports.forEach(report -> report.printSummary(terminal));
    }
    allSucceeded &=
        reports.stream().allMatch(report -> report.run().status() == RunStatus.SUCCEEDED);
    return allSucceeded ? Main.SUCCESS : Main.FAILURE;
  }

  private boolean resume(RunSession session, PipelineRun run) {
    boolean isResumed = session.resume(run);
    if (isResumed) {
      terminal.note("Resuming " + run.pipelineName() + " (run " + run.id() + ")");
    }
    return isResumed;
  }
}
