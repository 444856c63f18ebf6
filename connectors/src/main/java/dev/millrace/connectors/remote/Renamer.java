package dev.millrace.connectors.remote;

import dev.millrace.connectors.file.FilePaths;
import dev.millrace.spi.MillraceException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;

/** Moves staged files into place. Cancelling does not stop it. */
final class Renamer {
  private static final String REPLACED = "-old";

  private final RemoteStore store;
  private final Server server;

  Renamer(RemoteStore store, Server server) {
    this.store = store;
    this.server = server.uncancellable();
  }

  /** Comes before the moves. These stay in order, since a last file may say that all are there. */
  void makeFoldersFor(Collection<String> paths) {
    store
        .sideBySide()
        .forEach(
            paths.stream().map(FilePaths::parent).distinct().toList(),
            folder ->
                server.run("make", folder, connection -> store.makeFolders(connection, folder)));
  }

  void move(String staged, String path) {
    AtomicInteger tries = new AtomicInteger();
    server.run(
        "rename the upload to",
        path,
        connection -> {
          String from = store.locate(connection, staged);
          // The connection may have broken after the server had done it.
          if (tries.getAndIncrement() == 0 || connection.find(from).isPresent()) {
            replace(connection, from, store.locate(connection, path));
          }
        });
  }

  /** Removes the old file that a crash in the middle of a move may have left. */
  void dropReplaced(String staged) {
    store.delete(staged + REPLACED);
  }

  /** Where a rename cannot replace, the old file is kept until the new one has its name. */
  private static void replace(Connection connection, String from, String to) throws IOException {
    try {
      connection.rename(from, to);
      return;
    } catch (FileSystemException refusal) {
      if (connection.find(to).filter(item -> !item.isFolder()).isEmpty()) {
        throw noRenaming(to, refusal);
      }
    }
    String old = from + REPLACED;
    try {
      connection.rename(to, old);
    } catch (FileSystemException refusal) {
      throw noRenaming(to, refusal);
    }
    try {
      connection.rename(from, to);
    } catch (FileSystemException refusal) {
      connection.rename(old, to);
      throw noRenaming(to, refusal);
    }
    connection.deleteFile(old);
  }

  private static MillraceException noRenaming(String path, FileSystemException refusal) {
    return MillraceException.user(
        "RemoteOperationFailed",
        "The server refuses to rename the upload to '%s' (%s). If it allows no renaming, set the sink's 'useTempFileRename' to false."
            .formatted(path, refusal.getReason()),
        refusal);
  }
}
