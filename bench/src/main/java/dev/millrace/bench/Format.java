package dev.millrace.bench;

import dev.millrace.spi.Json;
import tools.jackson.databind.node.ObjectNode;

/** What files hold. {@code ends.sh} has the functions that make each and sum it up. */
enum Format {
  CSV("DelimitedText", "csv", "csv", "csv"),
  FLAWED_CSV("DelimitedText", "flawed.csv", "flawed", "csv"),
  AMERICAN_CSV("DelimitedText", "american.csv", "american", "csv"),
  CSV_FILES("DelimitedText", "files", "files", "csv"),
  JSON("Json", "json", "json", "json"),
  PARQUET("Parquet", "parquet", "parquet", "parquet"),
  AVRO("Avro", "avro", "avro", "avro"),
  EXCEL("Excel", "xlsx", "xlsx", ""),
  XML("Xml", "xml", "xml", ""),
  BINARY("Binary", "csv", "csv", "bytes"),
  BINARY_FILES("Binary", "files", "files", "bytes"),
  BINARY_DAYS("Binary", "days", "days", "bytes"),
  /** An API's pages, or a JSON file that has one on each line. */
  PAGES("Json", "json", "pages", "pages"),
  /** What a Lookup or a preview answers. */
  ANSWER("Json", "json", "", "answer");

  final String type;
  final String extension;
  final String maker;
  final String checker;

  Format(String type, String extension, String made, String checked) {
    this.type = type;
    this.extension = extension;
    maker = "make_" + made;
    checker = "sum_" + checked;
  }

  /** Whether its input is a folder. */
  boolean isMany() {
    return extension.equals("files") || this == BINARY_DAYS;
  }

  /** Whether a codec compresses the parts of a file, and not the whole. */
  boolean compressesInside() {
    return this == PARQUET || this == AVRO;
  }

  /** A dataset's {@code typeProperties}, but for its location. */
  ObjectNode settings(String codec) {
    ObjectNode settings = Json.object();
    switch (type) {
      case "DelimitedText" -> settings.put("firstRowAsHeader", true).put("escapeChar", "\"");
      case "Excel" -> settings.put("firstRowAsHeader", true).put("sheetIndex", 0);
      default -> {}
    }
    if (!codec.isEmpty()) {
      switch (type) {
        case "DelimitedText", "Parquet" -> settings.put("compressionCodec", codec);
        case "Avro" -> settings.put("avroCompressionCodec", codec);
        default -> settings.putObject("compression").put("type", codec);
      }
    }
    return settings;
  }
}
