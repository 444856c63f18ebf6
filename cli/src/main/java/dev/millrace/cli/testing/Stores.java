package dev.millrace.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.definition.Factory;
import dev.millrace.definition.expression.Scope;
import dev.millrace.definition.resolve.Environment;
import dev.millrace.definition.resolve.LinkedServices;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.definition.resolve.TaskResolver;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.TaskContext;
import dev.millrace.runtime.TaskRunner;
import dev.millrace.runtime.query.Preview;
import dev.millrace.runtime.query.SqlText;
import dev.millrace.runtime.query.StoreExplorer;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Connector;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.Explorer;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.Task;
import dev.millrace.spi.task.TaskResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A test's stand-ins, which it fills before the run and reads after it. */
public final class Stores {
  private static final List<String> SERVICE = List.of("linkedService", "parameters");

  private final List<Connector> connectors;
  private final TaskRunner runner;
  private final Factory factory;
  private final Environment environment;
  private final Explorer explorer;
  private final Cancellation never = new Cancellation();

  /** The expectations whose folders were there before the run. One may go with its last file. */
  private final Set<JsonNode> foldersAtStart = new HashSet<>();

  public Stores(
      List<Connector> connectors, TaskRunner runner, Factory factory, Environment environment) {
    this.connectors = connectors;
    this.runner = runner;
    this.factory = factory;
    this.environment = environment;
    this.explorer = new StoreExplorer(connectors);
  }

  static void checkGiven(Form given) {
    var _ = given.text("linkedService");
    String kind = given.whichOf("file", "sql", "table");
    var _ = given.text(kind);
    switch (kind) {
      case "file" -> {
        String contents = given.whichOf("text", "from");
        var _ = given.allowing(SERVICE, kind, contents).text(contents);
      }
      case "table" -> given.allowing(SERVICE, kind, given.whichOf("rows")).list("rows");
      default -> given.allowing(SERVICE, kind);
    }
  }

  public void fill(TestCase test) {
    for (int index = 0; index < test.given().size(); index++) {
      JsonNode given = test.given().get(index);
      try {
        if (given.has("file")) {
          write(given, test.file());
        } else if (given.has("sql")) {
          var _ = query(service(given), Json.text(given, "sql"));
        } else {
          insert(given);
        }
      } catch (MillraceException failure) {
        throw failure.at("given[" + index + "]");
      }
    }
    test.expected()
        .path("data")
        .valueStream()
        .filter(data -> data.has("folder"))
        .forEach(this::noteIfThere);
  }

  private void noteIfThere(JsonNode wanted) {
    try {
      if (hasFolder(wanted)) {
        foldersAtStart.add(wanted);
      }
    } catch (MillraceException _) {
      // The comparison meets the same failure, and reports it among the other differences.
    }
  }

  /** Those of the table, query or dataset that an expectation names. */
  List<JsonNode> rows(JsonNode wanted) {
    if (wanted.has("query")) {
      return query(service(wanted), Json.text(wanted, "query"))
          .orElseThrow(() ->
              MillraceException.user(
                  "InvalidTest",
                  "It gives no result, not even an empty one. End it with a SELECT."));
    }
    Dataset dataset =
        wanted.has("table")
            ? table(wanted)
            : new TaskResolver(factory, environment, new Secrets(), new Secrets())
                .dataset(reference(wanted, "dataset"), Scope.EMPTY);
    return Preview.allRows(connectors, dataset, never).valueStream().toList();
  }

  /** Empty if there is no such file. */
  Optional<String> text(JsonNode wanted) {
    try (InputStream file =
        explorer.download(service(wanted), Json.text(wanted, "file"), never).contents()) {
      return Optional.of(new String(file.readAllBytes(), UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (MillraceException failure) {
      if (!failure.code().equals("FileNotFound")) {
        throw failure;
      }
    }
    try (StorageConnector.Place place = locate(wanted, "file")) {
      if (place.store().find(place.path()).isPresent()) {
        throw MillraceException.user("InvalidTest", "It is a folder. Use 'folder' and 'files'.");
      }
      return Optional.empty();
    }
  }

  private StorageConnector.Place locate(JsonNode wanted, String key) {
    LinkedService service = service(wanted);
    return new Connectors(connectors)
        .storage(service)
        .locate(service, Json.text(wanted, key), never);
  }

  boolean hasFolder(JsonNode wanted) {
    try (StorageConnector.Place place = locate(wanted, "folder")) {
      return place.store().find(place.path()).isPresent();
    }
  }

  /**
   * The paths of the files in a folder and below it, from that folder. Empty if it was there
   * neither before the run nor after it, as when its name is misspelt.
   */
  Optional<List<String>> files(JsonNode wanted) {
    try (StorageConnector.Place place = locate(wanted, "folder")) {
      if (place.store().find(place.path()).isPresent()) {
        return Optional.of(filesBelow(place.store(), place.path()).toList());
      }
    }
    boolean isKnown = foldersAtStart.contains(wanted) || Json.text(wanted, "folder").isEmpty();
    return isKnown ? Optional.of(List.of()) : Optional.empty();
  }

  private static Stream<String> filesBelow(FileStore store, String folder) {
    return store.list(folder).stream()
        .flatMap(entry ->
            entry.isFolder()
                ? filesBelow(store, entry.path()).map(path -> entry.name() + "/" + path)
                : Stream.of(entry.name()));
  }

  private void write(JsonNode given, Path testFile) {
    Path from = testFile.resolveSibling(Json.text(given, "from"));
    try (InputStream contents =
        given.has("from")
            ? Files.newInputStream(from)
            : new ByteArrayInputStream(Json.text(given, "text").getBytes(UTF_8))) {
      explorer.upload(service(given), Json.text(given, "file"), contents, true, never);
    } catch (IOException failure) {
      throw MillraceException.user("InvalidTest", "The file " + from + " cannot be read.", failure);
    }
  }

  /** A Copy puts the rows in, so that they are converted and refused as any others are. */
  private void insert(JsonNode given) {
    ObjectNode folder = Json.object().put("path", environment.choices().home() + "/given");
    LinkedService scratch =
        new LinkedService("given", LinkedService.LOCAL_FOLDER, "FileServer", folder);
    explorer.upload(
        scratch,
        "rows",
        new ByteArrayInputStream(Json.write(given.path("rows")).getBytes(UTF_8)),
        true,
        never);
    ObjectNode location = Json.object();
    location.putObject("location").put("type", "FileServerLocation").put("fileName", "rows");
    ObjectNode settings = Json.object();
    settings.putObject("source").put("type", "JsonSource");
    settings.putObject("sink").put("type", "AzureSqlSink");
    String id = UUID.randomUUID().toString();
    Dataset rows = dataset("rows", "Json", location, scratch);
    Task copy = new Task(id, id, "given", "Copy", settings, rows, table(given), null, Map.of());
    if (runner.run(copy, TaskContext.detached()) instanceof TaskResult.Failed failed) {
      throw MillraceException.user(failed.code(), failed.message());
    }
  }

  /** Empty if the script selects nothing. */
  private Optional<List<JsonNode>> query(LinkedService service, String sql) {
    AtomicBoolean selects = new AtomicBoolean();
    List<JsonNode> rows = new ArrayList<>();
    SqlText.Listener listener =
        new SqlText.Listener() {
          @Override
          public void columns(List<String> names) {
            selects.set(true);
          }

          @Override
          public void row(ObjectNode row) {
            rows.add(row);
          }
        };
    SqlText.run(connectors, service, sql, never, listener);
    return selects.get() ? Optional.of(rows) : Optional.empty();
  }

  private Dataset table(JsonNode entry) {
    String name = Json.text(entry, "table");
    return dataset(name, "AzureSqlTable", Json.object().put("tableName", name), service(entry));
  }

  private static Dataset dataset(
      String name, String type, ObjectNode properties, LinkedService service) {
    JsonNode none = Json.NODES.missingNode();
    return new Dataset(name, type, properties, none, none, service);
  }

  private LinkedService service(JsonNode entry) {
    return new LinkedServices(factory, environment, new Secrets())
        .resolve(reference(entry, "linkedService"), Scope.EMPTY);
  }

  private static JsonNode reference(JsonNode entry, String key) {
    return Json.object()
        .put("referenceName", Json.text(entry, key))
        .set("parameters", Json.objectOrEmpty(entry.path("parameters")));
  }
}
