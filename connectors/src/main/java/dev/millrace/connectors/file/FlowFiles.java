package dev.millrace.connectors.file;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.PickedFiles;
import dev.millrace.spi.file.SideBySide;
import dev.millrace.spi.file.StorageConnector;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The files of a data flow's source, each a part. */
record FlowFiles(FileSource source, List<FileEntry> files) implements PickedFiles {
  /** A move reads and writes at once, and on a file server holds a connection for each. */
  private static final int REQUESTS_A_MOVE = 4;

  static FlowFiles of(FileDataset dataset, Choice choice, Cancellation cancellation) {
    List<StoredFile> selected = new ArrayList<>();
    FileSource source =
        FileSource.of(
            dataset,
            () -> {
              selected.addAll(FlowSelection.files(dataset, choice, cancellation));
              return selected;
            },
            cancellation);
    return new FlowFiles(source, selected.stream().map(StoredFile::entry).toList());
  }

  /** Doing it again, after a crash, finishes what is left. */
  static void dispose(
      FileStore store, List<Disposal> disposals, String id, Cancellation cancellation) {
    requestsFor(store, disposals)
        .linksFirst(
            disposals,
            Disposal::isLink,
            disposal -> {
              cancellation.check();
              dispose(store, disposal, id + " " + disposal.path());
            });
  }

  /** Where one file moves to another's place, their order decides what is left. */
  private static SideBySide requestsFor(FileStore store, List<Disposal> disposals) {
    Set<String> places = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    disposals.forEach(disposal -> places.add(disposal.path()));
    List<String> destinations =
        disposals.stream().map(Disposal::destination).filter(Objects::nonNull).toList();
    if (destinations.isEmpty()) {
      return store.sideBySide();
    }
    boolean areApart = destinations.stream().allMatch(places::add);
    return store.sideBySide().atMost(areApart ? store.parallelRequests() / REQUESTS_A_MOVE : 1);
  }

  private static void dispose(FileStore store, Disposal disposal, String id) {
    Optional<FileEntry> file =
        store.find(disposal.path()).filter(found -> found.version().equals(disposal.version()));
    if (file.isEmpty() || disposal.path().equals(disposal.destination())) {
      return;
    }
    if (disposal.destination() != null) {
      try (InputStream contents = store.read(file.get(), 0)) {
        new StorageConnector.Place(store, disposal.destination()).write(id, contents, () -> {});
      } catch (IOException e) {
        throw MillraceException.system(
            "FileWriteFailed",
            "Cannot move file '" + disposal.path() + "': " + e.getMessage() + ".",
            e);
      }
    }
    store.delete(disposal.path());
  }

  @Override
  public String container() {
    return source.dataset().location().container();
  }

  @Override
  public List<Part> parts() {
    return source.parts();
  }

  @Override
  public void close() {
    source.close();
  }
}
