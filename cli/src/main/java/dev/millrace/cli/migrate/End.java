package dev.millrace.cli.migrate;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.millrace.runtime.Connectors;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The source or the target of a migration: a database, a folder of files, or one file. */
final class End {
  /**
   * A table, or the file that holds one.
   *
   * @param schema empty for the default one
   * @param file empty in a database
   * @param exactSchema where it is known to be, since a search path could lead to a namesake
   */
  record Item(String schema, String table, String file, String exactSchema) {
    Item(String schema, String table, String file) {
      this(schema, table, file, schema);
    }

    @Override
    public String toString() {
      return !file.isEmpty() ? file : schema.isEmpty() ? table : schema + "." + table;
    }
  }

  private static final Pattern UNFIT_FOR_A_FILE = Pattern.compile("[\\p{Cc}/\\\\:*?\"<>|%.^]");
  private static final Pattern ESCAPED = Pattern.compile("%([0-7][0-9A-F])");

  final Address address;
  private final Connectors connectors;
  final GivenSettings options;
  private final Cancellation cancellation;
  private final String folder;

  /** Empty unless the address is of one file, or of a pattern for the files of one table. */
  private final String onlyFile;

  private final FileKind kind;

  /**
   * @param format of the files in a folder; empty for that of those which are there, or Parquet
   */
  End(
      Address address,
      String format,
      GivenSettings options,
      Connectors connectors,
      Cancellation cancellation) {
    this.address = address;
    this.connectors = connectors;
    this.options = options;
    this.cancellation = cancellation;
    int slash = address.path.lastIndexOf('/');
    Optional<FileKind> own = FileKind.of(address.path);
    onlyFile = own.isPresent() ? address.path.substring(slash + 1) : "";
    folder = own.isPresent() ? address.path.substring(0, Math.max(0, slash)) : address.path;
    kind = own.orElseGet(() -> format.isEmpty() ? kindInFolder() : FileKind.named(format));
  }

  boolean isDatabase() {
    return address.scheme.isDatabase();
  }

  boolean isOneFile() {
    return !onlyFile.isEmpty();
  }

  /** Its tables, without views, or its files of the one format. */
  List<Item> items() {
    if (isDatabase()) {
      return sql().baseTables(address.linkedService(), cancellation).stream()
          .map(this::itemOf)
          .sorted(Comparator.comparing(Item::toString))
          .toList();
    }
    Stream<String> files = isOneFile() ? Stream.of(onlyFile) : fileNames().stream();
    return files
        .filter(file -> FileKind.of(file).equals(Optional.of(kind)))
        .map(this::itemIn)
        .toList();
  }

  /** Fails if one of these tables gives the rows of another along with its own. */
  void refuseOverlap(List<Item> items) {
    if (items.size() < 2 || !isDatabase()) {
      return;
    }
    Set<String> names = items.stream().map(Item::toString).collect(toSet());
    for (SqlConnector.Heir heir : sql().heirs(address.linkedService(), cancellation)) {
      String parent = itemOf(heir.parent()).toString();
      String child = itemOf(heir.table()).toString();
      if (names.contains(parent) && names.contains(child)) {
        throw Migration.invalid(
            ("Table '%1$s' inherits from '%2$s', so its rows would be copied twice. --exclude"
                    + " '%1$s' to have them in '%2$s', with only that table's columns. Or"
                    + " --exclude '%2$s', and copy its own rows with --query 'SELECT * FROM ONLY"
                    + " ...' --into TABLE.")
                .formatted(child, parent));
      }
    }
  }

  /** Where a table of this name is, or would be put. */
  Item place(String schema, String table) {
    if (isDatabase()) {
      return new Item(schema, table, "");
    }
    String stem = (schema.isEmpty() ? "" : escaped(schema) + ".") + escaped(table);
    return new Item(schema, table, isOneFile() ? onlyFile : stem + "." + kind.ending());
  }

  /** The same, but for case, for two places that may turn out to be one. */
  String identity(Item place) {
    boolean mayBeDefault =
        isDatabase()
            && Stream.of(
                    "dbo",
                    address.scheme.defaultSchema(),
                    Json.text(address.settings, address.scheme.ownSchemaSetting()))
                .anyMatch(place.schema()::equalsIgnoreCase);
    return mayBeDefault ? place.table() : place.toString();
  }

  /** Empty if there is no such table, and for a file. */
  Optional<SqlConnector.Described> describe(Item item) {
    return isDatabase() ? sql().describe(dataset(item), cancellation) : Optional.empty();
  }

  boolean isTableWithRows(Item item) {
    return isDatabase() && sql().hasRows(dataset(item), cancellation);
  }

  /** Of all that lies directly in the folder. */
  List<String> fileNames() {
    LinkedService service = address.linkedService();
    String container =
        address
            .location
            .valueStream()
            .skip(1)
            .map(name -> name.asString() + "/")
            .collect(joining());
    try (StorageConnector.Place place =
        connectors.storage(service).locate(service, container + folder, cancellation)) {
      return place.store().find(place.path()).isEmpty()
          ? List.of()
          : place.store().list(place.path()).stream()
              .map(entry -> entry.name() + (entry.isFolder() ? "/" : ""))
              .toList();
    }
  }

  Dataset dataset(Item item) {
    ObjectNode names = parameters(item);
    JsonNode none = Json.NODES.missingNode();
    return new Dataset(
        address.name,
        datasetType(),
        properties(names::path, tree -> tree),
        none,
        none,
        address.linkedService());
  }

  String datasetType() {
    return isDatabase() ? address.scheme.place() : kind.datasetType();
  }

  /** What its dataset is given in order to mean this item. */
  ObjectNode parameters(Item item) {
    return isDatabase()
        ? Json.object()
            .put("schema", exactly(item.exactSchema()))
            .put("table", exactly(item.table()))
        : Json.object().put("fileName", isPattern() ? "" : item.file());
  }

  /**
   * The dataset's {@code typeProperties}.
   *
   * @param parameter gives what stands for each of the {@link #parameters}
   * @param fixed is applied to all else
   */
  ObjectNode properties(Function<String, JsonNode> parameter, UnaryOperator<JsonNode> fixed) {
    ObjectNode settings = isDatabase() ? Json.object() : kind.settings();
    options
        .ofDataset()
        .forEachEntry((name, value) -> {
          var _ = Json.remove(settings, name);
          settings.set(name, value);
        });
    if (datasetType().equals("Excel")
        && Json.text(settings, "sheetName").isEmpty()
        && Json.text(settings, "sheetIndex").isEmpty()) {
      // The first sheet that the user sees on opening the workbook.
      settings.put("sheetIndex", 0).putObject("millrace").put("skipHiddenSheets", true);
    }
    if (isDatabase()) {
      return Json.objectOrEmpty(fixed.apply(settings))
          .set("schema", parameter.apply("schema"))
          .set("table", parameter.apply("table"));
    }
    settings.set("location", address.location.deepCopy().put("folderPath", folder));
    ObjectNode all = Json.objectOrEmpty(fixed.apply(settings));
    all.withObjectProperty("location").set("fileName", parameter.apply("fileName"));
    return all;
  }

  /**
   * @param query empty to read the dataset
   */
  ObjectNode source(String query) {
    ObjectNode source =
        Json.object()
            .put("type", (isDatabase() ? address.scheme.family() : kind.datasetType()) + "Source");
    if (isPattern()) {
      source
          .putObject("storeSettings")
          .put("type", address.scheme.family() + "ReadSettings")
          .put("wildcardFileName", onlyFile)
          .put("recursive", false);
    }
    if (!options.ofReading().isEmpty()) {
      source
          .putObject("formatSettings")
          .put("type", datasetType() + "ReadSettings")
          .setAll(options.ofReading());
    }
    return query.isEmpty() ? source : source.put(address.scheme.queryKey(), query);
  }

  String sinkType() {
    return (isDatabase() ? address.scheme.family() : kind.datasetType()) + "Sink";
  }

  boolean isPattern() {
    return onlyFile.contains("*");
  }

  private SqlConnector sql() {
    return connectors.sql(address.linkedService());
  }

  private FileKind kindInFolder() {
    List<String> endings =
        isDatabase()
            ? List.of()
            : fileNames().stream()
                .flatMap(name -> FileKind.of(name).stream())
                .map(FileKind::ending)
                .distinct()
                .toList();
    if (endings.size() > 1) {
      throw address.invalid(
          "the folder has files of the formats "
              + Messages.list(endings)
              + ". Choose one with --format.");
    }
    return FileKind.named(endings.isEmpty() ? "parquet" : endings.getFirst());
  }

  private Item itemOf(SqlConnector.Listed name) {
    String usual = address.scheme.defaultSchema();
    return new Item(
        usual.isEmpty() || usual.equals(name.schema()) ? "" : name.schema(),
        name.table(),
        "",
        usual.isEmpty() ? "" : name.schema());
  }

  private Item itemIn(String file) {
    String stem = kind.stemOf(file);
    int dot = isOneFile() ? -1 : stem.indexOf('.');
    return new Item(
        unescaped(stem.substring(0, Math.max(0, dot))), unescaped(stem.substring(dot + 1)), file);
  }

  private static String escaped(String name) {
    return UNFIT_FOR_A_FILE
        .matcher(name)
        .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
  }

  private static String unescaped(String name) {
    return ESCAPED
        .matcher(name)
        .replaceAll(found ->
            Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  /** A dataset takes the quotes and the spaces off a name. */
  private static String exactly(String name) {
    return name.matches("(?s)[\\s\\[\"`].*|.*\\s") ? "[" + name.replace("]", "]]") + "]" : name;
  }
}
