package dev.millrace.connectors.objects;

import static dev.millrace.connectors.file.FilePaths.parent;
import static java.util.function.BinaryOperator.maxBy;

import dev.millrace.spi.file.FileEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The entries of a listing, sorted into the folders that their paths imply. */
final class FolderTree {
  private final String top;
  private final Map<String, Map<String, FileEntry>> folders = new HashMap<>();
  private final Map<String, List<FileEntry>> files = new HashMap<>();
  private final Set<String> onlyImplied = new HashSet<>();

  FolderTree(String top) {
    this.top = top;
  }

  void add(FileEntry entry) {
    if (entry.path().equals(top)) {
      return;
    }
    String parent = parent(entry.path());
    if (entry.isFolder()) {
      // A folder may be listed twice: as a prefix, and as the marker that knows its time.
      foldersIn(parent)
          .merge(entry.path(), entry, maxBy(Comparator.comparing(FileEntry::lastModified)));
      onlyImplied.remove(entry.path());
    } else {
      files.computeIfAbsent(parent, unused -> new ArrayList<>()).add(entry);
    }
    addFoldersAbove(entry);
  }

  void addFoldersAbove(FileEntry entry) {
    for (String path = parent(entry.path()); path.length() > top.length(); path = parent(path)) {
      if (foldersIn(parent(path)).putIfAbsent(path, ObjectPath.impliedFolder(path)) != null) {
        return;
      }
      onlyImplied.add(path);
    }
  }

  /** The folders of which the listing had nothing but what lies inside them. */
  Set<String> onlyImplied() {
    return onlyImplied;
  }

  /** In order of name. */
  List<FileEntry> children(String folder) {
    return Stream.concat(
            foldersIn(folder).values().stream(), files.getOrDefault(folder, List.of()).stream())
        .sorted(Comparator.comparing(FileEntry::path))
        .toList();
  }

  private Map<String, FileEntry> foldersIn(String parent) {
    return folders.computeIfAbsent(parent, unused -> new HashMap<>());
  }
}
