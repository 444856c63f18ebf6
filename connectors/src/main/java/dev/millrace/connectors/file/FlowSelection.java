package dev.millrace.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.Listing;
import dev.millrace.spi.file.PickedFiles;
import dev.millrace.spi.file.SideBySide;
import dev.millrace.spi.task.Cancellation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the files that a data flow's source means, by Spark's rules. */
final class FlowSelection {
  private static final String ANY_DEPTH = "**";

  private final FileDataset dataset;
  private final FileStore store;
  private final Cancellation cancellation;
  private final Listing listing;

  /** Each file, with the folder from which its partitions count. */
  private final NavigableMap<String, Found> found = new TreeMap<>();

  private record Found(FileEntry file, String base) {}

  private FlowSelection(FileDataset dataset, SideBySide requests, Cancellation cancellation) {
    this.dataset = dataset;
    this.store = dataset.store();
    this.cancellation = cancellation;
    this.listing = new Listing(store::list, requests);
  }

  static List<StoredFile> files(
      FileDataset dataset, PickedFiles.Choice choice, Cancellation cancellation) {
    FlowSelection selection =
        new FlowSelection(dataset, dataset.store().sideBySide(), cancellation);
    if (choice.patterns().isEmpty()) {
      selection.addNamed(choice.mayBeNone());
    }
    choice.patterns().forEach(selection::addMatching);
    if (choice.areLists()) {
      selection.followLists(choice.mayBeNone());
    }
    TimeFilter times = TimeFilter.of(dataset.storeSettings());
    List<StoredFile> files =
        selection.found.values().stream()
            .filter(each -> times.test(each.file()))
            .map(selection::stored)
            .toList();
    if (files.isEmpty() && !choice.mayBeNone()) {
      throw selection.noFiles(
          choice.patterns().isEmpty()
              ? "in '" + dataset.location().path() + "'"
              : "at " + Messages.list(choice.patterns()));
    }
    return files;
  }

  private StoredFile stored(Found each) {
    String path = each.file().path();
    return new StoredFile(
        store,
        each.file(),
        FilePaths.below(each.base(), path),
        dataset.compression(),
        Partitions.of(dataset, each.base(), path));
  }

  private void addNamed(boolean mayBeMissing) {
    Location location = dataset.location();
    Optional<FileEntry> named = store.find(location.path());
    if (named.isPresent()) {
      add(List.of(named.get()));
    } else if (Glob.isPattern(location.path())) {
      addMatching(location.path().substring(location.container().length()));
    } else if (!mayBeMissing) {
      throw NotFound.of(dataset, location.path(), location.fileName().isEmpty());
    }
  }

  private void addMatching(String pattern) {
    List<String> steps = new ArrayList<>();
    for (String step : FilePaths.clean(pattern, dataset.use().place()).split("/", -1)) {
      if (step.contains(ANY_DEPTH)) {
        steps.add(ANY_DEPTH);
      }
      if (!step.equals(ANY_DEPTH)) {
        steps.add(step);
      }
    }
    if (steps.getLast().equals(ANY_DEPTH)) {
      steps.add("*");
    }
    add(follow(steps));
  }

  /** What the steps lead to from the container. */
  private List<FileEntry> follow(List<String> steps) {
    List<FileEntry> reached = List.of();
    List<String> paths = List.of(dataset.location().container());
    boolean areLookedUp = false;
    for (String step : steps) {
      if (Glob.isPattern(step)) {
        List<FileEntry> folders = folders(areLookedUp ? reached : find(paths));
        reached = step.equals(ANY_DEPTH) ? withSubfolders(folders) : children(folders, step);
        paths = paths(folders(reached));
      } else {
        paths = paths.stream().map(path -> FilePaths.join(path, step)).toList();
      }
      areLookedUp = Glob.isPattern(step);
    }
    return areLookedUp ? reached : find(paths);
  }

  private List<FileEntry> find(List<String> paths) {
    return listing.requests().map(paths, store::find).stream().flatMap(Optional::stream).toList();
  }

  private List<FileEntry> children(List<FileEntry> folders, String pattern) {
    Glob glob = new Glob(pattern, store.ignoresCase());
    List<FileEntry> matching = new ArrayList<>();
    listing.forEachIn(
        paths(folders),
        child -> {
          cancellation.check();
          if (!isHidden(child) && glob.matches(child.name())) {
            matching.add(child);
          }
        });
    return matching;
  }

  private List<FileEntry> withSubfolders(List<FileEntry> tops) {
    Set<FileEntry> all = new LinkedHashSet<>(tops);
    walk(tops, child -> child.isFolder() && !child.isLink() && !isHidden(child) && all.add(child));
    return List.copyOf(all);
  }

  /**
   * A folder means its own files, and those of its partitions, which count from the outermost of
   * the folders that lead to them.
   */
  private void add(List<FileEntry> entries) {
    List<FileEntry> folders = folders(entries);
    Map<String, String> bases = new HashMap<>();
    folders.forEach(folder -> bases.put(folder.path(), folder.path()));
    Map<String, Found> files = new HashMap<>();
    walk(
        folders,
        child -> {
          String base = requireNonNull(bases.get(FilePaths.parent(child.path())));
          if (!child.isFolder() && !isHidden(child)) {
            files.put(child.path(), new Found(child, base));
          }
          boolean isPartition =
              child.isFolder() && !child.isLink() && child.name().indexOf('=') > 0;
          return isPartition && !base.equals(bases.put(child.path(), base));
        });
    files.forEach(found::putIfAbsent);
    for (FileEntry entry : entries) {
      if (!entry.isFolder()) {
        found.putIfAbsent(entry.path(), new Found(entry, FilePaths.parent(entry.path())));
      }
    }
  }

  private void walk(List<FileEntry> tops, Predicate<FileEntry> visitor) {
    listing.walk(
        paths(tops),
        entry -> {
          cancellation.check();
          return visitor.test(entry);
        });
  }

  private static List<FileEntry> folders(List<FileEntry> entries) {
    return entries.stream().filter(FileEntry::isFolder).toList();
  }

  private static List<String> paths(List<FileEntry> entries) {
    return entries.stream().map(FileEntry::path).toList();
  }

  private static boolean isHidden(FileEntry entry) {
    String name = entry.name();
    return Litter.is(name) || name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private void followLists(boolean mayBeMissing) {
    List<Found> lists = List.copyOf(found.values());
    found.clear();
    for (Found list : lists) {
      StoredFile file = new StoredFile(store, list.file(), list.file().name(), Compression.NONE);
      listing
          .requests()
          .map(Selection.linesOf(file, cancellation), line -> listed(line, file, mayBeMissing))
          .forEach(found::putAll);
    }
  }

  private Map<String, Found> listed(String line, StoredFile list, boolean mayBeMissing) {
    cancellation.check();
    // The lines are side by side already.
    FlowSelection listed = new FlowSelection(dataset, SideBySide.ONE_AT_A_TIME, cancellation);
    listed.addMatching(line);
    if (listed.found.isEmpty() && !mayBeMissing) {
      throw listed.noFiles(
          "at '" + Messages.shorten(line) + "', which " + list.description() + " lists");
    }
    return listed.found;
  }

  private MillraceException noFiles(String where) {
    String container = dataset.location().container();
    return MillraceException.user(
        "UserErrorFileNotFound",
        ("Linked service '%s' has no file %s%s. Wildcard paths start from the container%s, and"
             + " subfolders are read with a path such as 'folder/**/*.csv'. If no files are to be"
             + " expected at times, set 'ignoreNoFilesFound'.")
            .formatted(
                dataset.original().linkedService().name(),
                where,
                found.isEmpty() ? "" : " that was last changed within the times given",
                container.isEmpty() ? "" : " '" + container + "'"));
  }
}
