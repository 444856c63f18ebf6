package dev.millrace.cli;

import dev.millrace.server.operations.Log;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** How a server logs, alerts and forgets. */
final class OperationsOptions extends OptionGroup {
  /** As in ADF. */
  private static final int USUAL_DAYS = 45;

  private final Supplier<String> logFormat =
      syntax.option("--log-format", "text|json", String.class, "text", "Default: text.");

  private final Supplier<Integer> keptDays =
      syntax.option(
          "--keep-days",
          "N",
          Integer.class,
          USUAL_DAYS,
          "How long runs stay in the history; 0 for ever. Default: 45.");

  final AlertOptions alerts = new AlertOptions(syntax);

  OperationsOptions(Syntax syntax) {
    super(syntax);
  }

  Log.Format logFormat() {
    return switch (logFormat.get()) {
      case "text" -> Log.Format.TEXT;
      case "json" -> Log.Format.JSON;
      default -> throw InvalidCall.because("--log-format takes text or json.");
    };
  }

  /** Empty to keep everything. */
  Optional<Duration> retention() {
    if (keptDays.get() < 0) {
      throw InvalidCall.because("--keep-days cannot be negative.");
    }
    return Optional.of(Duration.ofDays(keptDays.get())).filter(Duration::isPositive);
  }
}
