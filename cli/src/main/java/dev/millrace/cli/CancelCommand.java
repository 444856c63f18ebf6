package dev.millrace.cli;

import dev.millrace.engine.run.PipelineRun;
import dev.millrace.spi.MillraceException;
import java.util.function.Supplier;

final class CancelCommand extends Command {

  private final Supplier<String> runId = syntax.argument("RUN", String.class, RunsCommand.RUN_ID);

  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  CancelCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Cancel a run, in whichever process it is running, and wait until it has stopped.")
        .footer("Example:", "  millrace runs cancel 3f2a");
  }

  @Override
  public Integer call() throws InterruptedException {
    try (Wiring wiring = new Wiring();
        RunSession session = RunsCommand.session(wiring, remote, options, terminal)) {
      PipelineRun run = session.history().get(runId.get()).run();
      if (!session.cancel(run)) {
        throw MillraceException.user(
            "RunHasEnded", "Run " + run.id() + " has already ended, as " + run.status() + ".");
      }
      session.finish(run.id(), terminal, options.json());
      return Main.SUCCESS;
    }
  }
}
