package dev.millrace.connectors.remote;

import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One signed-in connection to a file server, for one thread at a time. Paths are the server's own,
 * from its top. Every wait has an end.
 *
 * <p>A {@link FileSystemException} is the server's refusal, after which the connection is still
 * good: {@link NoSuchFileException} and {@link AccessDeniedException} where the server says so.
 * After any other {@link IOException} the connection is closed, and the call may be tried on a new
 * one.
 */
public interface Connection extends AutoCloseable {
  /** Makes connections to one server as one user. Equal ones share theirs. */
  interface Login {
    /**
     * @throws IOException if another try might succeed
     * @throws MillraceException if not, as for a wrong password
     */
    Connection connect(Cancellation cancellation) throws IOException;

    /** For messages, as in {@code SFTP server example.com:22}. */
    String server();

    /** As {@link FileStore#parallelRequests}. Each takes a connection, and servers allow few. */
    default int parallelRequests() {
      return 4;
    }

    default boolean ignoresCase() {
      return false;
    }

    /** Fails if no file there can have the path. */
    default void checkName(String path) {}
  }

  /** A file or folder. Of a link, all but the last field describe what it points to. */
  record Item(String name, boolean isFolder, long size, Instant modified, boolean isLink) {}

  /** The folder that the user starts in. */
  String home();

  /** How long the server may stay silent from now on. */
  void setTimeout(Duration timeout) throws IOException;

  Optional<Item> find(String path) throws IOException;

  /**
   * Fails if {@link #find} found nothing only because the user may not look there.
   *
   * @param subfolders the names in each folder that earlier calls have listed, which this adds to
   */
  default void confirmMissing(String path, Map<String, Set<String>> subfolders)
      throws IOException {}

  /** Whether a folder that {@link #find} did not show as a link is one all the same. */
  default boolean hidesLink(String path) throws IOException {
    return false;
  }

  List<Item> list(String folder) throws IOException;

  /** The stream is closed before the connection's next use. */
  InputStream read(String path, long offset) throws IOException;

  /**
   * Makes or empties a file. Once the stream has closed without failure, the server has all of it.
   */
  OutputStream write(String path) throws IOException;

  /**
   * Replaces a file that has the new name, if the server can do that in one step. Else it refuses.
   */
  void rename(String from, String to) throws IOException;

  void makeFolder(String path) throws IOException;

  void deleteFile(String path) throws IOException;

  void deleteFolder(String path) throws IOException;

  /** Gives a file the permissions of the one that it will replace, where the server allows that. */
  default void copyPermissions(String from, String to) throws IOException {}

  /** Drops the connection at once. Any thread may call it, to break a call that is under way. */
  @Override
  void close();
}
