package dev.millrace.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.engine.store.RunStore;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.DataType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import tools.jackson.databind.node.ObjectNode;

/** The {@code millrace} command. */
public final class Main {
  static final int SUCCESS = 0;

  /** The run or the validation found a failure. */
  static final int FAILURE = 1;

  /** The call was wrong, or the command could not start. */
  static final int CANNOT_START = 2;

  private Main() {}

  public static void main(String[] arguments) {
    prepareProcess(arguments.length > 0 ? arguments[0] : "");
    exit(execute(Terminal.ofProcess(), arguments));
  }

  /** The main thread's last call. */
  public static void exit(int status) {
    Interruption.exit(status);
  }

  /** The main thread's first call. */
  public static void prepareProcess(String command) {
    // picocli would otherwise look by reflection for converters that no option uses.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time|nio)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    HttpUrls.useBuiltInHandler();
    WeekRules.tellCalendar();
    if (command.startsWith("run")) {
      Thread.ofPlatform().name("preload").daemon().start(Main::preload);
    }
    HeapTrimmer.start();
  }

  /** Does, on another core, what is slow only the first time, in the order that a run needs it. */
  private static void preload() {
    // The class works out some huge powers, and JSON cannot be read without it.
    var _ = BigDecimal.ONE;
    RunStore.preload();
    // The first comparison of records sets up much of the JDK's method handles.
    var _ = Set.of(DataType.STRING, DataType.INT32).hashCode();
  }

  /** Runs one command to its end, and returns its exit status. */
  public static int execute(Terminal terminal, String... arguments) {
    CommandLine line = describe(terminal, arguments.length > 0 ? arguments[0] : "");
    boolean wantsJson = List.of(arguments).contains("--json");
    try {
      return line.setOut(terminal.out())
          .setErr(terminal.err())
          .setExpandAtFiles(false) // An expression starts with "@".
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler((wrong, _) -> refuse(terminal, wantsJson, explain(wrong)))
          .setExecutionExceptionHandler(
              (failure, _, _) -> refuse(terminal, wantsJson, explain(failure)))
          .execute(arguments);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  /** With the command of this name, or else with all. */
  static CommandLine describe(Terminal terminal, String word) {
    Map<String, Supplier<Syntax>> commands = new LinkedHashMap<>();
    commands.put("init", () -> new InitCommand(terminal).syntax);
    commands.put("run", () -> new RunCommand(terminal).syntax);
    commands.put("validate", () -> new ValidateCommand(terminal).syntax);
    commands.put("test", () -> new TestCommand(terminal).syntax);
    commands.put("copy", () -> new CopyCommand(terminal).syntax);
    commands.put("verify", () -> new VerifyCommand(terminal).syntax);
    commands.put("eval", () -> new EvalCommand(terminal).syntax);
    commands.put("sql", () -> new SqlCommand(terminal).syntax);
    commands.put("check", () -> new CheckCommand(terminal).syntax);
    commands.put("preview", () -> new PreviewCommand(terminal).syntax);
    commands.put("runs", () -> RunsCommand.withSubcommands(terminal));
    commands.put("publish", () -> new PublishCommand(terminal).syntax);
    commands.put("trigger", () -> TriggerCommand.withSubcommands(terminal));
    commands.put("serve", () -> new ServeCommand(terminal).syntax);
    commands.put("agent", () -> AgentCommand.withSubcommands(terminal));
    commands.put("spark", () -> SparkCommand.withSubcommands(terminal));
    commands.put("store", () -> StoreCommand.withSubcommands(terminal));
    commands.put("token", () -> TokenCommand.withSubcommands(terminal));
    commands.put("completion", () -> new CompletionCommand(terminal).syntax);
    CommandLine line = root();
    // Describing a command to picocli takes time, so the one that is called is the only one.
    String called = commands.containsKey(word) ? word : "";
    commands.forEach((name, command) -> {
      if (called.isEmpty() || called.equals(name)) {
        line.addSubcommand(name, command.get().finish());
      }
    });
    return line;
  }

  private static CommandLine root() {
    CommandLine line =
        Syntax.parent("Runs Azure Data Factory pipelines on your own machine.")
            .footer(
                "Start with:",
                "  millrace init my-factory",
                "  millrace validate path/to/adf-repository",
                "Each command's --help has an example.")
            .finish();
    line.getCommandSpec()
        .name("millrace")
        .scopeType(CommandLine.ScopeType.INHERIT)
        .versionProvider(new Version())
        .usageMessage()
        .sortOptions(false)
        .width(100);
    return line;
  }

  private static int refuse(Terminal terminal, boolean wantsJson, MillraceException failure) {
    terminal.note(failure.getMessage());
    if (wantsJson) {
      terminal.printJson(errorJson(failure));
    }
    if (failure.code().equals("InternalError")) {
      requireNonNull(failure.getCause()).printStackTrace(terminal.err());
    }
    return CANNOT_START;
  }

  /** ADF's shape for a refused call. */
  static ObjectNode errorJson(MillraceException failure) {
    return Json.object()
        .set(
            "error",
            Json.object().put("code", failure.code()).put("message", failure.getMessage()));
  }

  private static MillraceException explain(Exception failure) {
    return switch (failure) {
      case MillraceException known -> known;
      case ParameterException wrong -> {
        String meant =
            wrong instanceof CommandLine.UnmatchedArgumentException unmatched
                    && !unmatched.getSuggestions().isEmpty()
                ? " Did you mean '" + unmatched.getSuggestions().getFirst() + "'?"
                : "";
        String help =
            " See '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
        yield InvalidCall.because(wrong.getMessage() + "." + meant + help);
      }
      default ->
          MillraceException.system(
              "InternalError", "This is a fault in Millrace. Please report it.", failure);
    };
  }

  /** Reads the version that the build put in the jar. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Millrace " + number()};
    }

    static String number() {
      return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }
  }
}
