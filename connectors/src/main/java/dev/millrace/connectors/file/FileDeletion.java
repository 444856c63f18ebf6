package dev.millrace.connectors.file;

import dev.millrace.spi.Json;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.file.SideBySide;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The Delete activity's rules. Everything is selected and checked before anything goes. */
final class FileDeletion {
  private static final List<Setting<String>> FILE_PATTERNS =
      List.of(
          ReadSettings.WILDCARD_FILE,
          ReadSettings.FILE_FILTER,
          ReadSettings.PREFIX,
          ReadSettings.FILE_LIST);

  private FileDeletion() {}

  static void delete(FileDataset dataset, Consumer<FileEntry> deleted, Cancellation cancellation) {
    Settings settings = dataset.storeSettings();
    Location location = dataset.location();
    refuseEmptyParts(dataset);
    boolean isRecursive =
        settings.has(ReadSettings.RECURSIVE) && settings.get(ReadSettings.RECURSIVE);
    boolean hasPattern = Selection.hasPattern(settings);
    if (!hasPattern
        && !location.fileName().isEmpty()
        && dataset.store().find(location.path()).filter(FileEntry::isFolder).isPresent()) {
      throw dataset
          .settings()
          .invalid(
              "'fileName' names the folder '%s'. To delete a folder, give it as 'folderPath'."
                  .formatted(location.path()));
    }
    Selection selection;
    try {
      selection = new Selection(dataset, isRecursive, Selection.Purpose.DELETE, cancellation);
    } catch (NotFound alreadyGone) {
      if (!hasPattern && Wildcard.isIn(location.path())) {
        throw Selection.misplacedWildcard(dataset);
      }
      return;
    }
    List<FileEntry> files =
        selection.files(Compression.NONE).stream().map(StoredFile::entry).toList();
    boolean isFiltered = TimeFilter.of(settings).isSet() || NameRange.of(dataset).isSet();
    List<FileEntry> folders =
        isRecursive && !hasPattern && !isFiltered
            ? selection.folders().reversed().stream()
                .filter(folder -> !folder.path().equals(location.container()))
                .toList()
            : List.of();
    List<FileEntry> doomed = Stream.concat(files.stream(), folders.stream()).toList();
    for (FileEntry entry : doomed) {
      if (!FilePaths.isWithin(entry.path(), location.folder())) {
        throw settings.invalid(
            ("They select '%s', which is outside the dataset's folder '%s', so nothing was deleted."
                    + " Remove the dataset's 'folderPath', or start the pattern with it.")
                .formatted(entry.path(), location.folder()));
      }
    }
    Set<FileEntry> gone = ConcurrentHashMap.newKeySet();
    Consumer<FileEntry> deletion =
        entry -> {
          cancellation.check();
          if (dataset.store().delete(entry)) {
            gone.add(entry);
          }
        };
    try {
      requests(dataset).linksFirst(files, FileEntry::isLink, deletion);
      requests(dataset).insideFirst(folders, FileEntry::path, deletion);
    } finally {
      doomed.stream().filter(gone::contains).forEach(deleted);
    }
  }

  private static SideBySide requests(FileDataset dataset) {
    SideBySide usual = dataset.store().sideBySide();
    long allowed = dataset.storeSettings().find(ReadSettings.MOST_CONNECTIONS).orElse(0L);
    return allowed > 0 ? usual.atMost(allowed) : usual;
  }

  /** In ADF, a parameter that comes out empty widens a Delete to the folder above. */
  private static void refuseEmptyParts(FileDataset dataset) {
    Settings store = dataset.storeSettings();
    Settings location = dataset.settings().group(Location.SETTING);
    boolean picksFiles = FILE_PATTERNS.stream().anyMatch(setting -> isFilled(store, setting));
    boolean picksFolders =
        isFilled(store, ReadSettings.WILDCARD_FOLDER) || isFilled(store, ReadSettings.PREFIX);
    boolean namesOneFile = !Selection.hasPattern(store) && !dataset.location().fileName().isEmpty();
    Location.CONTAINERS.forEach(container -> refuseEmpty(location, container, ""));
    if (namesOneFile) {
      return;
    }
    if (!picksFolders) {
      String wayOut =
          " To delete from the top folder, leave it out or set 'wildcardFolderPath' to *.";
      refuseEmpty(location, Location.FOLDER, wayOut);
      refuseEmpty(store, ReadSettings.WILDCARD_FOLDER, wayOut);
    }
    if (!picksFiles) {
      String wayOut = " To delete every file, leave it out or set 'wildcardFileName' to *.";
      refuseEmpty(location, Location.FILE, wayOut);
      FILE_PATTERNS.forEach(setting -> refuseEmpty(store, setting, wayOut));
    }
    Stream.of(ReadSettings.LIST_AFTER, ReadSettings.LIST_BEFORE)
        .forEach(setting -> refuseEmpty(store, setting, " To delete any name, leave it out."));
    Stream.of(ReadSettings.MODIFIED_FROM, ReadSettings.MODIFIED_BEFORE)
        .forEach(
            setting -> refuseEmpty(store, setting, " To delete files of any age, leave it out."));
  }

  private static void refuseEmpty(Settings settings, Setting<String> setting, String wayOut) {
    if (!Json.get(settings.json(), setting.name()).isMissingNode()
        && !isFilled(settings, setting)) {
      throw settings.invalid(
          "'%s' is empty, which would delete more than a value would, so nothing was deleted. Give it a value.%s"
              .formatted(setting.name(), wayOut));
    }
  }

  private static boolean isFilled(Settings settings, Setting<String> setting) {
    return !FilePaths.clean(settings.find(setting).orElse(""), settings.place()).isBlank();
  }
}
