package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.cli.migrate.CopyFactory;
import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.load.FactoryLoader;
import dev.millrace.definition.scaffold.EnvironmentDraft;
import dev.millrace.definition.scaffold.LocalDraft;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class InitCommand extends Command {
  /** The resources below {@code starter}. */
  private static final List<String> STARTER =
      List.of(
          "linkedService/Inbox.json",
          "linkedService/Warehouse.json",
          "dataset/OrdersFile.json",
          "dataset/OrdersTable.json",
          "pipeline/LoadOrders.json",
          "local/Inbox/orders/orders.csv",
          "local/Warehouse.sql",
          "tests/LoadOrders.json");

  private final ArrayNode written = Json.array();
  private final ArrayNode kept = Json.array();

  private final Supplier<Path> path =
      syntax.argument("FOLDER", Path.class, "A new or empty folder, or a factory.");

  private final CommonOptions options = new CommonOptions(syntax);

  InitCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Start a factory, or prepare one that exists for --local and --env.",
            "No file that is there is changed.")
        .footer(
            "Examples:",
            "  millrace init my-new-factory",
            "  millrace init path/to/adf-repository");
  }

  @Override
  public Integer call() {
    try {
      return init();
    } catch (IOException failure) {
      throw FileWriteFailed.because(failure);
    }
  }

  private int init() throws IOException {
    if (!Files.exists(path.get()) || holdsNoDefinition()) {
      for (String name : STARTER) {
        try (InputStream resource =
            requireNonNull(InitCommand.class.getResourceAsStream("starter/" + name))) {
          write(path.get(), name, new String(resource.readAllBytes(), UTF_8), "");
        }
      }
    }
    OpenFactory open =
        OpenFactory.load(path.get(), null, false, null, options.home(terminal), terminal);
    Path folder = Files.isDirectory(path.get()) ? path.get() : open.loaded().folder();
    for (LocalDraft.Entry entry : LocalDraft.of(open.factory())) {
      write(folder, "local/" + entry.path(), entry.script(), entry.description());
    }
    EnvironmentDraft draft;
    try (Wiring wiring = new Wiring()) {
      draft = new EnvironmentDraft(open.factory(), wiring.catalog(), open.environment());
    }
    write(
        folder,
        CopyFactory.ENV_FILE,
        draft.file().toPrettyString() + "\n",
        "for --env; it holds no secret");
    if (options.json()) {
      ObjectNode json = Json.object().set("written", written).set("kept", kept);
      draft.variables().forEach(json.putObject("secrets")::put);
      draft.notes().forEach(json.putArray("notes")::add);
      terminal.printJson(json);
    } else {
      advise(draft, folder, open.factory());
    }
    return Main.SUCCESS;
  }

  private boolean holdsNoDefinition() {
    Factory factory = FactoryLoader.loadOrEmpty(path.get(), null).factory();
    return factory.unreadable().isEmpty()
        && Stream.of(Entity.Kind.values()).allMatch(kind -> factory.all(kind).isEmpty());
  }

  /**
   * @param text null for a folder
   */
  private void write(Path folder, String name, @Nullable String text, String description)
      throws IOException {
    Path target = folder.resolve(name);
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      if (text != null && written.valueStream().noneMatch(each -> each.asString().equals(name))) {
        kept.add(name);
      }
      return;
    }
    Files.createDirectories(
        text == null ? target : requireNonNull(target.toAbsolutePath().getParent()));
    if (text != null) {
      Files.writeString(target, text, StandardOpenOption.CREATE_NEW);
    }
    written.add(name);
    if (!options.json()) {
      terminal.print("Made " + target + (description.isEmpty() ? "" : " (" + description + ")"));
    }
  }

  private void advise(EnvironmentDraft draft, Path folder, Factory factory) {
    kept.forEach(name -> terminal.print("Kept " + folder.resolve(name.asString())));
    if (!draft.variables().isEmpty()) {
      terminal.print("\nSecrets to supply, as environment variables, for a run with --env:");
      TextTable table = new TextTable(List.of("Variable", "Holds"));
      draft.variables().forEach((name, meaning) -> table.add(List.of(name, meaning)));
      table.print(terminal);
    }
    draft.notes().forEach(note -> terminal.print("\n" + note));
    String pipeline =
        factory.all(Entity.Kind.PIPELINE).stream().map(Entity::name).findFirst().orElse("PIPELINE");
    String run = "  millrace run " + quoted(path.get()) + " " + quoted(pipeline);
    terminal.print("\nNext:");
    terminal.print("  millrace validate " + quoted(path.get()) + " --local");
    terminal.print(run + " --local");
    terminal.print(run + " --env " + quoted(folder.resolve(CopyFactory.ENV_FILE)));
  }

  /** So that the line can be pasted into a shell. */
  private static String quoted(Object word) {
    String text = word.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
