package dev.millrace.cli;

import dev.millrace.definition.load.LoadedFactory;
import dev.millrace.engine.published.FactorySource;
import dev.millrace.engine.published.Published;
import dev.millrace.engine.published.Release;
import dev.millrace.engine.published.Snapshot;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.RunStore;
import dev.millrace.spi.Json;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class PublishCommand extends Command {
  private static final int MOST_FIELDS_SHOWN = 20;

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);

  private final Supplier<String> note =
      syntax.text("--note", "TEXT", "Kept with the version, such as a commit's id.");

  private final Supplier<Boolean> isDryRun =
      syntax.flag("--dry-run", "Validate and show the difference, but publish nothing.");

  private final Supplier<Boolean> isForced =
      syntax.flag("--force", "Publish in spite of new errors.");

  private final RemoteOptions remote = new RemoteOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  PublishCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Validate a factory, show what changed, and make it the version that a server runs.")
        .footer(
            "Example:",
            "  millrace publish examples/export-all-tables --local --note 'Release 12'");
  }

  @Override
  public Integer call() {
    Home home = options.home(terminal);
    // Unlike a server, this refuses an empty folder: a checkout that failed must not unpublish
    // everything.
    LoadedFactory loaded = factoryOptions.open(home, terminal).loaded();
    FactorySource source = factoryOptions.source(home, terminal);
    ObjectNode release =
        remote.areGiven() ? publishOnServer(source, loaded) : publishInHome(source, loaded, home);
    if (options.json()) {
      terminal.printJson(release);
    } else {
      print(release);
    }
    return release.path("errors").isEmpty() || release.path("isPublished").asBoolean()
        ? Main.SUCCESS
        : Main.FAILURE;
  }

  private ObjectNode publishInHome(FactorySource source, LoadedFactory loaded, Home home) {
    Release.Mode mode =
        isDryRun.get()
            ? Release.Mode.DRY_RUN
            : isForced.get() ? Release.Mode.FORCED : Release.Mode.CHECKED;
    try (Wiring wiring = new Wiring();
        RunStore store = new RunStore(home, InstantSource.system());
        Published published =
            new Published(store, source, wiring.catalog(), InstantSource.system())) {
      return Release.of(published, loaded, mode, System.getProperty("user.name"), note.get())
          .toJson();
    }
  }

  private ObjectNode publishOnServer(FactorySource source, LoadedFactory loaded) {
    factoryOptions.refuseEnvironment();
    try (ServerClient client = remote.connect(terminal)) {
      client.requireServes(source.name(), loaded.factory().name());
      JsonNode answer =
          client.tryPost(
              "/api/versions?dryRun=" + isDryRun.get() + "&force=" + isForced.get(),
              Json.object()
                  .put("note", note.get())
                  .set("definitions", Snapshot.of(loaded).toJson()));
      ObjectNode release =
          Json.objectOrEmpty(answer.has("errors") ? answer : ServerClient.accepted(answer));
      release
          .path("leftInDraft")
          .forEach(
              why -> terminal.note("The server's folder was left as it is: " + why.asString()));
      return release.remove(List.of("error", "leftInDraft"));
    }
  }

  private void print(JsonNode release) {
    for (JsonNode change : release.path("changes")) {
      terminal.print(
          "%-8s %s %s"
              .formatted(
                  Json.text(change, "change"),
                  Json.text(change, "kind"),
                  Json.text(change, "name")));
      JsonNode fields = change.path("fields");
      fields
          .valueStream()
          .limit(MOST_FIELDS_SHOWN)
          .forEach(field ->
              terminal.print(
                  "           "
                      + Json.text(field, "path")
                      + (field.has("after")
                          ? ": " + Json.text(field, "before") + " -> " + Json.text(field, "after")
                          : "")));
      if (fields.size() > MOST_FIELDS_SHOWN) {
        terminal.print("           and " + (fields.size() - MOST_FIELDS_SHOWN) + " more");
      }
    }
    for (JsonNode error : release.path("errors")) {
      terminal.print("");
      terminal.print(
          "%s: error [%s] %s"
              .formatted(
                  Json.text(error, "file"), Json.text(error, "code"), Json.text(error, "path"))
              .strip());
      terminal.print("  " + Json.text(error, "message"));
    }
    long version = release.path("version").asLong();
    if (release.path("changes").isEmpty()) {
      terminal.print("Nothing has changed since version " + version + ".");
    } else if (release.path("isPublished").asBoolean()) {
      terminal.print("\nPublished as version " + version + ".");
    } else {
      terminal.print(
          "\nNothing was published"
              + (isDryRun.get()
                  ? ", as this is a dry run."
                  : ". Mend the errors, or use --force."));
    }
  }
}
