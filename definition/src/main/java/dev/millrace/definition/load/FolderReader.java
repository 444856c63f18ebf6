package dev.millrace.definition.load;

import dev.millrace.definition.Entity.Kind;
import dev.millrace.definition.Problem;
import dev.millrace.definition.Problem.Severity;
import dev.millrace.definition.load.arm.Template;
import dev.millrace.definition.notebook.NotebookFiles;
import dev.millrace.spi.Json;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a folder with one definition in each file: ADF's and Synapse's Git layout, or looser. */
final class FolderReader {
  private static final String FABRIC_PIPELINE = "pipeline-content.json";

  private final Path folder;
  private final Function<Path, JsonNode> json;
  private final Folders.Listing listing;
  private final Definitions definitions;
  private final List<Path> templates = new ArrayList<>();
  private final Map<Path, Problem> strays = new LinkedHashMap<>();

  /**
   * @param folder absolute
   * @param json as {@link JsonFiles#read}
   */
  FolderReader(Path folder, Function<Path, JsonNode> json) {
    this.folder = folder;
    this.json = json;
    this.listing = Folders.list(folder);
    this.definitions = new Definitions(folder);
  }

  /** Nothing if the folder holds no definition. */
  Optional<LoadedFactory> read() {
    for (Path inner : listing.folders()) {
      Kinds.named(Folders.name(inner)).ifPresent(kind -> readAll(inner, kind));
    }
    // Version 1 and Fabric have no fixed layout. In ADF's, whatever lies elsewhere is not the
    // factory's.
    if (definitions.isEmpty() || definitions.hasVersion1()) {
      listing.files().forEach(file -> read(file, null));
      if (templates.isEmpty() || !definitions.isEmpty()) {
        readOtherFolders();
      }
    }
    if (definitions.isEmpty()) {
      return Optional.empty();
    }
    strays.forEach(this::reportStray);
    listing.folders().stream()
        .filter(inner -> Kinds.named(Folders.name(inner)).equals(Optional.of(Kind.NOTEBOOK)))
        .forEach(this::addOtherNotebooks);
    return Optional.of(toFactory());
  }

  /** The ARM templates in the folder itself, once it has been read. */
  List<Path> templates() {
    return templates;
  }

  /** The files outside the usual folders that could not be read. */
  List<Problem> problems() {
    return strays.values().stream().toList();
  }

  /** Reads the subfolders that are neither for one kind of definition nor factories themselves. */
  private void readOtherFolders() {
    List<Folders.Listing> others =
        listing.folders().stream()
            .filter(inner -> !Folders.isForOneKind(inner) && Files.isReadable(inner))
            .map(Folders::list)
            .toList();
    List<Folders.Listing> loose =
        others.stream()
            .filter(inner -> inner.folders().stream().noneMatch(Folders::isForOneKind))
            .toList();
    // A folder of factories is not a factory.
    if (loose.size() == others.size() || !definitions.isEmpty()) {
      loose.forEach(inner -> inner.files().forEach(file -> read(file, null)));
    }
  }

  /** A broken file outside the usual folders counts as what its text suggests. */
  private void reportStray(Path file, Problem problem) {
    Kinds.suggestedBy(file)
        .ifPresentOrElse(
            kind -> definitions.addUnreadable(kind, guessName(file), problem),
            () -> definitions.report(problem));
  }

  private void readAll(Path inner, Kind kind) {
    for (Path file : Folders.files(inner)) {
      if (kind == Kind.NOTEBOOK) {
        // Notebooks are large, and only a notebook activity needs more than the name.
        definitions.add(kind, guessName(file), new Origin(file, ""), Json.object());
      } else {
        read(file, kind);
      }
    }
  }

  /** Those that are not Synapse's JSON. They go by their paths, and alone they make no factory. */
  private void addOtherNotebooks(Path inner) {
    for (Path file : NotebookFiles.in(inner)) {
      String path = inner.relativize(file).toString().replace(File.separatorChar, '/');
      if (!path.toLowerCase(Locale.ROOT).endsWith(".json")) {
        String stem = NotebookFiles.stem(path);
        String name = definitions.has(Kind.NOTEBOOK, stem) ? path : stem;
        definitions.add(Kind.NOTEBOOK, name, new Origin(file, ""), Json.object());
      }
    }
  }

  /**
   * @param expected what the file's folder holds; null where a file may be no definition at all
   */
  private void read(Path file, @Nullable Kind expected) {
    JsonNode content;
    try {
      content = json.apply(file);
    } catch (UnreadableFileException broken) {
      Problem problem = broken.problem(definitions.shown(file));
      if (expected == null) {
        strays.put(file, problem);
      } else {
        definitions.addUnreadable(expected, guessName(file), problem);
      }
      return;
    }
    Kind kind =
        expected == null
            ? Kinds.likely(content).orElse(null)
            : Kinds.certain(content).orElse(expected);
    if (kind == null) {
      if (Template.is(content) && folder.equals(file.getParent())) {
        templates.add(file);
      }
      return;
    }
    Origin origin = new Origin(file, "");
    String given = Json.text(content, "name");
    String name = given.isBlank() ? nameByPlace(file) : given;
    if (Json.get(content, "properties") instanceof ObjectNode properties) {
      definitions.add(kind, name, origin, properties);
    } else if (content instanceof ObjectNode bare && Layout.isBare(bare)) {
      definitions.add(kind, name, new Origin(file, "", true), bare);
    } else {
      String message =
          "The file holds no %s. It should read {\"name\": ..., \"properties\": {...}}."
              .formatted(kind.word());
      definitions.addUnreadable(
          kind,
          name,
          definitions.problem(Severity.ERROR, "missing-properties", origin, "", message));
    }
  }

  private static String guessName(Path file) {
    return JsonFiles.name(file).orElseGet(() -> nameByPlace(file));
  }

  /** Fabric keeps each pipeline in a folder {@code Name.DataPipeline}. */
  private static String nameByPlace(Path file) {
    return Folders.stem(
        Folders.name(file).equalsIgnoreCase(FABRIC_PIPELINE) ? Folders.parent(file) : file);
  }

  LoadedFactory toFactory() {
    FactoryFiles settings = new FactoryFiles(folder, definitions);
    listing.folders().stream()
        .filter(inner -> Folders.name(inner).equalsIgnoreCase("factory"))
        .flatMap(inner -> Folders.list(inner).files().stream())
        .forEach(settings::read);
    return definitions.toFactory(settings.name(), settings.globalParameters(), false);
  }
}
