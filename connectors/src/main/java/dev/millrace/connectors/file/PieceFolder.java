package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileStore;
import java.util.List;
import java.util.UUID;

/**
 * The hidden folder in which other processes leave their pieces. It lies in the deepest part of the
 * destination that is already there, but never above the first, which may be a container.
 */
final class PieceFolder {
  private final FileStore store;
  private final String path;

  /** Whether the folder above it came with it. */
  private final boolean isHomeNew;

  PieceFolder(FileDataset sink, String activityRunId) {
    store = sink.store();
    String home = sink.location().innerFolder();
    while (home.contains("/") && store.find(home).isEmpty()) {
      home = FilePaths.parent(home);
    }
    isHomeNew = store.find(home).isEmpty();
    path = FilePaths.join(home, name(activityRunId));
  }

  String path() {
    return path;
  }

  /**
   * Removes what it can.
   *
   * @param abandoned the ids of stagings that nobody has closed
   */
  void remove(List<String> abandoned) {
    try {
      abandoned.forEach(id -> store.stage(path, id).close());
      empty(store, path);
      if (isHomeNew) {
        store.delete(FilePaths.parent(path));
      }
    } catch (MillraceException unreachable) {
      // The copy's own outcome is the one to report, and what is left is hidden.
    }
  }

  /** After a crash, when more of the destination may exist than did at first. */
  static void removeAny(FileDataset sink, String activityRunId) {
    String home = sink.location().innerFolder();
    try {
      do {
        empty(sink.store(), FilePaths.join(home, name(activityRunId)));
        home = FilePaths.parent(home);
      } while (!home.isEmpty());
    } catch (MillraceException mayBeOutOfBounds) {
      // The user may have no right to look above the destination.
    }
  }

  private static void empty(FileStore store, String folder) {
    if (store.find(folder).isPresent()) {
      store.list(folder).forEach(store::delete);
      store.delete(folder);
    }
  }

  private static String name(String activityRunId) {
    return FileStore.PIECES_PREFIX + UUID.nameUUIDFromBytes(activityRunId.getBytes(UTF_8));
  }
}
