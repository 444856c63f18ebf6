package dev.millrace.cli;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Names a running server for a command to work on, in place of a home. */
final class RemoteOptions extends OptionGroup {
  private final Supplier<String> server =
      syntax.text("--server", "URL", "Work on a running server, with the token in MILLRACE_TOKEN.");

  private final Supplier<@Nullable Path> certificate =
      syntax.option(
          "--server-certificate", "FILE", Path.class, "A PEM certificate to trust for --server.");

  RemoteOptions(Syntax syntax) {
    super(syntax);
  }

  boolean areGiven() {
    return !server.get().isEmpty();
  }

  ServerClient connect(Terminal terminal) {
    return new ServerClient(
        server.get(),
        certificate.get(),
        terminal.variables().getOrDefault("MILLRACE_TOKEN", "").strip());
  }
}
