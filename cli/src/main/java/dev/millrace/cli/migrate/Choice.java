package dev.millrace.cli.migrate;

import dev.millrace.cli.OptionGroup;
import dev.millrace.cli.Syntax;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What {@code copy} and {@code verify} are told of their two ends. */
public final class Choice extends OptionGroup {
  public final Supplier<String> from =
      syntax.argument("FROM", String.class, "A database's URL, a file, or a folder of files.");

  public final Supplier<String> to = syntax.argument("TO", String.class, "The same.");

  final Supplier<List<String>> tables =
      syntax.list(
          "--table",
          "PATTERN",
          String.class,
          "Take these tables, as in orders or sales.*. Default: all, without views.");

  final Supplier<List<String>> excluded =
      syntax.list("--exclude", "PATTERN", String.class, "Leave these tables out.");

  final Supplier<String> query = syntax.text("--query", "SQL", "Take a query's rows.");

  final Supplier<String> into =
      syntax.text("--into", "TABLE", "The one table's name in the target.");

  final Supplier<List<String>> key =
      syntax.commaList("--key", "COLUMN", "What identifies a row. Default: the primary key.");

  final Supplier<String> format =
      syntax.text(
          "--format",
          "ENDING",
          "Of a folder's files: parquet (the default), csv, csv.gz, tsv, json, avro.");

  final Supplier<Map<String, String>> reading =
      syntax.map(
          "--from-setting",
          "NAME=VALUE",
          String.class,
          "How to read the source, as in columnDelimiter=';', skipLineCount=1 or culture=de-DE.");

  final Supplier<Map<String, String>> writing =
      syntax.map("--to-setting", "NAME=VALUE", String.class, "One of the target's.");

  public Choice(Syntax syntax) {
    super(syntax);
  }

  /** Text that is the same for two calls only if they ask for the same copy. It has no secret. */
  public String identity(Address source, Address target) {
    return Stream.of(source, target)
            .flatMap(end -> Stream.of(end.scheme, end.settings, end.location, end.path))
            .toList()
        + List.of(
                tables.get(),
                excluded.get(),
                query.get(),
                into.get(),
                key.get(),
                format.get(),
                new TreeMap<>(reading.get()),
                new TreeMap<>(writing.get()))
            .toString();
  }
}
