package dev.millrace.cli;

import dev.millrace.definition.Factory;
import dev.millrace.engine.triggers.Triggers;
import dev.millrace.spi.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

final class TriggerNextCommand extends Command {
  private static final int MOST = 1_000_000;

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<String> name =
      syntax.argument("TRIGGER", String.class, TriggerAction.TRIGGER);

  private final Supplier<@Nullable String> from =
      syntax.option("--from", "INSTANT", String.class, "At or after it. Default: now.");

  private final Supplier<Integer> count =
      syntax.option("--count", "N", Integer.class, 10, "Default: ${DEFAULT-VALUE}.");

  private final CommonOptions options = new CommonOptions(syntax);

  TriggerNextCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Print a trigger's firing times, by its definition in the folder.")
        .footer(
            "Example:", "  millrace trigger next examples/export-all-tables Fortnightly --count 3");
  }

  @Override
  public Integer call() {
    if (count.get() < 1 || count.get() > MOST) {
      throw InvalidCall.because("--count must be from 1 to " + MOST + ".");
    }
    Instant first =
        from.get() == null
            ? Instant.now().truncatedTo(ChronoUnit.SECONDS)
            : SliceOptions.instant("--from", from.get());
    Factory factory = factoryOptions.open(options.home(terminal), terminal).factory();
    List<String> times =
        Triggers.times(factory, name.get(), first)
            .limit(count.get())
            .map(Instant::toString)
            .toList();
    if (options.json()) {
      ArrayNode list = Json.array();
      times.forEach(list::add);
      terminal.printJson(list);
    } else {
      times.forEach(terminal::print);
    }
    if (times.isEmpty()) {
      terminal.note("It has no firing time from " + first + " on: it ends, or fires on events.");
    }
    return Main.SUCCESS;
  }
}
