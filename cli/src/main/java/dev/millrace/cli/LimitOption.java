package dev.millrace.cli;

import java.util.function.Supplier;

/** How many of the newest runs a command lists. */
final class LimitOption extends OptionGroup {
  private final Supplier<Integer> most =
      syntax.option(
          "--limit", "N", Integer.class, 100, "At most this many. Default: ${DEFAULT-VALUE}.");

  LimitOption(Syntax syntax) {
    super(syntax);
  }

  int get() {
    return most.get();
  }

  void noteIfReached(int listed, Terminal terminal) {
    if (listed == get()) {
      terminal.note("These are the newest " + listed + ". Raise --limit for more.");
    }
  }
}
