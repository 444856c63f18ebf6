package dev.millrace.cli;

import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.RunStore;
import dev.millrace.engine.store.Tokens;
import dev.millrace.server.access.AuditLog;
import dev.millrace.server.access.Issuer;
import dev.millrace.server.http.Caller;
import dev.millrace.server.http.Role;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

final class TokenCommand {
  private TokenCommand() {}

  static Syntax withSubcommands(Terminal terminal) {
    return Syntax.parent("Create, list or revoke the tokens of a server's home.")
        .subcommand("create", new Create(terminal))
        .subcommand("list", new ListTokens(terminal))
        .subcommand("revoke", new Revoke(terminal));
  }

  /** Works on the home, which only its owner can open. A running server follows at once. */
  private abstract static class Action extends Command {
    final String user = System.getProperty("user.name");

    final CommonOptions options = new CommonOptions(syntax);

    Action(Terminal terminal) {
      super(terminal);
    }

    /** Prints the result for people, unless JSON is wanted, and returns it as JSON. */
    abstract JsonNode perform(Issuer issuer);

    @Override
    public Integer call() {
      Home home = options.home(terminal);
      InstantSource clock = InstantSource.system();
      try (RunStore store = new RunStore(home, clock)) {
        JsonNode result =
            perform(new Issuer(store.tokens(), new AuditLog(store.auditLines(), clock), clock));
        if (options.json()) {
          terminal.printJson(result);
        }
      }
      return Main.SUCCESS;
    }
  }

  private static final class Create extends Action {
    private final Supplier<String> name =
        syntax.argument("NAME", String.class, "Whose it is, for the audit log.");

    private final Supplier<Role> role =
        syntax.option(
            "--role", "ROLE", Role.class, Role.READER, "reader (the default), operator or author.");

    private final Supplier<@Nullable Integer> days =
        syntax.option(
            "--days", "N", Integer.class, "How long it lasts. Default: until it is revoked.");

    Create(Terminal terminal) {
      super(terminal);
      syntax
          .description("Make a token, and print it. It cannot be shown again.")
          .footer("Example:", "  millrace token create deploy --role author --days 90");
    }

    @Override
    JsonNode perform(Issuer issuer) {
      if (days.get() != null && days.get() < 1) {
        throw InvalidCall.because("--days must be at least 1.");
      }
      String token =
          issuer.create(
              new Caller(name.get(), role.get()),
              days.get() == null ? null : Duration.ofDays(days.get()),
              user);
      terminal.note(
          "Made the %s token '%s' in %s. It is shown only now."
              .formatted(role.get(), name.get(), options.home(terminal).folder()));
      if (!options.json()) {
        terminal.print(token);
      }
      return Json.object()
          .put("name", name.get())
          .put("role", role.get().toString())
          .put("token", token);
    }
  }

  private static final class ListTokens extends Action {
    ListTokens(Terminal terminal) {
      super(terminal);
      syntax
          .description("List the tokens, and the sessions of people who have signed in.")
          .footer("Example:", "  millrace token list");
    }

    @Override
    JsonNode perform(Issuer issuer) {
      List<String> keys = List.of("name", "role", "kind", "created", "expires");
      TextTable table = new TextTable(keys.stream().map(Messages::capitalize).toList());
      ArrayNode json = Json.array();
      for (Tokens.Grant grant : issuer.list()) {
        JsonNode row =
            json.addObject()
                .put("name", grant.name())
                .put("role", grant.role())
                .put("kind", grant.isSession() ? "session" : "token")
                .put("created", grant.created().toString())
                .put("expires", Objects.toString(grant.expires(), null));
        table.add(keys.stream().map(key -> Json.text(row, key)).toList());
      }
      if (!options.json()) {
        table.print(terminal);
      }
      return json;
    }
  }

  private static final class Revoke extends Action {
    private final Supplier<String> name =
        syntax.argument("NAME", String.class, "As 'token list' shows it.");

    Revoke(Terminal terminal) {
      super(terminal);
      syntax
          .description("Revoke a token, or end a person's sessions.")
          .footer("Example:", "  millrace token revoke deploy");
    }

    @Override
    JsonNode perform(Issuer issuer) {
      issuer.revoke(name.get(), user);
      terminal.note("Revoked '" + name.get() + "'.");
      return Json.object().put("name", name.get());
    }
  }
}
