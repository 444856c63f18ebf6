package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.util.Locale;
import java.util.Scanner;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

final class TriggerStartCommand extends TriggerAction {
  private final Supplier<String> name = syntax.argument("TRIGGER", String.class, TRIGGER);

  private final Supplier<Boolean> isFromNow =
      syntax.flag("--from-now", "Leave out the windows or slices that are past.");

  private final Supplier<Boolean> isWithBacklog =
      syntax.flag("--with-backlog --backfill", "Run every past window or slice that has not run.");

  TriggerStartCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Start a trigger, so that it fires whenever the factory is served.")
        .footer("Example:", "  millrace trigger start my-factory Nightly --from-now");
  }

  @Override
  JsonNode act(TriggerClient triggers) {
    if (isFromNow.get() && isWithBacklog.get()) {
      throw InvalidCall.because("Give --from-now or --with-backlog, not both.");
    }
    JsonNode status = triggers.status(name.get());
    if (Json.text(status, "runtimeState").equals("Started")) {
      terminal.note("It was started already, so nothing changes.");
      return status;
    }
    JsonNode backlog = status.path("backlog");
    if (backlog.path("count").asLong() == 0) {
      return triggers.start(name.get(), isFromNow.get());
    }
    String shown = "'%s' has a backlog of %s.".formatted(Json.text(status, "name"), span(backlog));
    if (!isFromNow.get() && !isWithBacklog.get() && !terminal.isInteractive()) {
      throw MillraceException.user(
          "BacklogNotDecided",
          shown
              + " Add --with-backlog to run it, or --from-now to leave it out. Nothing was"
              + " started.");
    }
    terminal.note(shown);
    return triggers.start(
        name.get(), isFromNow.get() || (!isWithBacklog.get() && asksToBeginFromNow()));
  }

  @Override
  void describe(JsonNode status) {
    String next = Json.text(status, "next");
    terminal.print(
        "'%s' is started, and fires while the factory is served.%s"
            .formatted(Json.text(status, "name"), next.isEmpty() ? "" : " Next: " + next + "."));
    if (!Json.text(status, "note").isEmpty()) {
      terminal.note(Json.text(status, "note"));
    }
  }

  private boolean asksToBeginFromNow() {
    terminal.note("Type 'all' to run the backlog, 'now' to begin from now, or nothing to give up:");
    Scanner typed = new Scanner(terminal.in(), UTF_8);
    return switch (typed.hasNextLine() ? typed.nextLine().strip().toLowerCase(Locale.ROOT) : "") {
      case "all" -> false;
      case "now" -> true;
      default -> throw MillraceException.user("BacklogNotDecided", "Nothing was started.");
    };
  }
}
