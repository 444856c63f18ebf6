package dev.millrace.dataflow.run;

import dev.millrace.runtime.Connectors;
import dev.millrace.runtime.Tasks;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.PickedFiles;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.Task;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Moves or deletes a run's source files, once every sink is written. */
final class AfterCompletion {
  private AfterCompletion() {}

  /**
   * Notes what is to become of a source's files, and fails now for a move that could not be done.
   *
   * @param notes gets an entry under the source's name, which survives a crash
   */
  static void plan(FlowSources.Opened source, ObjectNode notes) {
    Settings options = source.end().options();
    List<String> move = options.get(SourceOptions.MOVE);
    PickedFiles picked = source.files();
    if (picked == null
        || notes.has(source.name())
        || (move.isEmpty() && !options.get(SourceOptions.PURGE))) {
      return;
    }
    if (!move.isEmpty() && move.size() != 2) {
      throw options.invalid("'moveFiles' must be two folders, as in ['from', 'to'].");
    }
    Dataset dataset = source.end().dataset();
    ObjectNode entry =
        Json.object().put("type", dataset.type()).set("typeProperties", dataset.typeProperties());
    for (FileEntry file : picked.files()) {
      ObjectNode disposal =
          entry
              .withArrayProperty("files")
              .addObject()
              .put("path", file.path())
              .put("version", file.version())
              .put("isLink", file.isLink());
      if (!move.isEmpty()) {
        disposal.put("destination", destination(file.path(), picked.container(), move, options));
      }
    }
    notes.set(source.name(), entry);
  }

  private static String destination(
      String path, String container, List<String> move, Settings options) {
    String from = join(options, container, move.getFirst());
    if (from.equals(path)) {
      return join(options, container, move.getLast(), path.substring(path.lastIndexOf('/') + 1));
    }
    if (!from.isEmpty() && !path.startsWith(from + "/")) {
      throw options.invalid(
          "The file '%s' is not in '%s', from which 'moveFiles' moves. Give a folder above every file, starting from the container."
              .formatted(path, from));
    }
    return join(options, container, move.getLast(), path.substring(from.length()));
  }

  private static String join(Settings options, String... paths) {
    List<String> names =
        Stream.of(paths)
            .flatMap(path -> Stream.of(path.split("/", -1)))
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .toList();
    if (names.contains("..")) {
      throw options.invalid("A folder of 'moveFiles' holds '..'. Spell it from the container.");
    }
    return String.join("/", names);
  }

  static void carryOut(
      JsonNode notes, Task task, Connectors connectors, Cancellation cancellation) {
    notes.forEachEntry((name, entry) -> {
      LinkedService store = Tasks.referenced(task, Json.object().put("referenceName", name));
      Dataset dataset =
          new Dataset(
              name,
              Json.text(entry, "type"),
              Json.objectOrEmpty(entry.path("typeProperties")),
              store);
      List<PickedFiles.Disposal> disposals =
          entry
              .path("files")
              .valueStream()
              .map(file ->
                  new PickedFiles.Disposal(
                      Json.text(file, "path"),
                      Json.text(file, "version"),
                      file.path("isLink").asBoolean(false),
                      file.has("destination") ? Json.text(file, "destination") : null))
              .toList();
      try {
        connectors.storage(store).dispose(dataset, disposals, task.activityRunId(), cancellation);
      } catch (MillraceException failure) {
        throw failure.at(
            "Every sink is written, but the files of source '"
                + name
                + "' are not all moved or deleted");
      }
    });
  }
}
