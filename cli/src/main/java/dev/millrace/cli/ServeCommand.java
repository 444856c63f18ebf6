package dev.millrace.cli;

import dev.millrace.engine.published.Published;
import dev.millrace.engine.published.Snapshot;
import dev.millrace.spi.Json;
import java.net.URI;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;

final class ServeCommand extends Command {

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);
  private final ServerOptions serverOptions = new ServerOptions(syntax);
  private final RootOptions rootOptions = new RootOptions(syntax);

  private final OperationsOptions operations = new OperationsOptions(syntax);

  private final StopOptions stopping = new StopOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  ServeCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Serve a factory: Studio, ADF's REST API and triggers.")
        .footer("Example:", "  millrace serve examples/export-all-tables --local");
  }

  @Override
  public Integer call() throws InterruptedException {
    CountDownLatch stop = new CountDownLatch(1);
    try (Interruption _ = new Interruption(stop::countDown, stopping.timeToStop());
        Serving serving = start(InstantSource.system())) {
      announce(serving);
      stop.await();
      serving.drain(stopping.timeToStop());
    }
    return Main.SUCCESS;
  }

  Serving start(InstantSource clock) {
    return new Serving(
        factoryOptions.source(options.home(terminal), terminal).within(rootOptions.roots()),
        serverOptions,
        operations,
        terminal,
        clock);
  }

  private void announce(Serving serving) {
    Published published = serving.published();
    String name = published.source().name();
    long version = published.current().number();
    URI address = serving.server().address();
    serving.note("Serving factory '%s', version %s, at %s".formatted(name, version, address));
    int unpublished =
        published.current().snapshot().differencesTo(Snapshot.of(published.source().load())).size();
    if (unpublished > 0) {
      serving.note(
          "Definitions in the folder that are not published: %s. 'millrace publish --dry-run' shows them."
              .formatted(unpublished));
    }
    if (options.json()) {
      terminal.printJson(
          Json.object()
              .put("factory", name)
              .put("version", version)
              .put("url", address.toString()));
      terminal.out().flush();
    }
  }
}
