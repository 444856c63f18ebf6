package dev.millrace.cli;

import dev.millrace.engine.store.Home;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The options of every command that has state or a result. */
final class CommonOptions extends OptionGroup {
  private final Supplier<@Nullable Path> home =
      syntax.option(
          "--home",
          "DIR",
          Path.class,
          "Where state lives. Default: MILLRACE_HOME, else .millrace here.");

  private final Supplier<Boolean> json =
      syntax.flag("--json", "Print one JSON document, and nothing else, on standard output.");

  CommonOptions(Syntax syntax) {
    super(syntax);
  }

  boolean json() {
    return json.get();
  }

  Home home(Terminal terminal) {
    String fromVariable = terminal.variables().getOrDefault("MILLRACE_HOME", "");
    return new Home(
        home.get() != null
            ? home.get()
            : Path.of(fromVariable.isEmpty() ? ".millrace" : fromVariable));
  }
}
