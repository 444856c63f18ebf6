package dev.millrace.cli;

import java.time.Duration;
import java.util.function.Supplier;

/** How a server or an agent stops. */
final class StopOptions extends OptionGroup {
  private final Supplier<Integer> seconds =
      syntax.option(
          "--stop-seconds",
          "N",
          Integer.class,
          20,
          "How long running activities may take to finish on SIGTERM. Default: 20.");

  StopOptions(Syntax syntax) {
    super(syntax);
  }

  Duration timeToStop() {
    if (seconds.get() < 0) {
      throw InvalidCall.because("--stop-seconds cannot be negative.");
    }
    return Duration.ofSeconds(seconds.get());
  }
}
