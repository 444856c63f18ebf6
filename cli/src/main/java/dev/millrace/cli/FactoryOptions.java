package dev.millrace.cli;

import dev.millrace.definition.load.FactoryLoader;
import dev.millrace.engine.published.FactorySource;
import dev.millrace.engine.store.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Names a factory, and where its linked services point. */
final class FactoryOptions extends OptionGroup {
  private final Supplier<Path> factory =
      syntax.argument(
          "FACTORY",
          Path.class,
          "A folder in ADF's Git layout or of version 1 files, or an ARM template.");

  private final Supplier<Boolean> local =
      syntax.flag("--local", "Replace every file store and database by an embedded stand-in.");

  private final Supplier<@Nullable Path> env =
      syntax.option(
          "--env",
          "FILE",
          Path.class,
          "Point linked services elsewhere. What it names wins over --local.");

  private final Supplier<@Nullable Path> armParameters =
      syntax.option(
          "--arm-parameters",
          "FILE",
          Path.class,
          "An ARM template's parameter file, if not the one beside it.");

  FactoryOptions(Syntax syntax) {
    super(syntax);
  }

  OpenFactory open(Home home, Terminal terminal) {
    return OpenFactory.load(
        absolute(factory.get()),
        armParameters.get() == null ? null : absolute(armParameters.get()),
        local.get(),
        env.get() == null ? null : absolute(env.get()),
        home,
        terminal);
  }

  /** The factory as a server sees it, which may still be empty. */
  FactorySource source(Home home, Terminal terminal) {
    return FactorySource.at(
        absolute(factory.get()),
        armParameters.get() == null ? null : absolute(armParameters.get()),
        local.get(),
        env.get() == null ? null : absolute(env.get()),
        home,
        terminal.variables());
  }

  /** The names by which a server may know the factory, of which there need be no copy here. */
  String[] names() {
    String byPath = String.valueOf(absolute(factory.get()).getFileName());
    return Files.exists(factory.get())
        ? new String[] {
          byPath, FactoryLoader.loadOrEmpty(factory.get(), armParameters.get()).factory().name()
        }
        : new String[] {byPath};
  }

  /** A run that was meant for stand-ins must not go live on a server. */
  void refuseEnvironment() {
    if (local.get() || env.get() != null) {
      throw InvalidCall.because(
          "A server keeps the --local and --env that it was started with, so they do not go with"
              + " --server.");
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
