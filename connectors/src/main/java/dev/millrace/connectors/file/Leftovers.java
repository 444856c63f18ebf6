package dev.millrace.connectors.file;

import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a sink that clears its folder deletes. It is found before the commit and deleted after it,
 * so a failed write keeps the old files.
 */
record Leftovers(List<String> paths) {
  static final Leftovers NONE = new Leftovers(List.of());

  private static final String KEY = "leftovers";

  /**
   * @param written the files that are about to be published
   */
  static Leftovers of(FileStore store, String folder, Set<String> written) {
    Set<String> kept =
        store.ignoresCase() ? new TreeSet<>(String.CASE_INSENSITIVE_ORDER) : new HashSet<>();
    for (String file : written) {
      for (String path = file; !path.isEmpty(); path = FilePaths.parent(path)) {
        kept.add(path);
      }
    }
    List<String> found = new ArrayList<>();
    if (store.find(folder).filter(FileEntry::isFolder).isPresent()) {
      store
          .listing()
          .walk(
              List.of(folder),
              entry -> {
                found.add(entry.path());
                return entry.isFolder() && !entry.isLink();
              });
    }
    found.removeIf(kept::contains);
    return new Leftovers(found);
  }

  static Leftovers in(JsonNode commitRecord) {
    return new Leftovers(commitRecord.path(KEY).valueStream().map(JsonNode::asString).toList());
  }

  ObjectNode addTo(ObjectNode commitRecord) {
    paths.forEach(path -> commitRecord.withArrayProperty(KEY).add(path));
    return commitRecord;
  }

  /** A folder into which somebody has written meanwhile stays. */
  void delete(FileStore store) {
    store.sideBySide().insideFirst(paths, path -> path, path -> delete(store, path));
  }

  private static void delete(FileStore store, String path) {
    store
        .find(path)
        .filter(entry -> !entry.isFolder() || store.isLink(entry) || store.list(path).isEmpty())
        .ifPresent(store::delete);
  }
}
