package dev.millrace.runtime.lake;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.file.StorageConnector.Place;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;

/** A file store with the folders and renames that Hadoop expects. Thread-safe. */
final class Lake {
  private final StorageConnector connector;
  private final LinkedService service;
  private final Cancellation cancellation = new Cancellation();

  /** Most stores have no empty folders, and Spark lists one that it has made to commit a job. */
  private final NavigableSet<String> madeFolders = new ConcurrentSkipListSet<>();

  Lake(StorageConnector connector, LinkedService service) {
    this.connector = connector;
    this.service = service;
  }

  /** Fires when no activity needs it any more. */
  Cancellation cancellation() {
    return cancellation;
  }

  Place locate(String path) {
    return connector.locate(service, path, cancellation);
  }

  Place locateToWrite(String path) {
    connector.prepareToWrite(service);
    return locate(path);
  }

  Optional<FileEntry> find(String path) {
    return stored(path)
        .or(() ->
            madeFolders.contains(path) || !madeBelow(path).isEmpty()
                ? Optional.of(folder(path))
                : Optional.empty());
  }

  List<FileEntry> list(String folder) {
    Map<String, FileEntry> entries = new TreeMap<>();
    for (String made : madeBelow(folder)) {
      int end = made.indexOf('/', folder.length() + 1);
      String child = end < 0 ? made : made.substring(0, end);
      entries.put(child, folder(child));
    }
    if (stored(folder).isPresent()) {
      try (Place place = locate(folder)) {
        place.store().list(place.path()).forEach(entry -> entries.put(entry.path(), entry));
      }
    }
    return List.copyOf(entries.values());
  }

  boolean makeFolders(String path) {
    if (stored(path).filter(entry -> !entry.isFolder()).isPresent()) {
      throw MillraceException.user(
          "UserErrorInvalidPath", "Cannot make the folder '" + path + "': a file has that name.");
    }
    madeFolders.add(path);
    return true;
  }

  boolean delete(String path, boolean recursive) {
    FileEntry entry = find(path).orElse(null);
    if (entry == null) {
      return false;
    }
    if (!recursive && entry.isFolder() && !list(path).isEmpty()) {
      throw MillraceException.user(
          "UserErrorInvalidPath", "The folder '" + path + "' is not empty. Delete it recursively.");
    }
    remove(tree(entry));
    return true;
  }

  /** Into the target if that is a folder. All is copied before anything is deleted. */
  boolean move(String source, String target) {
    FileEntry entry = find(source).orElse(null);
    boolean goesInside = find(target).filter(FileEntry::isFolder).isPresent();
    String landing = goesInside ? target + "/" + folder(source).name() : target;
    if (entry == null || landing.startsWith(source + "/") || find(landing).isPresent()) {
      return false;
    }
    List<FileEntry> moved = tree(entry);
    String parent = landing.substring(0, Math.max(0, landing.lastIndexOf('/')));
    try (Place place = locateToWrite(parent);
        FileStore.Staging staging = place.store().stage(parent, UUID.randomUUID().toString())) {
      for (FileEntry each : moved) {
        String path = landing + each.path().substring(source.length());
        if (!each.isFolder()) {
          copy(each, place.store(), staging, path);
        } else if (madeFolders.contains(each.path())) {
          madeFolders.add(path);
        }
      }
      staging.prepare();
      staging.publish();
    }
    remove(moved);
    return true;
  }

  private static void copy(FileEntry file, FileStore store, FileStore.Staging staging, String to) {
    try (InputStream contents = store.read(file, 0);
        OutputStream copy = staging.create(to)) {
      contents.transferTo(copy);
    } catch (IOException failure) {
      throw MillraceException.system(
          "FileWriteFailed", "Cannot write '" + to + "': " + failure.getMessage() + ".", failure);
    }
  }

  /** With what a folder holds before the folder. A link is not followed. */
  private List<FileEntry> tree(FileEntry top) {
    List<FileEntry> entries = new ArrayList<>();
    if (top.isFolder() && !isLink(top)) {
      list(top.path()).forEach(child -> entries.addAll(tree(child)));
    }
    entries.add(top);
    return entries;
  }

  private boolean isLink(FileEntry entry) {
    try (Place place = locate(entry.path())) {
      return stored(entry.path()).filter(place.store()::isLink).isPresent();
    }
  }

  private void remove(List<FileEntry> entries) {
    try (Place place = locate(entries.getLast().path())) {
      Consumer<FileEntry> removal =
          entry -> {
            madeFolders.remove(entry.path());
            place.store().delete(entry);
          };
      place.store().sideBySide().insideFirst(entries, FileEntry::path, removal);
    }
  }

  private Optional<FileEntry> stored(String path) {
    try (Place place = locate(path)) {
      return place.store().find(place.path());
    }
  }

  private Set<String> madeBelow(String folder) {
    return madeFolders.subSet(folder + "/", folder + (char) ('/' + 1));
  }

  private static FileEntry folder(String path) {
    return new FileEntry(path, true, 0, FileEntry.NO_TIME, null, "", false);
  }
}
