package dev.millrace.spi.file;

import dev.millrace.spi.connector.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of a data flow's source, which are chosen by other rules than a Copy's. */
public interface PickedFiles extends Source {
  /**
   * @param patterns Hadoop's wildcard paths, from the container; without any, the dataset's own
   *     file or folder
   * @param areLists what is matched is text files with one such pattern on each line
   * @param mayBeNone it is no failure if nothing matches
   */
  record Choice(List<String> patterns, boolean areLists, boolean mayBeNone) {}

  /**
   * What becomes of a file once it has been used, unless it has changed since.
   *
   * @param destination where it is moved, from the store's root; null to delete it
   */
  record Disposal(String path, String version, boolean isLink, @Nullable String destination) {}

  /** The dataset's container; empty in a store that has none. */
  String container();

  /** In order of path. An archive is one of these, though it may give many parts. */
  List<FileEntry> files();
}
