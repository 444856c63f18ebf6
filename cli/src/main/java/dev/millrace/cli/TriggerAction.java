package dev.millrace.cli;

import dev.millrace.engine.published.FactorySource;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import tools.jackson.databind.JsonNode;

/** A command that reads or changes the state of a factory's triggers. */
abstract class TriggerAction extends Command {
  static final String TRIGGER = "A trigger's name, or a version 1 pipeline's.";

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);
  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  TriggerAction(Terminal terminal) {
    super(terminal);
  }

  /** Does the work, and gives what {@code --json} prints. */
  abstract JsonNode act(TriggerClient triggers);

  /** Prints that for a person. */
  abstract void describe(JsonNode result);

  @Override
  public final Integer call() {
    FactorySource source = factoryOptions.source(options.home(terminal), terminal);
    try (TriggerClient triggers =
        remote.areGiven() ? connect(source) : new HomeTriggers(source, terminal)) {
      JsonNode result = act(triggers);
      if (options.json()) {
        terminal.printJson(result);
      } else {
        describe(result);
      }
    }
    return Main.SUCCESS;
  }

  private TriggerClient connect(FactorySource source) {
    factoryOptions.refuseEnvironment();
    ServerClient client = remote.connect(terminal);
    try {
      client.requireServes(source.name(), source.load().factory().name());
      return new ServerTriggers(client);
    } catch (MillraceException failure) {
      client.close();
      throw failure;
    }
  }

  /** As in "24 firings, from ... to ...". */
  static String span(JsonNode backlog) {
    long count = backlog.path("count").asLong();
    return "%s %s, from %s to %s"
        .formatted(
            count,
            count == 1 ? "firing" : "firings",
            Json.text(backlog, "from"),
            Json.text(backlog, "to"));
  }
}
