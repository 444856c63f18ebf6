package dev.millrace.connectors.objects;

import dev.millrace.spi.file.FileEntry;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one cloud store. Thread-safe. Each method tries once, and reports a refusal or a
 * broken connection as a {@link RequestFailure}: {@link ObjectStore} retries and explains.
 */
public interface ObjectClient {

  /**
   * One answer to a listing.
   *
   * @param entries may be empty though more follow. A folder's own marker may be among them
   * @param next asks for the page after this one; null after the last
   */
  record Page(List<FileEntry> entries, @Nullable String next) {
    public Page {
      next = next == null || next.isEmpty() ? null : next;
    }
  }

  /**
   * What to list.
   *
   * @param start what the keys below the folder start with
   * @param isDeep whether to take in what subfolders hold
   * @param pageSize the most entries in a page
   */
  record Query(ObjectPath folder, String start, boolean isDeep, int pageSize) {
    /** What the whole keys start with. */
    public String prefix() {
      return folder.key().isEmpty() ? start : folder.key() + "/" + start;
    }
  }

  /** A file, or a folder that exists by itself. Fails as {@code MISSING} for anything else. */
  FileEntry describe(ObjectPath path);

  /**
   * True for a share: it has no containers or deep listings, every folder exists by itself, and
   * letter case does not count.
   */
  default boolean isFileSystem() {
    return false;
  }

  /** The root's entries are the containers. */
  Page list(Query query, @Nullable String page);

  /** Writes a range of the file's listed version. Fails as {@code CHANGED} if that is gone. */
  void read(FileEntry file, long offset, int length, OutputStream into);

  /** Makes a container, or a folder in a store whose folders exist by themselves. */
  void makeFolder(ObjectPath path);

  /** Deletes a file or an empty folder. False for a folder that only its contents made one. */
  boolean delete(FileEntry entry);

  /** Whether {@link #delete} fails for a file that is not there. */
  default boolean noticesMissing() {
    return true;
  }

  /**
   * @param name a hidden name that is the same for each attempt at one copy
   */
  Uploader uploader(ObjectPath folder, String name, Metadata metadata);

  /** What to check when the store refuses the linked service's credentials, as a sentence. */
  String adviceOnAccess();
}
