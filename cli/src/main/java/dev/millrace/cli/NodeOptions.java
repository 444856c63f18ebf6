package dev.millrace.cli;

import dev.millrace.definition.resolve.Environment;
import dev.millrace.definition.resolve.NodeResolver;
import dev.millrace.runtime.agent.Machine;
import dev.millrace.runtime.agent.ServerLink;
import dev.millrace.spi.task.AgentCall;
import dev.millrace.spi.task.Completion;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a self-hosted runtime's node reaches its servers, and what it alone knows. */
final class NodeOptions extends OptionGroup {
  private final Supplier<List<String>> servers =
      syntax.commaList(
          "--server", "URL", "The server. Repeat it for each of several that share a run store.");

  private final Supplier<@Nullable Path> keyFile =
      syntax.option(
          "--key-file",
          "FILE",
          Path.class,
          "Holds one of the runtime's two keys. Default: the key in MILLRACE_AGENT_KEY.");

  private final Supplier<String> key =
      syntax.text("--key", "KEY", "The key itself, which this machine's other users can then see.");

  private final Supplier<String> name =
      syntax.text("--name", "NAME", "The node's name. Default: this machine's.");

  private final Supplier<@Nullable Path> certificate =
      syntax.option(
          "--server-certificate", "FILE", Path.class, "PEM certificates to trust for --server.");

  private final Supplier<String> proxy =
      syntax.text(
          "--proxy",
          "URL",
          "An HTTP proxy, as http://user:password@host:port. Default: HTTPS_PROXY.");

  private final Supplier<@Nullable Path> env =
      syntax.option("--env", "FILE", Path.class, "Secrets and addresses that stay on this node.");

  private final RootOptions roots = new RootOptions(syntax);

  NodeOptions(Syntax syntax) {
    super(syntax);
  }

  ServerLink link(Machine machine, Terminal terminal) {
    if (servers.get().isEmpty()) {
      throw InvalidCall.because("Name the server, as in --server https://etl.example:8080.");
    }
    String node = name.get().isEmpty() ? machine.name() : name.get();
    if (!node.matches(AgentCall.NODE_NAME)) {
      throw InvalidCall.because(
          "A node's --name has only letters, digits, '.', '_' and '-', and starts with a letter or"
              + " digit.");
    }
    List<String> addresses =
        servers.get().stream().map(server -> ServerAddress.checked(server.strip(), "key")).toList();
    Optional<Proxy> through = Proxy.choose(proxy.get(), addresses, terminal.variables());
    HttpClient.Builder client = Trust.client(certificate.get());
    through.ifPresent(chosen -> client.proxy(chosen.selector()));
    return new ServerLink(
        addresses,
        client.build(),
        through.map(Proxy::authorization).orElse(""),
        () -> key(terminal),
        node);
  }

  /** Each reads the {@code --env} file anew, so that it can be mended under a running node. */
  Supplier<Completion> completions(Terminal terminal) {
    Path here = Path.of("").toAbsolutePath();
    Environment.Choices choices =
        new Environment.Choices(
            false,
            env.get() == null ? null : here.resolve(env.get()).normalize(),
            here,
            here,
            roots.roots());
    Supplier<Completion> completions =
        () -> new NodeResolver(Environment.of(choices, terminal.variables()));
    // A mistake in the file is to stop the start, and not the first task.
    var _ = completions.get();
    return completions;
  }

  private String key(Terminal terminal) {
    if (keyFile.get() != null && !key.get().isEmpty()) {
      throw InvalidCall.because("Give --key or --key-file, not both.");
    }
    String given =
        key.get().isEmpty()
            ? terminal.variables().getOrDefault("MILLRACE_AGENT_KEY", "")
            : key.get();
    String found = (keyFile.get() == null ? given : read(keyFile.get())).strip();
    if (!found.matches("\\p{Graph}{1,1000}")) {
      throw InvalidCall.because(
          (keyFile.get() == null
                  ? "Give a key in --key-file, --key or MILLRACE_AGENT_KEY."
                  : keyFile.get() + " must hold a key and nothing else.")
              + " A self-hosted runtime's page in Studio shows its two keys.");
    }
    return found;
  }

  private static String read(Path file) {
    try {
      // Windows editors put a byte order mark first.
      return Files.readString(file).replace("\uFEFF", "");
    } catch (IOException unreadable) {
      throw InvalidCall.because(
          "--key-file: '" + file + "' is missing, may not be read, or is not UTF-8 text.");
    }
  }
}
