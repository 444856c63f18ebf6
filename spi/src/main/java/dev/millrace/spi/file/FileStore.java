package dev.millrace.spi.file;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.setting.Declaration;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * The files of one linked service. Thread-safe. Paths are spelt as in {@link FileEntry}, the root
 * being the empty path and a container or bucket the first name. No path reaches outside the root.
 */
public interface FileStore {
  /** Starts the name of a folder that is left out of listings, but can itself be listed. */
  String PIECES_PREFIX = ".millrace-pieces-";

  /** One kind of store. */
  interface Provider {
    /** The linked services that it serves. Asking loads no client library. */
    List<Declaration> declarations();

    /** Opens it for one dataset of one activity. */
    FileStore open(LinkedService linkedService, Access access);

    default FileStore open(LinkedService linkedService) {
      return open(linkedService, Access.plain(linkedService, new Cancellation()));
    }

    /** Connects and signs in, and fails with the cause if it cannot. */
    default void check(LinkedService linkedService, Cancellation cancellation) {
      open(linkedService, Access.plain(linkedService, cancellation)).list("");
    }

    /** Closes the connections that it has kept. */
    default void close() {}

    /** Called before a Copy opens the store to write there. */
    default void prepareToWrite(LinkedService linkedService) {}
  }

  /**
   * What a store is opened for.
   *
   * @param location the dataset's, with its paths as the user spelt them
   */
  record Access(Settings location, Settings storeSettings, Cancellation cancellation) {
    /** With no dataset or activity to go by. */
    public static Access plain(LinkedService service, Cancellation cancellation) {
      Settings none = new Settings(Json.object(), service.toString());
      return new Access(none, none, cancellation);
    }
  }

  /** Files that nobody sees until they are published. One thread uses it at a time. */
  interface Staging extends AutoCloseable {
    /**
     * Starts a file, which the caller closes.
     *
     * @param path from the store's root, inside the staging's folder
     */
    OutputStream create(String path);

    /** Says, before a file is started, when the one that it copies was last changed. */
    default void noteOriginal(String path, Instant modified) {}

    /** Gives the file that was started last, before any bytes, some properties of another. */
    default void preserve(FileStore source, FileEntry original, Set<Preserved> properties) {
      throw Preserved.refusal();
    }

    /**
     * In place of {@link #create}, moves a file of the same store among the staged ones.
     *
     * @return false if the store cannot do that
     */
    default boolean adopt(String path, FileEntry file) {
      return false;
    }

    /** Forgets the file that was started last. */
    void discardLast();

    /** Makes every file durable, and returns what {@link FileStore#settle} needs. */
    JsonNode prepare();

    /**
     * A prepared file as the store has it; empty if the store shows none before it is published.
     * Several threads may ask at once.
     *
     * @param number counted from 0, in the order in which the files were started
     */
    default Optional<InputStream> readBack(int number) {
      return Optional.empty();
    }

    /** Whether the store itself compares all that it is sent with a checksum. */
    default boolean isCheckedByStore() {
      return false;
    }

    /** Durably replaces each file whole, making the folders that it needs. */
    void publish();

    /** Discards what was not published. */
    @Override
    void close();
  }

  Optional<FileEntry> find(String path);

  /** What a folder holds directly, in order of name. Staged files are never among it. */
  List<FileEntry> list(String folder);

  /** The first of what {@link #list} gives whose names start so. A store may ask for no more. */
  default List<FileEntry> listFirst(String folder, String start, int most) {
    return list(folder).stream()
        .filter(entry -> entry.name().startsWith(start))
        .limit(most)
        .toList();
  }

  /** Makes an empty container or folder. */
  default void makeFolder(String path) {
    throw MillraceException.unsupported("This kind of store has no folders to create.");
  }

  /** Lists folders as they are now. */
  default Listing listing() {
    return new Listing(this::list, sideBySide());
  }

  /**
   * For a search that enters subfolders. A store that can list them all at once does so here.
   *
   * @param start what the wanted paths start with, after the folder's slash
   * @param wantsName files with other names may be left out
   */
  default Listing listBelow(String folder, String start, Predicate<String> wantsName) {
    return listing();
  }

  /** How many small files are worth reading or writing at once. */
  default int parallelRequests() {
    return 4;
  }

  /** Another thread may have to sign in first, which for a request or two would not pay. */
  default SideBySide sideBySide() {
    return new SideBySide(parallelRequests(), 3);
  }

  /** As {@link InputFile#prefersOnePass}. */
  default boolean prefersOnePass() {
    return false;
  }

  /** The file's real path, if the store is a folder of this machine. */
  default Optional<Path> localPath(FileEntry file) {
    return Optional.empty();
  }

  /** Whether it honours a sink's {@code metadata}. */
  default boolean keepsMetadata() {
    return false;
  }

  /** Says that a file will be read next, whole and just once, so the store need not keep it. */
  default void expectOneRead(FileEntry file) {}

  /** Reads from an offset. Fails rather than mix two versions of a file that has changed. */
  InputStream read(FileEntry file, long offset);

  /**
   * @param id names the attempt; what an earlier staging with this id left behind is cleared away
   */
  Staging stage(String folder, String id);

  /**
   * As {@link #stage}, for any number of small files. After a crash they are written again, never
   * settled, which lets a store do less for each.
   */
  default Staging stageMany(String folder, String id) {
    return stage(folder, id);
  }

  /**
   * After a crash, publishes what is left of a prepared staging.
   *
   * @return false if the files are no longer there to publish, and must be written again
   */
  boolean settle(JsonNode prepared);

  /** Deletes a file, a link but not its target, or an empty folder. False if there is none. */
  boolean delete(String path);

  /**
   * As {@link #delete(String)}, for what has just been found or listed, and needs no other look.
   */
  default boolean delete(FileEntry seen) {
    return delete(seen.path());
  }

  /** Whether what {@link #find} gave is a link, which some stores must look again to tell. */
  default boolean isLink(FileEntry found) {
    return found.isLink();
  }

  /** The real path of its root, if that is a folder of this machine. */
  default Optional<Path> rootOnDisk() {
    return Optional.empty();
  }

  /** Whether two names that differ only in letter case mean one file. */
  default boolean ignoresCase() {
    return false;
  }

  /** Those of these files that some program is known to have open for writing. */
  default Set<String> beingWritten(Set<String> paths) {
    return Set.of();
  }

  /** Drops what it has set aside in order to be read, once the activity has read it. */
  default void release() {}
}
