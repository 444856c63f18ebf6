package dev.millrace.cli.migrate;

import static java.util.stream.Collectors.joining;

import dev.millrace.cli.migrate.End.Item;
import dev.millrace.connectors.database.TableName;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.compare.Comparison;
import dev.millrace.runtime.compare.Side;
import dev.millrace.runtime.copy.Translator;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.convert.ConversionOptions;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Which tables go, or have gone, where. Both {@code copy} and {@code verify} follow it. */
public final class Migration {
  /** One table's two places. */
  public static final class Pair {
    final Item from;
    final Item to;
    final List<String> key;

    private Pair(Item from, Item to, List<String> key) {
      this.from = from;
      this.to = to;
      this.key = key;
    }

    @Override
    public String toString() {
      return from.toString();
    }
  }

  final End source;
  final End target;
  final String query;
  private final Choice choice;
  private final Connectors connectors;
  private final Cancellation cancellation;

  public Migration(
      Address from, Address to, Choice choice, Connectors connectors, Cancellation cancellation) {
    this.choice = choice;
    this.connectors = connectors;
    this.cancellation = cancellation;
    query = choice.query.get();
    if (!from.scheme.isDatabase() && FileKind.isOther(from.path) && choice.format.get().isEmpty()) {
      throw from.invalid(
          "a file's name must end in .parquet, .csv, .tsv, .json, .jsonl, .avro, .xlsx or .xls. Any"
              + " other file needs a pipeline. If this is a folder, give --format.");
    }
    // Between two folders, the format is what the files are to become.
    boolean isForSource = to.scheme.isDatabase() || FileKind.of(to.path).isPresent();
    source =
        new End(
            from,
            isForSource ? choice.format.get() : "",
            new GivenSettings(choice.reading.get()),
            connectors,
            cancellation);
    target =
        new End(
            to,
            choice.format.get(),
            new GivenSettings(choice.writing.get()),
            connectors,
            cancellation);
    if (!query.isEmpty() && (!source.isDatabase() || !choice.tables.get().isEmpty())) {
      throw invalid("--query needs a database as FROM, and no --table.");
    }
    if (target.isPattern()) {
      throw to.invalid("a '*' can stand only in the name of the source's files.");
    }
  }

  /**
   * @param notes hears of what is left out without being asked to be
   */
  public List<Pair> pairs(Consumer<String> notes) {
    List<Item> items = query.isEmpty() ? chosenItems(notes) : List.of(new Item("", "query", ""));
    boolean isNamed = !choice.into.get().isEmpty() || target.isOneFile();
    if (isNamed && items.size() > 1) {
      throw invalid(
          "%d tables cannot go into one. Choose one with --table, or give a folder or a database as TO."
              .formatted(items.size()));
    }
    if (!isNamed && (!query.isEmpty() || source.isPattern())) {
      throw invalid("The rows need a name in the target. Give it with --into.");
    }
    Map<String, Item> taken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<Pair> pairs = new ArrayList<>();
    for (Item item : items) {
      TableName name =
          choice.into.get().isEmpty()
              ? new TableName(item.schema(), item.table())
              : TableName.parse(choice.into.get());
      Item place = target.place(name.schema(), name.table());
      Item rival = taken.put(target.identity(place), item);
      if (rival != null) {
        throw invalid(
            "'%s' and '%s' could be one table or file in the target, so one could replace the other. Leave one out with --exclude, and copy it with --into."
                .formatted(rival, item));
      }
      pairs.add(new Pair(item, place, keyOf(item)));
    }
    return pairs;
  }

  /** Empty where the target has no such table or file. */
  public Optional<Comparison.Result> compare(Pair pair, Set<String> filesInTarget) {
    Optional<SqlConnector.Described> table = target.describe(pair.to);
    if (table.isEmpty() && !filesInTarget.contains(pair.to.file())) {
      return Optional.empty();
    }
    List<String> key =
        pair.key.isEmpty()
            ? table.map(SqlConnector.Described::primaryKey).orElse(List.of())
            : pair.key;
    ConversionOptions reading = Translator.exact(new Settings(translation(), "The settings"));
    Side left =
        new Side(
            connectors, source.dataset(pair.from), source.source(query), reading, cancellation);
    Side right =
        new Side(connectors, target.dataset(pair.to), target.source(""), reading, cancellation);
    return Optional.of(new Comparison(left, right, key).run());
  }

  boolean hasFormat() {
    return !choice.format.get().isEmpty();
  }

  public Set<String> filesInTarget() {
    return target.isDatabase() ? Set.of() : Set.copyOf(target.fileNames());
  }

  /** The targets that are tables with rows, or files. */
  public List<String> occupied(List<Pair> pairs) {
    Set<String> files = filesInTarget();
    return pairs.stream()
        .filter(pair -> isOccupied(pair, files))
        .map(pair -> pair.to.toString())
        .toList();
  }

  /**
   * Whether the target looks as a finished copy leaves it: with rows, unless the source has none.
   */
  boolean isInPlace(Pair pair, Set<String> files) {
    return isOccupied(pair, files) || isEmptyAtBothEnds(pair);
  }

  /** What a Copy's {@code typeProperties} say of converting values. */
  ObjectNode translation() {
    ObjectNode conversion = source.options.ofConversion().setAll(target.options.ofConversion());
    ObjectNode settings = Json.object();
    if (!conversion.isEmpty()) {
      settings
          .putObject("translator")
          .put("type", "TabularTranslator")
          .put("typeConversion", true)
          .set("typeConversionSettings", conversion);
    }
    return settings;
  }

  private boolean isOccupied(Pair pair, Set<String> files) {
    return files.contains(pair.to.file()) || target.isTableWithRows(pair.to);
  }

  private boolean isEmptyAtBothEnds(Pair pair) {
    return query.isEmpty()
        && target.describe(pair.to).isPresent()
        && source.describe(pair.from).isPresent()
        && !source.isTableWithRows(pair.from);
  }

  private List<String> keyOf(Item item) {
    return choice.key.get().isEmpty() && query.isEmpty()
        ? source.describe(item).map(SqlConnector.Described::primaryKey).orElse(List.of())
        : choice.key.get();
  }

  private List<Item> chosenItems(Consumer<String> notes) {
    List<Item> all = source.items();
    Set<Item> chosen = new LinkedHashSet<>(choice.tables.get().isEmpty() ? all : List.of());
    for (String pattern : choice.tables.get()) {
      chosen.addAll(matching(pattern, all, true));
    }
    choice.excluded.get().forEach(pattern -> matching(pattern, all, false).forEach(chosen::remove));
    if (!source.isDatabase() && !source.isOneFile() && choice.tables.get().isEmpty()) {
      Set<String> others = new TreeSet<>(source.fileNames());
      all.forEach(item -> others.remove(item.file()));
      if (!others.isEmpty()) {
        notes.accept(
            "Left out, as folders or files of another format: " + Messages.list(others) + ".");
      }
    }
    if (chosen.isEmpty()) {
      throw source.address.invalid(
          source.isDatabase()
              ? "no table is left to take."
              : "there is no such folder, or it has no file of a known format. A file's name must"
                  + " end in its format, as in .csv.");
    }
    return List.copyOf(chosen);
  }

  private List<Item> matching(String pattern, List<Item> all, boolean mayBeView) {
    Predicate<String> fits =
        Pattern.compile(
                Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
            .asMatchPredicate();
    String usual = source.address.scheme.defaultSchema();
    List<Item> found =
        all.stream()
            .filter(item ->
                fits.test(item.table())
                    || fits.test(
                        (item.schema().isEmpty() ? usual : item.schema()) + "." + item.table()))
            .toList();
    List<Item> exact = found.stream().filter(item -> item.toString().equals(pattern)).toList();
    if (!found.isEmpty()) {
      return exact.isEmpty() ? found : exact;
    }
    if (mayBeView && source.isDatabase() && !pattern.contains("*")) {
      TableName name = TableName.parse(pattern);
      Item view =
          new Item(
              name.schema().equals(usual) ? "" : name.schema(), name.table(), "", name.schema());
      if (source.describe(view).isPresent()) {
        return List.of(view);
      }
    }
    throw invalid(
        "No table fits '"
            + pattern
            + "'."
            + Messages.suggest(pattern, all.stream().map(Item::table).toList()));
  }

  static MillraceException invalid(String message) {
    return MillraceException.user("InvalidCall", message);
  }
}
