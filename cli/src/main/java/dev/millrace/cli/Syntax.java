package dev.millrace.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.TypeConversionException;

/**
 * Describes a command to picocli. Its annotations would do the same, but the proxies and the
 * reflection behind them took a quarter of a short command's time.
 *
 * <p>Each declaration returns a holder, to be read once the call is parsed. Help lists options, and
 * arguments are numbered, in the order of declaration. A space separates an option's names.
 */
public final class Syntax {
  private final CommandSpec spec;

  Syntax(@Nullable Command command) {
    spec = CommandSpec.wrapWithoutInspection(command);
  }

  /** For a command that does nothing but hold subcommands. */
  static Syntax parent(String description) {
    return new Syntax(null).description(description);
  }

  Syntax description(String... lines) {
    spec.usageMessage().description(lines);
    return this;
  }

  /** What ends the help, after an empty line. */
  Syntax footer(String... lines) {
    List<String> footer = new ArrayList<>(List.of(lines));
    footer.addFirst("");
    spec.usageMessage().footer(footer.toArray(new String[0]));
    return this;
  }

  Syntax subcommand(String name, Command command) {
    spec.addSubcommand(name, command.syntax.finish());
    return this;
  }

  public Supplier<Boolean> flag(String names, String description) {
    return add(named(names, description).type(boolean.class).initialValue(false));
  }

  /** Empty unless it is given. */
  public Supplier<String> text(String names, String label, String description) {
    return option(names, label, String.class, "", description);
  }

  public Supplier<String> requiredText(String names, String label, String description) {
    return add(valued(names, label, String.class, description).required(true));
  }

  public <T> Supplier<T> option(
      String names, String label, Class<T> type, T usual, String description) {
    return add(valued(names, label, type, description).initialValue(usual));
  }

  /** Null unless it is given. */
  public <T> Supplier<@Nullable T> option(
      String names, String label, Class<T> type, String description) {
    return this.<@Nullable T>add(valued(names, label, type, description));
  }

  /** An option that may be repeated. */
  public <T> Supplier<List<T>> list(String names, String label, Class<T> type, String description) {
    return add(repeated(names, label, type, description));
  }

  /** An option that may be repeated, or hold several values with commas between them. */
  public Supplier<List<String>> commaList(String names, String label, String description) {
    return add(repeated(names, label, String.class, description).splitRegex(","));
  }

  /** An option that takes NAME=VALUE, and may be repeated. */
  public <T> Supplier<Map<String, T>> map(
      String names, String label, Class<T> type, String description) {
    return add(
        valued(names, label, Map.class, description)
            .auxiliaryTypes(String.class, type)
            .initialValue(new LinkedHashMap<>()));
  }

  public <T> Supplier<T> argument(String label, Class<T> type, String description) {
    return add(positional(label, type, description).required(true));
  }

  /** Null unless it is given. */
  public <T> Supplier<@Nullable T> optionalArgument(
      String label, Class<T> type, String description) {
    return this.<@Nullable T>add(positional(label, type, description).arity("0..1"));
  }

  public <T> Supplier<T> optionalArgument(
      String label, Class<T> type, T usual, String description) {
    return add(positional(label, type, description).arity("0..1").initialValue(usual));
  }

  /** Allows only one of these options, which are the last that were declared. */
  void exclusive(String... names) {
    ArgGroupSpec.Builder group = ArgGroupSpec.builder();
    for (String name : names) {
      OptionSpec option = spec.findOption(name);
      spec.remove(option);
      // picocli gives no option of a group its initial value.
      option.setValue(option.initialValue());
      group.addArg(option);
    }
    spec.addArgGroup(group.build());
  }

  /** Adds the options that every command has. It is called once, after every declaration. */
  CommandLine finish() {
    spec.addOption(named("-h --help", "Show this help message and exit.").usageHelp(true).build());
    spec.addOption(
        named("-V --version", "Print version information and exit.").versionHelp(true).build());
    return new CommandLine(spec);
  }

  private static OptionSpec.Builder named(String names, String description) {
    return OptionSpec.builder(names.split(" ", -1)).description(description);
  }

  private static OptionSpec.Builder valued(
      String names, String label, Class<?> type, String description) {
    return named(names, description).paramLabel(label).type(type).converters(converters(type));
  }

  private static OptionSpec.Builder repeated(
      String names, String label, Class<?> type, String description) {
    return valued(names, label, type, description)
        .type(List.class)
        .auxiliaryTypes(type)
        .initialValue(new ArrayList<>());
  }

  private PositionalParamSpec.Builder positional(String label, Class<?> type, String description) {
    return PositionalParamSpec.builder()
        .index(String.valueOf(spec.positionalParameters().size()))
        .paramLabel(label)
        .type(type)
        .converters(converters(type))
        .description(description);
  }

  private <T extends @Nullable Object> Supplier<T> add(OptionSpec.Builder builder) {
    OptionSpec option = builder.build();
    spec.addOption(option);
    return new Holder<T>(option);
  }

  private <T extends @Nullable Object> Supplier<T> add(PositionalParamSpec.Builder builder) {
    PositionalParamSpec argument = builder.build();
    spec.addPositional(argument);
    return new Holder<T>(argument);
  }

  private static ITypeConverter<?>[] converters(Class<?> type) {
    return type == Path.class ? new PathConverter[] {new PathConverter()} : new PathConverter[0];
  }

  private record Holder<T extends @Nullable Object>(ArgSpec declared) implements Supplier<T> {
    @Override
    public T get() {
      return declared.getValue();
    }
  }

  /** picocli's own works by reflection. */
  private static final class PathConverter implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      try {
        return Path.of(text);
      } catch (InvalidPathException invalid) {
        throw new TypeConversionException(
            "cannot convert '%s' to %s (%s)".formatted(text, Path.class, invalid));
      }
    }
  }
}
