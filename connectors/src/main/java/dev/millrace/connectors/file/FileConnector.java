package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Assembly;
import dev.millrace.spi.connector.Journal;
import dev.millrace.spi.connector.Sink;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.SpreadConnector;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.Format;
import dev.millrace.spi.file.PickedFiles;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.spi.task.Task;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Every store of files, with every compression and every format. */
public final class FileConnector implements StorageConnector, SpreadConnector {
  private final List<FileStore.Provider> stores;
  private final List<Format> formats;
  private final List<Declaration> declarations;
  private final Map<String, FileStore.Provider> storesByType =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public FileConnector(List<FileStore.Provider> stores, List<Format> formats) {
    this.stores = List.copyOf(stores);
    this.formats = List.copyOf(formats);
    List<Declaration> all = new ArrayList<>();
    for (FileStore.Provider store : stores) {
      for (Declaration served : store.declarations()) {
        all.add(served);
        for (String type : served.types()) {
          storesByType.putIfAbsent(type, store);
        }
      }
    }
    formats.forEach(format -> all.addAll(FileDeclarations.of(format)));
    all.addAll(FileDeclarations.ofBinary());
    all.addAll(OlderShapes.declarations());
    this.declarations = List.copyOf(all);
  }

  @Override
  public List<Declaration> declarations() {
    return declarations;
  }

  @Override
  public Source source(Dataset dataset, Settings source, int readers, Cancellation cancellation) {
    return FileSource.of(bind(dataset, source, format(dataset), cancellation), cancellation);
  }

  @Override
  public PickedFiles pick(
      Dataset dataset, Settings source, PickedFiles.Choice choice, Cancellation cancellation) {
    return FlowFiles.of(bind(dataset, source, format(dataset), cancellation), choice, cancellation);
  }

  @Override
  public void dispose(
      Dataset dataset, List<PickedFiles.Disposal> disposals, String id, Cancellation cancellation) {
    Settings none = new Settings(Json.object(), dataset.toString());
    FileStore store = bind(dataset, none, null, cancellation).store();
    try {
      FlowFiles.dispose(store, disposals, id, cancellation);
    } finally {
      store.release();
    }
  }

  @Override
  public Sink sink(
      Dataset dataset,
      Settings sink,
      Source source,
      String activityRunId,
      Cancellation cancellation) {
    provider(dataset.linkedService()).prepareToWrite(dataset.linkedService());
    FileSource origin = source instanceof FileSource files ? files : null;
    return new FileSink(
        bind(dataset, sink, format(dataset), cancellation), origin, activityRunId, cancellation);
  }

  @Override
  public boolean settle(Dataset dataset, JsonNode commitRecord) {
    return StagedFiles.settle(open(dataset.linkedService()), commitRecord);
  }

  @Override
  public void clear(Dataset dataset, Settings sink, String activityRunId, Journal journal) {
    FileDataset files = bind(dataset, sink, null, new Cancellation());
    String id = new Instalments(files.store(), journal, activityRunId).stagingId();
    files.store().stage(files.location().innerFolder(), id).close();
    PieceFolder.removeAny(files, activityRunId);
  }

  @Override
  public Optional<List<JsonNode>> share(Source source) {
    FileSource files = source instanceof FlowFiles picked ? picked.source() : (FileSource) source;
    return JoinedFiles.handles(files.files());
  }

  @Override
  public Source join(
      Dataset dataset, Settings source, List<JsonNode> handles, Cancellation cancellation) {
    return JoinedFiles.of(bind(dataset, source, format(dataset), cancellation), handles);
  }

  @Override
  public boolean takesPieces(Dataset dataset, Settings sink) {
    return true;
  }

  @Override
  public Assembly assembly(Sink sink, String activityRunId, Cancellation cancellation) {
    return ((FileSink) sink).assembly(activityRunId, cancellation);
  }

  @Override
  public Sink pieces(
      Dataset dataset, Settings sink, JsonNode orders, String name, Cancellation cancellation) {
    FileDataset files = bind(dataset, sink, format(dataset), cancellation);
    return new FilePieces(files, orders, name, cancellation);
  }

  @Override
  public ObjectNode metadata(
      Dataset dataset, List<String> fields, Settings activity, Cancellation cancellation) {
    FileDataset files = bind(dataset, activity, format(dataset), cancellation);
    try {
      return FileMetadata.of(files, fields, cancellation);
    } finally {
      files.store().release();
    }
  }

  @Override
  public Optional<Probe> probe(Dataset dataset, Cancellation cancellation) {
    FileDataset files =
        bind(dataset, new Settings(Json.object(), dataset.toString()), null, cancellation);
    FileStore store = files.store();
    try {
      String path = files.location().path();
      Optional<FileEntry> entry = store.find(path);
      if (Selection.hasPattern(files.storeSettings()) || (entry.isEmpty() && Wildcard.isIn(path))) {
        throw files
            .settings()
            .invalid(
                "Validation takes no wildcard or prefix. Name a file or a folder, or repeat a"
                    + " GetMetadata in an Until.");
      }
      return entry.map(found ->
          new Probe(
              found.isFolder(),
              found.size(),
              found.isFolder() && !store.list(found.path()).isEmpty()));
    } finally {
      store.release();
    }
  }

  @Override
  public void delete(
      Dataset dataset, Settings activity, Consumer<FileEntry> deleted, Cancellation cancellation) {
    FileDeletion.delete(bind(dataset, activity, null, cancellation), deleted, cancellation);
  }

  @Override
  public Optional<Transfer> transfer(Task copy, Cancellation cancellation) {
    Dataset input = requireNonNull(copy.input());
    Dataset output = requireNonNull(copy.output());
    Settings source = new Settings(Json.get(copy.typeProperties(), "source"), copy + ", source");
    Settings sink = new Settings(Json.get(copy.typeProperties(), "sink"), copy + ", sink");
    provider(output.linkedService()).prepareToWrite(output.linkedService());
    boolean isReshaped = isReshaped(copy.typeProperties());
    boolean isBinary = format(input) == null || format(output) == null;
    FileDataset from;
    FileDataset to;
    if (mayBeBinary(input) && mayBeBinary(output) && (isBinary || !isReshaped)) {
      if (isReshaped) {
        throw copy.settings()
            .invalid(
                "Binary files have no columns. Remove the mapping and any 'additionalColumns'.");
      }
      from = bind(input, source, null, cancellation);
      to = bind(output, sink, null, cancellation);
    } else if (isHierarchical(input) && isHierarchical(output) && !isReshaped) {
      from = bind(input, source, format(input), cancellation);
      to = bind(output, sink, format(output), cancellation);
      if (to.formatSettings().has(FileNames.MOST_ROWS)
          || from.storeSettings().get(ReadSettings.DISCOVER_PARTITIONS)) {
        return Optional.empty();
      }
    } else {
      return Optional.empty();
    }
    return Optional.of(new FileTransfer(from, to, copy, cancellation));
  }

  @Override
  public Place locate(LinkedService linkedService, String path, Cancellation cancellation) {
    String clean = FilePaths.clean(path, linkedService.toString());
    Settings none = new Settings(Json.object(), linkedService.toString());
    Settings location = new Settings(Json.object().put(Location.FOLDER.name(), path), none.place());
    FileStore.Access access = new FileStore.Access(location, none, cancellation);
    return new Place(provider(linkedService).open(linkedService, access), clean);
  }

  @Override
  public void prepareToWrite(LinkedService linkedService) {
    provider(linkedService).prepareToWrite(linkedService);
  }

  @Override
  public String writeLog(LinkedService linkedService, String path, InputStream contents) {
    Place log = locate(linkedService, path, new Cancellation());
    try (log) {
      log.write(log.path(), contents, () -> {});
      return log.path();
    } catch (IOException e) {
      throw MillraceException.system(
          "FileWriteFailed",
          "Cannot write the log '" + log.path() + "': " + e.getMessage() + ".",
          e);
    }
  }

  @Override
  public boolean check(LinkedService linkedService, Cancellation cancellation) {
    provider(linkedService).check(linkedService, cancellation);
    return true;
  }

  @Override
  public void close() {
    stores.forEach(FileStore.Provider::close);
  }

  /** Whether a Copy picks, renames or adds columns. */
  private static boolean isReshaped(JsonNode copy) {
    JsonNode translator = Json.get(copy, "translator");
    return translator.isString()
        || Stream.of(
                Json.at(copy, "source", "additionalColumns"),
                Json.get(translator, "mappings"),
                Json.get(translator, "columnMappings"),
                Json.get(translator, "schemaMapping"),
                Json.get(translator, "collectionReference"))
            .anyMatch(node -> node.isString() ? !node.asString().isEmpty() : !node.isEmpty());
  }

  private boolean mayBeBinary(Dataset dataset) {
    return format(dataset) == null || OlderShapes.hasNoFormat(dataset);
  }

  private boolean isHierarchical(Dataset dataset) {
    Format format = format(dataset);
    return format != null && format.isHierarchical() && !OlderShapes.definesColumns(dataset);
  }

  /** Null for binary files. */
  private @Nullable Format format(Dataset dataset) {
    String name = OlderShapes.formatName(dataset);
    if (name.equalsIgnoreCase(FileDeclarations.BINARY)) {
      return null;
    }
    return formats.stream()
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            MillraceException.unsupported("Millrace has no dataset of type '" + name + "'.")
                .at(dataset.toString()));
  }

  private FileDataset bind(
      Dataset dataset, Settings use, @Nullable Format format, Cancellation cancellation) {
    Settings settings = OlderShapes.dataset(dataset, use);
    Settings current = OlderShapes.use(dataset, use);
    var access =
        new FileStore.Access(
            settings.group(Location.SETTING), current.group(ReadSettings.GROUP), cancellation);
    LinkedService service = dataset.linkedService();
    return new FileDataset(
        dataset, provider(service).open(service, access), format, settings, current);
  }

  /** A linked service's files, with no dataset to go by. The caller releases the store. */
  public FileStore open(LinkedService service) {
    return provider(service).open(service);
  }

  private FileStore.Provider provider(LinkedService service) {
    FileStore.Provider store = storesByType.get(service.type());
    if (store == null) {
      throw MillraceException.unsupported(
              "Millrace has no file store of type '" + service.type() + "'.")
          .at(service.toString());
    }
    return store;
  }
}
