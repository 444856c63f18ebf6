package dev.millrace.connectors.database;

import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Assembly;
import dev.millrace.spi.connector.Journal;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.SpreadConnector;
import dev.millrace.spi.connector.SqlConnector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.setting.Catalog;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Every relational database: the work they share is here, and the rest is in a {@link Dialect}. */
public final class DatabaseConnector implements SqlConnector, SpreadConnector {
  private record Address(String name, String type, JsonNode properties) {}

  private interface Question<T> {
    T ask(Database database, Connection connection) throws SQLException;
  }

  private final List<Dialect> dialects;
  private final List<Declaration> declarations;
  private final Map<Address, Database> databases = new ConcurrentHashMap<>();

  public DatabaseConnector(List<Dialect> dialects) {
    this.dialects = List.copyOf(dialects);
    List<Declaration> all = new ArrayList<>();
    dialects.forEach(dialect -> all.addAll(dialect.linkedServices()));
    all.addAll(
        List.of(DatasetSettings.DECLARATION, SourceSettings.DECLARATION, SinkSettings.DECLARATION));
    declarations = List.copyOf(all);
  }

  @Override
  public List<Declaration> declarations() {
    return declarations;
  }

  @Override
  public Source source(Dataset dataset, Settings source, int readers, Cancellation cancellation) {
    return DatabaseSource.open(
        database(dataset.linkedService()), dataset, source, readers, false, cancellation);
  }

  @Override
  public Source sourceToShare(
      Dataset dataset, Settings source, int readers, Cancellation cancellation) {
    return DatabaseSource.open(
        database(dataset.linkedService()), dataset, source, readers, true, cancellation);
  }

  @Override
  public Optional<List<JsonNode>> share(Source source) {
    return ((DatabaseSource) source).share().map(List::of);
  }

  @Override
  public Source join(
      Dataset dataset, Settings source, List<JsonNode> handles, Cancellation cancellation) {
    return DatabaseSource.join(
        database(dataset.linkedService()), dataset, source, handles.getFirst(), cancellation);
  }

  @Override
  public boolean takesPieces(Dataset dataset, Settings sink) {
    return dialect(dataset.linkedService()).sharing().takesPieces(dataset.linkedService())
        && !SinkSettings.callsProcedure(sink);
  }

  @Override
  public Assembly assembly(Sink sink, String activityRunId, Cancellation cancellation) {
    return new TableAssembly((DatabaseSink) sink, activityRunId, cancellation);
  }

  @Override
  public Sink pieces(
      Dataset dataset, Settings sink, JsonNode orders, String name, Cancellation cancellation) {
    return new PieceLoad(database(dataset.linkedService()), orders, name, cancellation);
  }

  @Override
  public List<Path> libraries() {
    return dialects.stream()
        .flatMap(dialect -> dialect.sharing().libraries().stream())
        .distinct()
        .toList();
  }

  @Override
  public Sink sink(
      Dataset dataset,
      Settings sink,
      Source source,
      String activityRunId,
      Cancellation cancellation) {
    return new DatabaseSink(
        database(dataset.linkedService()), dataset, sink, source, activityRunId, cancellation);
  }

  @Override
  public boolean settle(Dataset dataset, JsonNode commitRecord) {
    Database database = database(dataset.linkedService());
    try (Connections.Lease lease =
        database.lease(Connections.Purpose.SESSION, new Cancellation())) {
      return database.dialect().wasCommitted(lease.connection(), commitRecord);
    } catch (SQLException failure) {
      throw database.dialect().explain(failure);
    }
  }

  @Override
  public void clear(Dataset dataset, Settings sink, String activityRunId, Journal journal) {
    Database database = database(dataset.linkedService());
    try (Connections.Lease lease =
        database.lease(Connections.Purpose.SESSION, new Cancellation())) {
      database.dialect().clear(lease.connection(), activityRunId);
    }
    if (takesPieces(dataset, sink)) {
      TableAssembly.dropPieces(database, activityRunId);
    }
  }

  @Override
  public ObjectNode metadata(
      Dataset dataset, List<String> fields, Settings activity, Cancellation cancellation) {
    List<String> known = List.of("exists", "structure", "columnCount");
    Set<String> asked = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String field : fields) {
      if (known.stream().noneMatch(field::equalsIgnoreCase)) {
        throw activity.invalid(
            "A table has no field '" + field + "'." + Messages.suggest(field, known));
      }
      asked.add(field);
    }
    Optional<Table> table = find(dataset, asked.contains("exists"), cancellation);
    ObjectNode output = Json.object();
    if (asked.contains("exists")) {
      output.put("exists", table.isPresent());
    }
    if (table.isPresent() && asked.contains("structure")) {
      ArrayNode structure = output.putArray("structure");
      for (Column column : table.get().columns()) {
        structure.addObject().put("name", column.name()).put("type", column.type().interimName());
      }
    }
    if (table.isPresent() && asked.contains("columnCount")) {
      output.put("columnCount", table.get().fields().size());
    }
    return output;
  }

  private Optional<Table> find(Dataset dataset, boolean mayBeMissing, Cancellation cancellation) {
    TableName name = DatasetSettings.tableName(dataset);
    return ask(
        dataset.linkedService(),
        cancellation,
        (database, connection) ->
            mayBeMissing
                ? database.dialect().findTable(connection, name)
                : Optional.of(database.table(connection, name, "")));
  }

  @Override
  public Optional<Described> describe(Dataset dataset, Cancellation cancellation) {
    return find(dataset, true, cancellation)
        .map(table -> new Described(table.name().toString(), table.columns(), table.primaryKey()));
  }

  @Override
  public boolean hasRows(Dataset dataset, Cancellation cancellation) {
    Optional<Table> table = find(dataset, true, cancellation);
    return table.isPresent()
        && ask(
            dataset.linkedService(),
            cancellation,
            (unused, connection) -> queries(dataset, table.get()).hasRows(connection));
  }

  @Override
  public String select(Dataset dataset, List<Column> columns, Cancellation cancellation) {
    return queries(dataset, find(dataset, false, cancellation).orElseThrow()).select(columns);
  }

  @Override
  public String selectSince(
      Dataset dataset, Column watermark, long start, Cancellation cancellation) {
    return queries(dataset, find(dataset, false, cancellation).orElseThrow())
        .selectSince(watermark, start);
  }

  private TableQueries queries(Dataset dataset, Table table) {
    LinkedService service = dataset.linkedService();
    return new TableQueries(dialect(service), table, SqlLanguage.of(service));
  }

  @Override
  public boolean check(LinkedService linkedService, Cancellation cancellation) {
    // Listing tables needs an answer from the server, which a pooled connection alone does not.
    tables(linkedService, cancellation);
    return true;
  }

  @Override
  public List<Listed> tables(LinkedService linkedService, Cancellation cancellation) {
    return listed(
        ask(
            linkedService,
            cancellation,
            (database, connection) -> database.dialect().tables(connection)));
  }

  @Override
  public List<Listed> baseTables(LinkedService linkedService, Cancellation cancellation) {
    return listed(
        ask(
            linkedService,
            cancellation,
            (database, connection) -> database.dialect().baseTables(connection)));
  }

  @Override
  public List<Heir> heirs(LinkedService linkedService, Cancellation cancellation) {
    return ask(
        linkedService,
        cancellation,
        (database, connection) -> database.dialect().heirs(connection));
  }

  private static List<Listed> listed(List<TableName> names) {
    return names.stream().map(name -> new Listed(name.schema(), name.table())).toList();
  }

  private <T> T ask(LinkedService service, Cancellation cancellation, Question<T> question) {
    Database database = database(service);
    try (Connections.Lease lease = database.lease(Connections.Purpose.SESSION, cancellation)) {
      return question.ask(database, lease.connection());
    } catch (SQLException failure) {
      throw database.dialect().explain(failure);
    }
  }

  @Override
  public Session session(LinkedService linkedService, Cancellation cancellation) {
    return new DatabaseSession(
        database(linkedService), SqlLanguage.of(linkedService), cancellation);
  }

  @Override
  public Optional<String> jdbcUrl(LinkedService linkedService) {
    return dialect(linkedService).jdbcUrl(linkedService);
  }

  private Database database(LinkedService service) {
    return databases.computeIfAbsent(
        new Address(service.name(), service.type(), service.typeProperties().deepCopy()),
        unused -> {
          Dialect dialect = dialect(service);
          return new Database(service.name(), dialect, dialect.connections(service));
        });
  }

  private Dialect dialect(LinkedService service) {
    for (Dialect dialect : dialects) {
      if (new Catalog(dialect.linkedServices())
          .find(Declaration.Category.LINKED_SERVICE, service.type())
          .isPresent()) {
        return dialect;
      }
    }
    throw MillraceException.unsupported(
            "Millrace has no database of type '" + service.type() + "'.")
        .at(service.toString());
  }

  @Override
  public void close() {
    databases.values().forEach(database -> database.connections().close());
    databases.clear();
  }
}
