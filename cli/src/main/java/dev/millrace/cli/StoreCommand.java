package dev.millrace.cli;

import dev.millrace.engine.store.Backup;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.RunStore;
import dev.millrace.engine.store.StoreAddress;
import dev.millrace.engine.store.StoreMove;
import dev.millrace.spi.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class StoreCommand {
  private static final String EXAMPLE_URL = "postgresql://millrace@db.example/millrace";

  private StoreCommand() {}

  static Syntax withSubcommands(Terminal terminal) {
    return Syntax.parent("Put the run store on PostgreSQL, back it up, or restore it.")
        .subcommand("use", new Use(terminal))
        .subcommand("move", new Move(terminal))
        .subcommand("backup", new MakeBackup(terminal))
        .subcommand("restore", new Restore(terminal))
        .subcommand("audit", new Audit(terminal));
  }

  private abstract static class Action extends Command {

    final CommonOptions options = new CommonOptions(syntax);

    Action(Terminal terminal) {
      super(terminal);
    }

    int report(String sentence, JsonNode json) {
      if (options.json()) {
        terminal.printJson(json);
      } else {
        terminal.print(sentence);
      }
      return Main.SUCCESS;
    }
  }

  private abstract static class ToPostgres extends Action {
    private final Supplier<String> url =
        syntax.argument(
            "URL",
            String.class,
            "postgresql://USER@HOST:PORT/DATABASE. The password goes in MILLRACE_STORE_PASSWORD.");

    private final Supplier<Integer> leaseSeconds =
        syntax.option(
            "--lease-seconds",
            "N",
            Integer.class,
            15,
            "How long a process of this home may be silent before its work is taken over. Default:"
                + " ${DEFAULT-VALUE}.");

    ToPostgres(Terminal terminal) {
      super(terminal);
    }

    StoreAddress address() {
      return new StoreAddress(
          url.get(),
          terminal.variables().getOrDefault(StoreAddress.PASSWORD_VARIABLE, ""),
          Duration.ofSeconds(leaseSeconds.get()));
    }
  }

  private static final class Use extends ToPostgres {
    private final Supplier<@Nullable Path> key =
        syntax.option(
            "--key",
            "FILE",
            Path.class,
            "A copy of the file 'key' from a home that uses the store already.");

    Use(Terminal terminal) {
      super(terminal);
      syntax
          .description(
              "Point a home at a run store in PostgreSQL, which is made if it is not there.")
          .footer("Example:", "  millrace store use " + EXAMPLE_URL + " --key copied-key");
    }

    @Override
    public Integer call() {
      Home home = options.home(terminal);
      StoreAddress address = address();
      boolean isNew = StoreMove.use(home, address, key.get());
      return report(
          isNew
              ? "Made a run store in %s. %s".formatted(address, keyAdvice(home))
              : "The home uses the run store in %s.".formatted(address),
          Json.object().put("store", address.url()).put("isNew", isNew));
    }
  }

  private static final class Move extends ToPostgres {
    Move(Terminal terminal) {
      super(terminal);
      syntax
          .description("Move a home's run store, secrets and audit log to PostgreSQL.")
          .footer("Example:", "  millrace store move " + EXAMPLE_URL);
    }

    @Override
    public Integer call() {
      Home home = options.home(terminal);
      StoreAddress address = address();
      Map<String, Long> rows = StoreMove.move(home, address);
      ObjectNode json = Json.object().put("store", address.url());
      rows.forEach(json.putObject("rows")::put);
      return report(
          "Moved the run store to %s, and checked all %s rows. %s"
              .formatted(
                  address, rows.values().stream().mapToLong(count -> count).sum(), keyAdvice(home)),
          json);
    }
  }

  private static final class MakeBackup extends Action {
    private final Supplier<Path> folder =
        syntax.argument("FOLDER", Path.class, "A new or empty folder.");

    MakeBackup(Terminal terminal) {
      super(terminal);
      syntax
          .description(
              "Copy a home's run store, key, secrets and audit log, even while it is in use.")
          .footer("Example:", "  millrace store backup backups/monday");
    }

    @Override
    public Integer call() {
      Home backup = new Home(folder.get());
      long runs = Backup.copy(options.home(terminal), backup);
      return report(
          "Made and checked a backup in %s. Runs: %s. It holds the key, so keep it secret."
              .formatted(backup.folder(), runs),
          Json.object().put("backup", backup.folder().toString()).put("runs", runs));
    }
  }

  private static final class Restore extends Action {
    private final Supplier<Path> folder =
        syntax.argument("FOLDER", Path.class, "What 'store backup' made.");

    Restore(Terminal terminal) {
      super(terminal);
      syntax
          .description("Make a new home from a backup.")
          .footer("Example:", "  millrace store restore backups/monday --home restored");
    }

    @Override
    public Integer call() {
      Home home = options.home(terminal);
      long runs = Backup.copy(new Home(folder.get()), home);
      return report(
          "Restored %s. Runs: %s. What ran after the backup is unknown to it, and may run again."
              .formatted(home.folder(), runs),
          Json.object().put("home", home.folder().toString()).put("runs", runs));
    }
  }

  private static final class Audit extends Action {
    Audit(Terminal terminal) {
      super(terminal);
      syntax
          .description("Print the audit log, oldest first, as a line of JSON for each entry.")
          .footer("Example:", "  millrace store audit");
    }

    @Override
    public Integer call() {
      Home home = RunsCommand.homeWithRuns(options, terminal);
      try (RunStore store = new RunStore(home, InstantSource.system())) {
        if (options.json()) {
          terminal.streamJson(json -> {
            json.writeStartArray();
            store.auditLines().forEach(json::writeRawValue);
            json.writeEndArray();
          });
        } else {
          store.auditLines().forEach(terminal::print);
        }
      }
      return Main.SUCCESS;
    }
  }

  private static String keyAdvice(Home home) {
    return "Other homes need a copy of %s to use it, and so does a restore."
        .formatted(home.folder().resolve("key"));
  }
}
