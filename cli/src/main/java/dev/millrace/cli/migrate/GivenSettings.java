package dev.millrace.cli.migrate;

import static java.util.stream.Collectors.joining;

import dev.millrace.spi.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@code --from-setting}s or {@code --to-setting}s, each sorted to where a Copy keeps it: in
 * the dataset, the source or the translator.
 */
public record GivenSettings(Map<String, String> all) {
  private static final List<String> OF_READING = List.of("skipLineCount");
  private static final List<String> OF_CONVERSION =
      List.of(
          "culture",
          "dateTimeFormat",
          "dateTimeOffsetFormat",
          "dateFormat",
          "timeFormat",
          "timeSpanFormat",
          "treatBooleanAsNumber",
          "allowDataTruncation");

  /** Those of a dataset that a failure may ask for. */
  private static final List<String> OF_FILES =
      List.of(
          "columnDelimiter",
          "rowDelimiter",
          "quoteChar",
          "escapeChar",
          "nullValue",
          "encodingName",
          "firstRowAsHeader",
          "compressionCodec",
          "sheetName",
          "range");

  private static final Pattern OF_LINKED_SERVICE =
      Pattern.compile("set the linked service's '(\\w+)'");

  /** The way out of a Copy's failure in this command's words; empty if it needs no others. */
  public static String adviceOn(String code, String message) {
    return switch (code) {
      case "ComputedColumn" ->
          "With this command, copy the table's other columns with --query"
              + " 'SELECT ...' --into TABLE.";
      case "AvroInvalidName",
          "DuplicateColumnName",
          "NameTooLong",
          "UnnamedColumn",
          "UserErrorInvalidColumnMappingDuplicateColumn" ->
          "With this command, copy the table alone: --into renames it, and"
              + " --query 'SELECT ... AS ...' a database's columns.";
      default -> optionsFor(message);
    };
  }

  /** One code serves many settings, so only the message says which of them it asks for. */
  private static String optionsFor(String failure) {
    if (failure.contains("'upsertSettings.keys'")) {
      return "With this command, that is --key COLUMN,COLUMN.";
    }
    Matcher ofService = OF_LINKED_SERVICE.matcher(failure);
    if (ofService.find()) {
      return "With this command, that is ?"
          + ofService.group(1)
          + "=VALUE at the end of the address. That makes it a new copy, so choose the tables that"
          + " remain with --table.";
    }
    String option = failure.contains("sink dataset's") ? "--to-setting " : "--from-setting ";
    String options =
        Stream.of(OF_READING, OF_FILES, OF_CONVERSION)
            .flatMap(List::stream)
            .filter(name -> failure.contains("'" + name + "'"))
            .map(name -> option + name + "=VALUE")
            .collect(joining(" or "));
    return options.isEmpty() ? "" : "With this command, that is " + options + ".";
  }

  ObjectNode ofDataset() {
    return those(name -> !isIn(OF_READING, name) && !isIn(OF_CONVERSION, name));
  }

  /** A source's {@code formatSettings}. */
  ObjectNode ofReading() {
    return those(name -> isIn(OF_READING, name));
  }

  /** A translator's {@code typeConversionSettings}. */
  ObjectNode ofConversion() {
    return those(name -> isIn(OF_CONVERSION, name));
  }

  private ObjectNode those(Predicate<String> isWanted) {
    ObjectNode settings = Json.object();
    all.keySet().stream().filter(isWanted).forEach(name -> settings.put(name, all.get(name)));
    return settings;
  }

  private static boolean isIn(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }
}
