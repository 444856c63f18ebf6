package dev.millrace.runtime.file;

import dev.millrace.runtime.Activity;
import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.TaskContext;
import dev.millrace.runtime.Tasks;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Connector;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.Task;
import dev.millrace.spi.task.TaskResult;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** ADF's Delete. After a crash it runs again, since what is already gone is no failure. */
public final class DeleteActivity implements Activity {
  private static final Setting<Boolean> RECURSIVE =
      Setting.flag("recursive", false, "The older place of the same setting of 'storeSettings'.");
  private static final Setting<Long> MOST_CONNECTIONS =
      Setting.integer(
          "maxConcurrentConnections",
          0,
          Integer.MAX_VALUE,
          "The most files that are deleted at once. Zero sets no limit of its own.");
  private static final Setting<Boolean> LOGGING =
      Setting.flag("enableLogging", false, "Writes a CSV file that names what was deleted.");
  private static final Setting<JsonNode> LOG_STORE =
      Setting.json("linkedServiceName", "The store that takes the log.");
  private static final Setting<String> LOG_FOLDER =
      Setting.text("path", "The log's folder, container first.").orElse("delete-logs");
  private static final Setting<JsonNode> LOG =
      Setting.group("logStorageSettings", "Where the log goes.", LOG_STORE, LOG_FOLDER);
  private static final Declaration DECLARATION =
      Declaration.activity(
          "Delete",
          "Deletes files and folders, and never more than its dataset names.",
          Setting.json("dataset", "What to delete.").required(),
          ReadSettings.GROUP,
          RECURSIVE,
          LOGGING,
          LOG,
          MOST_CONNECTIONS,
          Setting.noEffect("formatSettings", "No file is read."));

  /** Where a log goes. */
  private record LogFile(StorageConnector connector, LinkedService store, String path) {
    String write(DeleteLog log) {
      return connector.writeLog(store, path, log.contents());
    }
  }

  private final Connectors connectors;

  public DeleteActivity(Connectors connectors) {
    this.connectors = connectors;
  }

  @Override
  public Declaration declaration() {
    return DECLARATION;
  }

  @Override
  public TaskResult run(Task task, TaskContext context) {
    Settings settings = task.settings();
    Dataset dataset = Tasks.input(task);
    StorageConnector connector = storage(connectors.of(dataset), dataset.linkedService(), settings);
    DeleteLog log = new DeleteLog();
    Optional<LogFile> logFile =
        settings.get(LOGGING) ? Optional.of(logFile(task)) : Optional.empty();
    ObjectNode output = describe(dataset, settings);
    // Written empty first, so that nothing is deleted that could not then be logged.
    logFile.ifPresent(file -> output.put("logPath", file.write(log)));
    Consumer<FileEntry> listener =
        entry -> {
          logFile.ifPresent(any -> log.deleted(entry));
          if (!entry.isFolder()) {
            output.put("filesDeleted", output.path("filesDeleted").asInt() + 1);
          }
        };
    TaskResult result;
    try {
      connector.delete(dataset, settings, listener, context.cancellation());
      result = new TaskResult.Succeeded(output);
    } catch (MillraceException failure) {
      log.failed(failure);
      result = TaskResult.Failed.of(failure, output);
    }
    logFile.ifPresent(file -> file.write(log));
    return result;
  }

  private static ObjectNode describe(Dataset dataset, Settings settings) {
    Settings store = settings.group(ReadSettings.GROUP);
    Optional<String> wildcard =
        store.find(ReadSettings.WILDCARD_FILE).filter(any -> !any.isEmpty());
    return Json.object()
        .put("datasetName", dataset.name())
        .put("type", dataset.linkedService().declaredType())
        .put("recursive", (store.has(RECURSIVE) ? store : settings).get(RECURSIVE))
        .put(
            MOST_CONNECTIONS.name(),
            store.find(MOST_CONNECTIONS).or(() -> settings.find(MOST_CONNECTIONS)).orElse(1L))
        .put("isWildcardUsed", wildcard.isPresent())
        .put("wildcard", wildcard.orElse(null))
        .put("filesDeleted", 0)
        .put("logPath", "");
  }

  private LogFile logFile(Task task) {
    Settings settings = task.settings().group(LOG);
    String name = Json.text(settings.find(LOG_STORE).orElseGet(Json::object), "referenceName");
    LinkedService store = task.referenced().get(name);
    if (store == null) {
      throw settings.invalid(
          "'linkedServiceName' must name the store for the log. Add it, or set 'enableLogging' to"
              + " false.");
    }
    String path = "%s/%2$s/%2$s.csv".formatted(settings.get(LOG_FOLDER), task.activityRunId());
    return new LogFile(storage(connectors.of(store), store, settings), store, path);
  }

  private static StorageConnector storage(
      Connector connector, LinkedService store, Settings settings) {
    if (connector instanceof StorageConnector storage) {
      return storage;
    }
    throw settings.invalid(
        "Linked service '%s' holds no files. To delete rows, use a Script."
            .formatted(store.name()));
  }
}
