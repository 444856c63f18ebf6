package dev.millrace.cli;

import dev.millrace.spi.Json;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

final class TriggerCommand {
  private static final String TRIGGER_RUN = "A trigger run's id, or the start of it.";

  private TriggerCommand() {}

  static Syntax withSubcommands(Terminal terminal) {
    return Syntax.parent("Start, stop, backfill and look at triggers.")
        .subcommand("list", new ListTriggers(terminal))
        .subcommand("next", new TriggerNextCommand(terminal))
        .subcommand("start", new TriggerStartCommand(terminal))
        .subcommand("stop", new Stop(terminal))
        .subcommand("runs", new TriggerRunsCommand(terminal))
        .subcommand("backfill", new Backfill(terminal))
        .subcommand("rerun", new Rerun(terminal))
        .subcommand("cancel", new Cancel(terminal))
        .subcommand("address", new Address(terminal));
  }

  private static final class ListTriggers extends TriggerAction {
    ListTriggers(Terminal terminal) {
      super(terminal);
      syntax
          .description("List the triggers, with their state, backlog and missed firings.")
          .footer("Example:", "  millrace trigger list my-factory");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      return triggers.list();
    }

    @Override
    void describe(JsonNode triggers) {
      TextTable table =
          new TextTable(List.of("Trigger", "Type", "State", "Next", "Backlog", "Missed", "Note"));
      for (JsonNode trigger : triggers) {
        table.add(
            List.of(
                Json.text(trigger, "name"),
                Json.text(trigger, "type"),
                Json.text(trigger, "runtimeState"),
                Json.text(trigger, "next"),
                Json.text(trigger, "backlog", "count"),
                Json.text(trigger, "missed", "count"),
                Json.text(trigger, "note")));
      }
      table.print(terminal);
    }
  }

  private static final class Stop extends TriggerAction {
    private final Supplier<String> name = syntax.argument("TRIGGER", String.class, TRIGGER);

    Stop(Terminal terminal) {
      super(terminal);
      syntax
          .description("Stop a trigger and its backfills. Pipelines that are running go on.")
          .footer("Example:", "  millrace trigger stop my-factory Nightly");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      return triggers.stop(name.get());
    }

    @Override
    void describe(JsonNode status) {
      terminal.print("'" + Json.text(status, "name") + "' is stopped.");
    }
  }

  private static final class Backfill extends TriggerAction {
    private final Supplier<String> name = syntax.argument("TRIGGER", String.class, TRIGGER);

    private final Supplier<String> from = syntax.requiredText("--from", "TIME", "From this on.");

    private final Supplier<@Nullable String> to =
        syntax.option("--to", "TIME", String.class, "Before this. Default: now.");

    Backfill(Terminal terminal) {
      super(terminal);
      syntax
          .description("Queue a period's firings, except those that succeeded or are under way.")
          .footer(
              "Example:",
              "  millrace trigger backfill my-factory Nightly --from 2026-03-01 --to 2026-03-08");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      return triggers.backfill(
          name.get(),
          SliceOptions.instant("--from", from.get()),
          to.get() == null ? Instant.now() : SliceOptions.instant("--to", to.get()));
    }

    @Override
    void describe(JsonNode result) {
      long queued = result.path("queued").asLong();
      long left = result.path("left").asLong();
      terminal.print(
          queued + left == 0
              ? "Nothing is due in that period. A trigger has no firings before its startTime."
              : "Queued %s, to run while the factory is served. Left alone, as done or under way: %s."
                  .formatted(queued, left));
    }
  }

  private static final class Rerun extends TriggerAction {
    private final Supplier<String> id = syntax.argument("RUN", String.class, TRIGGER_RUN);

    Rerun(Terminal terminal) {
      super(terminal);
      syntax
          .description("Queue one firing again, with the definitions that are published now.")
          .footer("Example:", "  millrace trigger rerun my-factory 3f2a");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      return triggers.rerun(id.get());
    }

    @Override
    void describe(JsonNode run) {
      terminal.print(
          "Queued as %s, to run while the factory is served."
              .formatted(Json.text(run, "triggerRunId")));
    }
  }

  private static final class Cancel extends TriggerAction {
    private final Supplier<String> id = syntax.argument("RUN", String.class, TRIGGER_RUN);

    Cancel(Terminal terminal) {
      super(terminal);
      syntax
          .description("Cancel a window, slice or backfilled firing that waits or is running.")
          .footer("Example:", "  millrace trigger cancel my-factory 3f2a");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      return triggers.cancel(id.get());
    }

    @Override
    void describe(JsonNode run) {
      boolean hasEnded = Json.text(run, "status").equals("Cancelled");
      terminal.print(hasEnded ? "It is cancelled." : "Its pipeline has been asked to stop.");
    }
  }

  private static final class Address extends TriggerAction {
    private final Supplier<String> name =
        syntax.argument("TRIGGER", String.class, "An event trigger's name.");

    private final Supplier<Boolean> isRevoked =
        syntax.flag("--revoke", "Close the address, and make no new one.");

    Address(Terminal terminal) {
      super(terminal);
      syntax
          .description("Make the address to which Event Grid posts an event trigger's events.")
          .footer("Example:", "  millrace trigger address my-factory FileArrived");
    }

    @Override
    JsonNode act(TriggerClient triggers) {
      if (isRevoked.get()) {
        triggers.revokeAddress(name.get());
        return Json.object();
      }
      return Json.object().put("path", triggers.newAddress(name.get()));
    }

    @Override
    void describe(JsonNode result) {
      if (isRevoked.get()) {
        terminal.print("The address is closed.");
      } else {
        terminal.print(Json.text(result, "path"));
        terminal.note("Put the server's URL before it. It is shown once, and replaces any other.");
      }
    }
  }
}
