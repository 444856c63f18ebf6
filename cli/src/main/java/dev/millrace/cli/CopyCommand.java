package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.cli.migrate.Choice;
import dev.millrace.cli.migrate.CopyFactory;
import dev.millrace.cli.migrate.CopyFactory.IfExists;
import dev.millrace.cli.migrate.LastCopy;
import dev.millrace.cli.migrate.Migration;
import dev.millrace.cli.migrate.Remarks;
import dev.millrace.definition.Entity;
import dev.millrace.engine.Engine;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.run.RunSpec;
import dev.millrace.engine.run.RunStatus;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.Runs;
import dev.millrace.runtime.Connectors;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

final class CopyCommand extends Command {
  private static final String PREFIX = "Copy-";
  private static final int RECENT_RUNS = 1000;

  private final Choice choice = new Choice(syntax);

  private final Supplier<@Nullable IfExists> ifExists =
      syntax.option(
          "--if-exists",
          "ACTION",
          IfExists.class,
          "For a table with rows, or a file: fail (the default), replace, append, upsert.");

  private final Supplier<String> watermark =
      syntax.text(
          "--incremental",
          "COLUMN",
          "Upsert the rows that have changed, going by this time or number.");

  private final Supplier<Integer> parallel =
      syntax.option("--parallel", "N", Integer.class, 4, "Tables at once. Default: 4.");

  private final Supplier<Boolean> restarts =
      syntax.flag("--restart", "Start afresh, though the last such copy failed.");

  private final Supplier<@Nullable Path> emit =
      syntax.option(
          "--emit", "FOLDER", Path.class, "Copy nothing, and write the factory that would.");

  private final CommonOptions options = new CommonOptions(syntax);

  CopyCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Copy a table, a query, a file or a whole database, with no factory.",
            "After a crash or a failure, the same command goes on with the tables that remain.")
        .footer(
            "Examples:",
            "  millrace copy orders.csv orders.parquet",
            "  millrace copy mariadb://etl@old/shop postgresql://etl@new/shop",
            "  millrace copy postgresql://etl@new/shop lake --table 'order*'",
            "Passwords are read from MILLRACE_FROM_PASSWORD and MILLRACE_TO_PASSWORD.");
  }

  @Override
  public Integer call() throws InterruptedException {
    try (Wiring wiring = new Wiring()) {
      Ends ends = Ends.of(choice, wiring.catalog(), terminal);
      try {
        Migration migration =
            new Migration(
                ends.from(),
                ends.to(),
                choice,
                new Connectors(wiring.connectors()),
                new Cancellation());
        CopyFactory factory = new CopyFactory(migration, loading());
        return emit.get() == null
            ? run(migration, factory, ends, wiring)
            : emit(emit.get(), migration, factory, ends);
      } catch (MillraceException failure) {
        throw ends.masked(failure);
      } catch (IOException failure) {
        throw FileWriteFailed.because(failure);
      }
    }
  }

  private CopyFactory.Loading loading() {
    IfExists usual = watermark.get().isEmpty() ? IfExists.FAIL : IfExists.UPSERT;
    return new CopyFactory.Loading(
        requireNonNullElse(ifExists.get(), usual), watermark.get(), parallel.get());
  }

  private int emit(Path folder, Migration migration, CopyFactory factory, Ends ends)
      throws IOException {
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      if (entries.findAny().isPresent()) {
        throw InvalidCall.because("The folder " + folder + " is not empty. Name a new one.");
      }
    }
    List<Migration.Pair> pairs = migration.pairs(terminal::note);
    factory.write(folder, "Copy", pairs);
    if (options.json()) {
      ObjectNode json =
          Json.object()
              .put("factory", folder.toString())
              .put("pipeline", "Copy")
              .put("tables", pairs.size());
      ends.secrets().keySet().forEach(json.putArray("secrets")::add);
      terminal.printJson(json);
    } else {
      terminal.print(
          "Wrote the factory, and copied nothing. To run it"
              + (ends.secrets().isEmpty() ? "" : ", set " + Messages.list(ends.secrets().keySet()))
              + ":");
      terminal.print(
          "  millrace run " + folder + " Copy --env " + folder.resolve(CopyFactory.ENV_FILE));
    }
    return Main.SUCCESS;
  }

  private int run(Migration migration, CopyFactory factory, Ends ends, Wiring wiring)
      throws IOException, InterruptedException {
    String identity =
        choice.identity(ends.from(), ends.to()) + loading().ifExists() + watermark.get();
    String pipeline =
        PREFIX + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 13);
    Home home = options.home(terminal).prepare();
    Path folder = home.folder().resolve("copies").resolve(pipeline);
    Terminal knowing = ends.around(terminal);
    try (Session session = new Session(wiring, home, knowing)) {
      Engine engine = session.engine();
      PipelineRun last =
          engine.store().runs().list(pipeline, null, 1).stream().findFirst().orElse(null);
      LastCopy earlier =
          new LastCopy(folder, migration, engine.store().runs(), engine.store().queries());
      Supplier<OpenFactory> written =
          () ->
              OpenFactory.load(
                  folder, null, false, folder.resolve(CopyFactory.ENV_FILE), home, knowing);
      List<String> gone =
          last != null && keepsWorkOf(last, earlier) ? earlier.goneFromSource(last) : List.of();
      // A rerun has the same tables, so it would fail on those for ever.
      String goingOn =
          last == null || !gone.isEmpty() ? null : goOn(last, earlier, written, session);
      if (goingOn != null && !session.succeeds(goingOn)) {
        return finish(goingOn, session);
      }
      List<Migration.Pair> pairs = migration.pairs(terminal::note);
      List<Migration.Pair> remaining = goingOn == null ? pairs : earlier.lacking(pairs);
      if (last != null && !gone.isEmpty()) {
        noteKeeping(last);
        terminal.note("Not copied, and no longer in the source: " + Messages.list(gone) + ".");
        remaining = earlier.undone(last, pairs);
      }
      if (goingOn != null && remaining.isEmpty()) {
        return finish(goingOn, session);
      }
      if (loading().ifExists() == IfExists.FAIL) {
        refuseToOverwrite(migration.occupied(remaining));
      }
      if (loading().ifExists() == IfExists.APPEND && !restarts.get()) {
        refuseToAppendAgain(remaining, migration, folder, pipeline, engine);
      }
      terminal.note(
          "Copying %s%s."
              .formatted(
                  remaining.size() == 1
                      ? remaining.getFirst()
                      : Units.count(remaining.size()) + " tables",
                  goingOn == null ? "" : ", which the target still lacks"));
      factory.write(folder, pipeline, remaining);
      earlier.remember(pairs);
      OpenFactory open = written.get();
      Entity runnable = open.runnablePipeline(pipeline, wiring.catalog());
      open.announce(runnable, terminal);
      return finish(engine.start(open.request(runnable, Json.object())), session);
    }
  }

  /** The run that takes up the last one's work; null if the copy is to start afresh. */
  private @Nullable String goOn(
      PipelineRun last, LastCopy earlier, Supplier<OpenFactory> written, Session session) {
    if (!last.status().isTerminal()) {
      if (!session.resume(last)) {
        throw MillraceException.user(
            "RunNotEnded",
            "The same copy is under way, as run "
                + last.id()
                + ". Wait for it, or cancel it with 'millrace runs cancel'.");
      }
      terminal.note(
          "Going on with the copy of " + Units.time(last.start()) + ", which was interrupted.");
      return last.id();
    }
    if (!keepsWorkOf(last, earlier)) {
      return null;
    }
    Engine engine = session.engine();
    if (loading().ifExists() == IfExists.FAIL) {
      refuseToOverwrite(earlier.filesInTheWay(last));
    }
    noteKeeping(last);
    return engine.rerun(last, written.get().factory(), new RunSpec.Recovery(last.id(), ""));
  }

  private boolean keepsWorkOf(PipelineRun last, LastCopy earlier) {
    return last.status().isTerminal()
        && last.status() != RunStatus.SUCCEEDED
        && !restarts.get()
        && watermark.get().isEmpty()
        && earlier.isRemembered();
  }

  private void noteKeeping(PipelineRun last) {
    terminal.note(
        "Keeping the tables that the copy of "
            + Units.time(last.start())
            + " finished. --restart starts afresh.");
  }

  /**
   * Nothing tells whether two addresses are one server. So any other copy that has stopped halfway
   * since this one last ran may be this one, spelt differently.
   */
  private static void refuseToAppendAgain(
      List<Migration.Pair> pairs,
      Migration migration,
      Path folder,
      String pipeline,
      Engine engine) {
    Runs runs = engine.store().runs();
    Set<String> seen = new HashSet<>();
    for (PipelineRun run : runs.list("", null, RECENT_RUNS)) {
      String name = run.pipelineName();
      if (name.equals(pipeline)) {
        return;
      }
      boolean hasStopped =
          run.status().isTerminal() ? run.status() != RunStatus.SUCCEEDED : runs.isInterrupted(run);
      if (!name.matches(PREFIX + "[-0-9a-f]+") || !seen.add(name) || !hasStopped) {
        continue;
      }
      List<String> filled =
          new LastCopy(folder.resolveSibling(name), migration, runs, engine.store().queries())
              .filledBy(run, pairs);
      if (!filled.isEmpty()) {
        throw MillraceException.user(
            "TargetNotEmpty",
            "Nothing was appended, since %s could get the same rows twice: the copy of %s, with other addresses or options, finished tables of those names before it stopped. Repeat that command as it was, leave them out with --exclude, or append all the same with --restart."
                .formatted(Messages.list(filled), Units.time(run.start())));
      }
    }
  }

  private int finish(String runId, Session session) throws InterruptedException {
    int status = session.finish(runId, terminal, options.json());
    PipelineRun run = session.engine().await(runId);
    terminal.out().flush();
    Remarks.on(run, session.engine().store().queries()).forEach(terminal::note);
    return status;
  }

  private static void refuseToOverwrite(List<String> occupied) {
    if (!occupied.isEmpty()) {
      throw MillraceException.user(
          "TargetNotEmpty",
          "Nothing was copied, since the target already has data in %s. Say what to do with --if-exists replace, append or upsert."
              .formatted(Messages.list(occupied)));
    }
  }
}
