package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.text.TextFile;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.Listing;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.file.TransferWatch;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the files that a dataset and its {@code storeSettings} mean, by ADF's rules. */
final class Selection {

  /** Why files are being selected. */
  enum Purpose {
    /** A recursive search fails at a link to a folder, which could lead in a circle. */
    READ,
    /** Such a link is selected as a file is, and a listed file may be gone already. */
    DELETE
  }

  private static final Wildcard ANY = new Wildcard("*");

  private final FileDataset dataset;
  private final FileStore store;
  private final Settings settings;
  private final Location location;
  private final boolean isRecursive;
  private final Purpose purpose;
  private final Cancellation cancellation;
  private final TimeFilter times;
  private final NameRange names;
  private final List<FileEntry> files = new ArrayList<>();
  private final List<FileEntry> folders = new ArrayList<>();

  private Listing listing;

  /** What the files' relative paths start from. */
  private String base;

  /**
   * @throws NotFound if the file or folder that it starts from is missing
   */
  Selection(FileDataset dataset, boolean isRecursive, Purpose purpose, Cancellation cancellation) {
    this.dataset = dataset;
    this.store = dataset.store();
    this.settings = dataset.storeSettings();
    this.location = dataset.location();
    this.isRecursive = isRecursive;
    this.purpose = purpose;
    this.cancellation = cancellation;
    this.times = TimeFilter.of(settings);
    this.names = NameRange.of(dataset);
    this.listing = store.listing();
    this.base = location.folder();
    if (!text(ReadSettings.FILE_LIST).isEmpty()) {
      addListed(path(ReadSettings.FILE_LIST));
    } else if (!text(ReadSettings.PREFIX).isEmpty()) {
      addPrefixed();
    } else if (hasPattern(settings)) {
      addMatching();
    } else {
      addNamed();
    }
    files.sort(Comparator.comparing(FileEntry::path));
  }

  static Selection toRead(FileDataset dataset, Cancellation cancellation) {
    boolean isRecursive = dataset.storeSettings().get(ReadSettings.RECURSIVE);
    return new Selection(dataset, isRecursive, Purpose.READ, cancellation);
  }

  /** Whether the settings pick files by name, in place of the dataset. */
  static boolean hasPattern(Settings settings) {
    return Stream.of(
            ReadSettings.FILE_LIST,
            ReadSettings.PREFIX,
            ReadSettings.WILDCARD_FOLDER,
            ReadSettings.WILDCARD_FILE,
            ReadSettings.FILE_FILTER)
        .anyMatch(setting -> !settings.find(setting).orElse("").isEmpty());
  }

  /** For a dataset whose wildcard was taken as part of a name, and so selected nothing. */
  static MillraceException misplacedWildcard(FileDataset dataset) {
    return dataset
        .settings()
        .invalid(
            "Nothing has the name '%s'. Wildcards belong in the activity's 'wildcardFolderPath' and 'wildcardFileName'."
                .formatted(dataset.location().path()));
  }

  /** In order of path. */
  List<StoredFile> files(Compression compression) {
    return files.stream()
        .map(file ->
            new StoredFile(
                store,
                file,
                FilePaths.below(base, file.path()),
                compression,
                Partitions.of(dataset, base, file.path())))
        .toList();
  }

  /** The folder that the dataset names, if it names one, and those that were entered below it. */
  List<FileEntry> folders() {
    return folders;
  }

  private void addNamed() {
    FileEntry named = require(location.path(), location.fileName().isEmpty());
    if (named.isFolder() && !(purpose == Purpose.DELETE && store.isLink(named))) {
      base = named.path();
      listAtOnce(isRecursive, "", ANY);
      folders.add(named);
      listing.walk(List.of(base), entry -> visit(entry, ANY));
      requireResponse();
    } else {
      base = FilePaths.parent(named.path());
      add(named);
    }
  }

  /**
   * A URL is a file, so a folder that stands in for one has nothing to give unless it holds one.
   */
  private void requireResponse() {
    LinkedService service = dataset.original().linkedService();
    if (files.isEmpty()
        && purpose == Purpose.READ
        && service.declaredType().equalsIgnoreCase("HttpServer")) {
      throw MillraceException.user(
              TransferWatch.Fault.MISSING.code(),
              "The folder that stands in for its URL holds no file. Put the server's response"
                  + " there.")
          .at(service.toString());
    }
  }

  private void addListed(String listPath) {
    // ADF's designer starts the path at the container, which people often leave out.
    String inContainer = FilePaths.join(location.container(), listPath);
    // A cloud store would take any other first name for a container, which may be another's.
    boolean isWhole =
        (FilePaths.isWithin(listPath, location.container()) && store.find(listPath).isPresent())
            || store.find(inContainer).isEmpty();
    FileEntry list =
        store
            .find(isWhole ? listPath : inContainer)
            .orElseThrow(() -> NotFound.of(dataset, listPath, false).at("'fileListPath'"));
    StoredFile file = new StoredFile(store, list, list.name(), Compression.NONE);
    List<String> paths =
        linesOf(file, cancellation).stream()
            .map(line -> FilePaths.join(base, FilePaths.clean(line, file.description())))
            .distinct()
            .toList();
    store
        .sideBySide()
        .map(paths, path -> findListed(file, path))
        .forEach(found -> found.ifPresent(files::add));
  }

  /** The paths in a list of files, as they are spelt there. */
  static List<String> linesOf(StoredFile file, Cancellation cancellation) {
    TextFile text = TextFile.of(file, UTF_8);
    List<String> paths = new ArrayList<>();
    try (var lines = new BufferedReader(new InputStreamReader(text.open(text.start()), UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        cancellation.check();
        if (!line.isBlank()) {
          paths.add(line.strip());
        }
      }
      return paths;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private Optional<FileEntry> findListed(StoredFile list, String path) {
    cancellation.check();
    Optional<FileEntry> found = store.find(path);
    if (found.isEmpty() && purpose == Purpose.READ) {
      throw NotFound.of(dataset, path, false).at(Messages.capitalize(list.description()));
    }
    if (found.filter(FileEntry::isFolder).isPresent()) {
      throw settings.invalid("'fileListPath' lists the folder '" + path + "'. List its files.");
    }
    return found;
  }

  private void addPrefixed() {
    String prefix = FilePaths.join(location.container(), path(ReadSettings.PREFIX));
    boolean isFolder =
        text(ReadSettings.PREFIX).endsWith("/") || prefix.equals(location.container());
    base = isFolder ? prefix : FilePaths.parent(prefix);
    require(location.container(), true);
    if (store.find(base).filter(FileEntry::isFolder).isEmpty()) {
      return;
    }
    listAtOnce(isRecursive, isFolder ? "" : FilePaths.name(prefix), ANY);
    listing.walk(
        List.of(base),
        entry ->
            entry.path().regionMatches(store.ignoresCase(), 0, prefix, 0, prefix.length())
                && visit(entry, ANY));
  }

  private void addMatching() {
    Optional<String> given =
        Stream.of(path(ReadSettings.WILDCARD_FILE), path(ReadSettings.FILE_FILTER))
            .filter(pattern -> !pattern.isEmpty())
            .findFirst();
    String name =
        given.orElse(location.fileName().isEmpty() ? "*" : Wildcard.quote(location.fileName()));
    String folderPattern = path(ReadSettings.WILDCARD_FOLDER);
    base = text(ReadSettings.WILDCARD_FOLDER).isEmpty() ? location.folder() : location.container();
    List<Wildcard> steps = new ArrayList<>();
    for (String step : FilePaths.join(folderPattern, FilePaths.parent(name)).split("/", -1)) {
      Wildcard pattern = new Wildcard(step, store.ignoresCase());
      if (steps.isEmpty() && pattern.literal().isPresent()) {
        base = FilePaths.join(base, pattern.literal().get());
      } else {
        steps.add(pattern);
      }
    }
    FileEntry top = require(base, true);
    if (!top.isFolder()) {
      throw settings.invalid("'" + base + "' is a file, so no wildcard can match below it.");
    }
    Wildcard wanted = new Wildcard(FilePaths.name(name), store.ignoresCase());
    String start = steps.isEmpty() ? "" : steps.getFirst().start();
    listAtOnce(isRecursive || !steps.isEmpty(), start, wanted);
    List<String> level = List.of(top.path());
    for (Wildcard step : steps) {
      level = foldersIn(level, step);
    }
    listing.walk(level, entry -> visit(entry, wanted));
    if (files.isEmpty() && given.isEmpty() && Wildcard.isIn(location.fileName())) {
      throw misplacedWildcard(dataset);
    }
  }

  /** Spares a cloud store a request for each folder. */
  private void listAtOnce(boolean entersFolders, String start, Wildcard name) {
    if (entersFolders) {
      listing = store.listBelow(base, start, name::matches);
    }
  }

  private List<String> foldersIn(List<String> parents, Wildcard name) {
    List<String> found = new ArrayList<>();
    listing.forEachIn(
        parents,
        child -> {
          cancellation.check();
          boolean mayEnter = child.isFolder() && (!child.isLink() || purpose == Purpose.READ);
          if (mayEnter && name.matches(child.name())) {
            found.add(child.path());
          }
        });
    return found;
  }

  /** Returns whether it is a folder that is to be searched too. */
  private boolean visit(FileEntry entry, Wildcard name) {
    cancellation.check();
    if (!names.holds(entry)) {
      return false;
    }
    if (!entry.isFolder() || (entry.isLink() && purpose == Purpose.DELETE && isRecursive)) {
      boolean isLitter = dataset.format() != null && Litter.is(entry.path());
      if (name.matches(entry.name()) && (!isLitter || name.literal().isPresent())) {
        add(entry);
      }
      return false;
    }
    if (isRecursive && entry.isLink()) {
      throw settings.invalid(
          ("'%s' is a link to a folder, which a recursive search does not follow. Set 'recursive'"
                  + " to false, or name the folders with 'wildcardFolderPath'.")
              .formatted(entry.path()));
    }
    if (isRecursive) {
      folders.add(entry);
    }
    return isRecursive;
  }

  private void add(FileEntry file) {
    if (times.test(file)) {
      files.add(file);
    }
  }

  private FileEntry require(String path, boolean isFolder) {
    return store.find(path).orElseThrow(() -> NotFound.of(dataset, path, isFolder));
  }

  private String text(Setting<String> setting) {
    return settings.find(setting).orElse("");
  }

  private String path(Setting<String> setting) {
    return FilePaths.clean(text(setting), settings.place());
  }
}
