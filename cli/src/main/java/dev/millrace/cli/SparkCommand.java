package dev.millrace.cli;

import dev.millrace.runtime.notebook.SparkInstallation;
import dev.millrace.spi.MillraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class SparkCommand {
  private SparkCommand() {}

  static Syntax withSubcommands(Terminal terminal) {
    return Syntax.parent("Set up the Spark that runs notebooks.")
        .subcommand("install", new Install(terminal));
  }

  private static final class Install extends Command {
    private static final Duration PATIENCE = Duration.ofHours(1);

    private final Supplier<@Nullable Path> folder =
        syntax.optionalArgument(
            "FOLDER",
            Path.class,
            "A new folder, to name as spark.installation in --env. Default: in your cache.");

    Install(Terminal terminal) {
      super(terminal);
      syntax
          .description("Install Python, pyspark and a JDK 21 from conda-forge, with micromamba.")
          .footer("Example:", "  millrace spark install");
    }

    @Override
    public Integer call() throws InterruptedException {
      SparkInstallation spark =
          folder.get() == null
              ? SparkInstallation.inCache()
              : new SparkInstallation(folder.get().toAbsolutePath());
      if (!spark.isPresent()) {
        terminal.note(
            "Installing Spark, which takes about 2 GB: " + String.join(" ", spark.command()));
        if (!succeeds(spark.command()) || !spark.isPresent()) {
          terminal.note("Spark was not installed. Mend what micromamba reports, and try again.");
          return Main.FAILURE;
        }
      }
      terminal.print("Spark is installed in " + spark.folder() + ".");
      return Main.SUCCESS;
    }

    private static boolean succeeds(List<String> command) throws InterruptedException {
      Process process;
      try {
        process = new ProcessBuilder(command).inheritIO().start();
      } catch (IOException absent) {
        throw MillraceException.user(
            "MicromambaNotFound",
            "Spark is installed with micromamba, which is not on the PATH. Install that first.",
            absent);
      }
      try {
        return process.waitFor(PATIENCE) && process.exitValue() == 0;
      } finally {
        process.destroy();
      }
    }
  }
}
