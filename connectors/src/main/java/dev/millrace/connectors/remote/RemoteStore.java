package dev.millrace.connectors.remote;

import dev.millrace.connectors.file.FilePaths;
import dev.millrace.connectors.file.PathFailures;
import dev.millrace.connectors.remote.Connection.Item;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** The files of an SFTP or FTP server, below its top or the user's home. */
final class RemoteStore implements FileStore {
  private static final Set<String> NO_CHILDREN = Set.of("", ".", "..");

  private final Server server;
  private final boolean startsAtTop;
  private final boolean renames;

  /** Kept here, for one activity, since a connection outlives that in its pool. */
  private final Map<String, Set<String>> subfolders = new ConcurrentHashMap<>();

  RemoteStore(Server server, boolean startsAtTop, boolean renames) {
    this.server = server;
    this.startsAtTop = startsAtTop;
    this.renames = renames;
  }

  @Override
  public Optional<FileEntry> find(String path) {
    return server.call(
        "look at",
        path,
        connection -> {
          Optional<FileEntry> found = find(connection, path);
          if (found.isEmpty()) {
            connection.confirmMissing(locate(connection, path), subfolders);
          }
          return found;
        });
  }

  @Override
  public List<FileEntry> list(String folder) {
    return server
        .call("list", folder, connection -> connection.list(locate(connection, folder)))
        .stream()
        .filter(item ->
            !NO_CHILDREN.contains(item.name()) && !item.name().startsWith(RenamingStaging.PREFIX))
        .sorted(Comparator.comparing(Item::name))
        .map(item -> entry(below(folder, item.name()), item))
        .toList();
  }

  @Override
  public void makeFolder(String path) {
    server.call(
        "make",
        path,
        connection -> {
          makeFolders(connection, path);
          return path;
        });
  }

  @Override
  public InputStream read(FileEntry file, long offset) {
    return new ResumingStream(this, server, file, offset);
  }

  @Override
  public Staging stage(String folder, String id) {
    return renames
        ? RenamingStaging.start(this, server, folder, id)
        : new UploadingStaging(this, server);
  }

  @Override
  public boolean settle(JsonNode prepared) {
    return RenamingStaging.settle(
        new RemoteStore(server, prepared.path("startsAtTop").asBoolean(false), true),
        server,
        prepared);
  }

  @Override
  public boolean delete(String path) {
    return !path.isEmpty()
        && server.call("delete", path, connection -> delete(connection, locate(connection, path)));
  }

  /** FTP does not say plainly that a file has gone, so after any failure this does look. */
  @Override
  public boolean delete(FileEntry seen) {
    AtomicInteger tries = new AtomicInteger();
    return !seen.path().isEmpty()
        && server.call(
            "delete",
            seen.path(),
            connection -> {
              String path = locate(connection, seen.path());
              if (tries.getAndIncrement() > 0) {
                return delete(connection, path);
              }
              try {
                return remove(connection, path, seen.isFolder() && !seen.isLink());
              } catch (FileSystemException mayHaveGone) {
                return delete(connection, path);
              }
            });
  }

  @Override
  public int parallelRequests() {
    return server.parallelRequests();
  }

  @Override
  public boolean isLink(FileEntry found) {
    String path = found.path();
    return found.isLink()
        || (!path.isEmpty()
            && server.call(
                "look at", path, connection -> connection.hidesLink(locate(connection, path))));
  }

  @Override
  public boolean prefersOnePass() {
    return true;
  }

  @Override
  public boolean ignoresCase() {
    return server.ignoresCase();
  }

  boolean startsAtTop() {
    return startsAtTop;
  }

  /** The server's own spelling of a path. */
  String locate(Connection connection, String path) {
    String root = startsAtTop ? "/" : connection.home();
    return path.isEmpty() ? root : root + (root.endsWith("/") ? "" : "/") + path;
  }

  /** For a copy's own files, where confirming each one that is missing would cost a listing. */
  Optional<FileEntry> findOwn(String path) {
    return server.call("look at", path, connection -> find(connection, path));
  }

  Optional<FileEntry> find(Connection connection, String path) throws IOException {
    return connection.find(locate(connection, path)).map(item -> entry(path, item));
  }

  /** The deepest part of a folder's path that is there. */
  String nearestFolder(Connection connection, String folder) throws IOException {
    for (String path = folder; !path.isEmpty(); path = FilePaths.parent(path)) {
      Optional<FileEntry> found = find(connection, path);
      if (found.isPresent() && !found.get().isFolder()) {
        throw PathFailures.notAFolder(path);
      }
      if (found.isPresent()) {
        return path;
      }
    }
    return "";
  }

  /**
   * Finds, while nothing has been published, what would stop that. Returns whether a file would be
   * replaced.
   */
  boolean checkDestination(Connection connection, String path) throws IOException {
    Optional<FileEntry> found = find(connection, path);
    if (found.filter(FileEntry::isFolder).isPresent()) {
      throw PathFailures.notAFile(path);
    }
    return found.isPresent();
  }

  void makeFolders(Connection connection, String folder) throws IOException {
    if (folder.isEmpty() || find(connection, folder).isPresent()) {
      return;
    }
    makeFolders(connection, FilePaths.parent(folder));
    try {
      connection.makeFolder(locate(connection, folder));
    } catch (FileSystemException refusal) {
      // Another copy may have made it meanwhile.
      if (find(connection, folder).isEmpty()) {
        throw refusal;
      }
    }
  }

  static String below(String folder, String name) {
    if (name.contains("/")) {
      throw MillraceException.user(
          "UserErrorInvalidPath",
          "The server lists '%s' in the folder '%s', and a name with a slash could leave it."
              .formatted(Messages.shorten(name), folder));
    }
    return FilePaths.join(folder, name);
  }

  private static boolean delete(Connection connection, String path) throws IOException {
    Item item = connection.find(path).orElse(null);
    try {
      return item != null && remove(connection, path, item.isFolder() && !item.isLink());
    } catch (NoSuchFileException goneMeanwhile) {
      return false;
    }
  }

  private static boolean remove(Connection connection, String path, boolean isFolder)
      throws IOException {
    if (isFolder) {
      return deleteFolder(connection, path);
    }
    connection.deleteFile(path);
    return true;
  }

  /** Looking for a hidden link can take a listing of the parent, so it comes last. */
  private static boolean deleteFolder(Connection connection, String path) throws IOException {
    if (connection.list(path).stream().allMatch(child -> child.name().matches("\\.{1,2}"))) {
      try {
        connection.deleteFolder(path);
        return true;
      } catch (FileSystemException refusal) {
        if (!connection.hidesLink(path)) {
          throw refusal;
        }
      }
    } else if (!connection.hidesLink(path)) {
      return false;
    }
    connection.deleteFile(path);
    return true;
  }

  private static FileEntry entry(String path, Item item) {
    long size = item.isFolder() ? 0 : item.size();
    return new FileEntry(
        path,
        item.isFolder(),
        size,
        item.modified(),
        null,
        size + " " + item.modified(),
        item.isLink());
  }
}
