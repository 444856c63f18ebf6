package dev.millrace.spi.file;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Goes through many folders. What it finds is handed to the calling thread, in order.
 *
 * @param contents answers as {@link FileStore#list} does
 * @param requests how many folders it is asked about at once
 */
public record Listing(Function<String, List<FileEntry>> contents, SideBySide requests) {
  /** The contents of so many folders are held at a time, for each request that may be under way. */
  private static final int FOLDERS_A_REQUEST = 4;

  public void forEachIn(List<String> folders, Consumer<FileEntry> action) {
    int step = FOLDERS_A_REQUEST * requests.most();
    for (int first = 0; first < folders.size(); first += step) {
      requests
          .map(folders.subList(first, Math.min(first + step, folders.size())), contents)
          .forEach(entries -> entries.forEach(action));
    }
  }

  /**
   * Goes down from these folders, a level at a time.
   *
   * @param visitor sees each entry, and says whether it is a folder to be entered
   */
  public void walk(List<String> tops, Predicate<FileEntry> visitor) {
    for (List<String> level = tops; !level.isEmpty(); ) {
      List<String> below = new ArrayList<>();
      forEachIn(
          level,
          entry -> {
            if (visitor.test(entry)) {
              below.add(entry.path());
            }
          });
      level = below;
    }
  }
}
