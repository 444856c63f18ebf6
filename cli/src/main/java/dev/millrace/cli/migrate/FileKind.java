package dev.millrace.cli.migrate;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * A format and a compression, as the end of a file's name says them.
 *
 * @param ending in lower case, as in {@code csv.gz}
 */
record FileKind(String ending) {
  private static final Map<String, String> TYPES =
      new TreeMap<>(
          Map.of(
              "csv", "DelimitedText",
              "tsv", "DelimitedText",
              "parquet", "Parquet",
              "json", "Json",
              "jsonl", "Json",
              "avro", "Avro",
              "xlsx", "Excel",
              "xls", "Excel"));
  private static final Pattern ENDING =
      Pattern.compile("(?i)\\.(" + String.join("|", TYPES.keySet()) + ")(\\.gz)?$");

  private static final Pattern OTHER_ENDING =
      Pattern.compile(
          "(?i)\\.(txt|dat|psv|ndjson|xml|orc|pq|parq|arrow|xlsm|sql|db|sqlite|duckdb|zip|gz|bz2|zst)$");

  /** Whether the name is clearly that of a file, but of no format that is known by its ending. */
  static boolean isOther(String name) {
    return of(name).isEmpty() && OTHER_ENDING.matcher(name).find();
  }

  static Optional<FileKind> of(String fileName) {
    Matcher found = ENDING.matcher(fileName);
    return found.find()
        ? Optional.of(new FileKind(found.group().substring(1).toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  static FileKind named(String format) {
    return of("." + format)
        .orElseThrow(() ->
            MillraceException.user(
                "InvalidCall",
                "There is no --format '"
                    + format
                    + "'."
                    + Messages.suggest(format, TYPES.keySet())));
  }

  String datasetType() {
    return requireNonNull(TYPES.get(ending.replace(".gz", "")));
  }

  String stemOf(String fileName) {
    return fileName.substring(0, fileName.length() - ending.length() - 1);
  }

  /** Those with which databases and spreadsheets read and write such files. */
  ObjectNode settings() {
    ObjectNode settings = Json.object();
    boolean isGzip = ending.endsWith(".gz");
    if (datasetType().equals("DelimitedText")) {
      settings.put("columnDelimiter", ending.startsWith("tsv") ? "\t" : ",");
      settings.put("escapeChar", "\"").put("firstRowAsHeader", true);
      return isGzip ? settings.put("compressionCodec", "gzip") : settings;
    }
    if (datasetType().equals("Excel")) {
      settings.put("firstRowAsHeader", true);
    }
    return isGzip ? settings.set("compression", Json.object().put("type", "gzip")) : settings;
  }
}
