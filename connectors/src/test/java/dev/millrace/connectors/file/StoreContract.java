package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.Json;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What every file store does. A store's test inherits it. */
public abstract class StoreContract {

  /** Empty at the start of each test. */
  protected abstract FileStore store();

  @Test
  void listsInOrderOfNameAndReadsFromAnOffset() throws IOException {
    put("box/b.txt", "hello");
    put("box/a/deep.txt", "");
    assertThat(paths("box")).containsExactly("box/a", "box/b.txt");
    assertThat(store().find("box/a").orElseThrow().isFolder()).isTrue();
    FileEntry file = store().find("box/b.txt").orElseThrow();
    assertThat(file.size()).isEqualTo(5);
    try (InputStream stream = store().read(file, 3)) {
      assertThat(stream).hasContent("lo");
    }
    assertThat(store().find("box/none")).isEmpty();
    assertThat(store().find("box/b.txt/below")).isEmpty();
  }

  @Test
  void nothingIsSeenBeforeItIsPublishedOrAfterItIsDiscarded() throws IOException {
    put("box/old.txt", "old");
    try (FileStore.Staging staging = store().stage("box", "attempt")) {
      write(staging, "box/old.txt", "new");
      write(staging, "box/new/file.txt", "new");
      staging.prepare();
      assertThat(paths("box")).containsExactly("box/old.txt");
    }
    assertThat(paths("box")).containsExactly("box/old.txt");
    assertThat(contents("box/old.txt")).isEqualTo("old");
  }

  @Test
  void crashAfterPreparingIsSettledByPublishing() throws IOException {
    FileStore.Staging crashed = store().stage("box", "attempt");
    write(crashed, "box/a.txt", "a");
    write(crashed, "box/in/b.txt", "b");
    JsonNode record = Json.parse(Json.write(crashed.prepare()));
    assertThat(store().settle(record)).isTrue();
    assertThat(store().settle(record)).isTrue();
    assertThat(contents("box/a.txt") + contents("box/in/b.txt")).isEqualTo("ab");
  }

  @Test
  void discardedFilesAreNotSettledAsPublished() throws IOException {
    put("box/a.txt", "old");
    JsonNode record;
    try (FileStore.Staging staging = store().stage("box", "attempt")) {
      write(staging, "box/a.txt", "new");
      record = staging.prepare();
    }
    assertThat(store().settle(record)).isFalse();
    assertThat(contents("box/a.txt")).isEqualTo("old");
  }

  @Test
  void replacedFileIsNotReadAsTheOneThatWasListed() throws IOException {
    put("box/a.txt", "one");
    backdate("box/a.txt");
    FileEntry listed = store().find("box/a.txt").orElseThrow();
    put("box/a.txt", "two");
    assertThatThrownBy(() -> store().read(listed, 1)).hasMessageContaining("changed");
  }

  @Test
  void deletesFilesButNoFolderThatHoldsAny() throws IOException {
    put("box/in/a.txt", "a");
    assertThat(store().delete("box/in")).isFalse();
    assertThat(store().delete("box/in/a.txt")).isTrue();
    assertThat(store().delete("box/in/a.txt")).isFalse();
  }

  @Test
  void whatHasBeenSeenIsDeletedUnlessItHasFilledMeanwhile() throws IOException {
    put("box/in/a.txt", "a");
    FileEntry folder = store().find("box/in").orElseThrow();
    FileEntry file = store().list("box/in").getFirst();
    put("box/in/b.txt", "b");

    assertThat(store().delete(file)).isTrue();
    assertThat(store().delete(folder)).isFalse();
    assertThat(store().list("box/in")).extracting(FileEntry::name).containsExactly("b.txt");
  }

  @Test
  void whatHasGoneSinceItWasSeenIsNoFailure() throws IOException {
    put("box/in/a.txt", "a");
    FileEntry folder = store().find("box/in").orElseThrow();
    FileEntry file = store().list("box/in").getFirst();
    store().delete("box/in/a.txt");
    store().delete("box/in");

    assertThat(store().delete(file)).isFalse();
    assertThat(store().delete(folder)).isFalse();
  }

  @Test
  void largeFileWhoseHeadWasFetchedAheadIsReadWholeOrNotAtAll() throws IOException {
    String text = IntStream.range(0, 800_000).mapToObj(Integer::toString).collect(joining());
    put("box/large.txt", text);
    backdate("box/large.txt");
    FileStore store = store();
    FileEntry file = store.find("box/large.txt").orElseThrow();
    ReadAhead ahead = new ReadAhead(store, List.of(file), false);
    for (int offset : List.of(0, (512 << 10) - 1, 512 << 10, text.length() - 1)) {
      try (InputStream stream = ahead.read(file, offset)) {
        assertThat(new String(stream.readAllBytes(), UTF_8).equals(text.substring(offset)))
            .isTrue();
      }
    }
    store.release();
    put("box/large.txt", "x" + text.substring(1));
    assertThatThrownBy(
            () -> {
              try (InputStream stream = ahead.read(file, 0)) {
                stream.readAllBytes();
              }
            })
        .hasMessageContaining("changed");
  }

  @Test
  void manyFoldersAreMadeWalkedAndDeletedSideBySide() throws IOException {
    List<String> paths =
        IntStream.range(0, 40).mapToObj(n -> "box/%d/%d/a.txt".formatted(n / 20, n)).toList();
    FileStore store = store();
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      for (String path : paths) {
        write(staging, path, path);
      }
      staging.prepare();
      staging.publish();
    }
    List<FileEntry> found = new ArrayList<>();
    store.listing().walk(List.of("box"), entry -> found.add(entry) && entry.isFolder());
    assertThat(found)
        .filteredOn(entry -> !entry.isFolder())
        .extracting(FileEntry::path)
        .containsExactlyInAnyOrderElementsOf(paths);

    Leftovers.of(store, "box", Set.of(paths.getLast())).delete(store);

    assertThat(store.list("box")).extracting(FileEntry::name).containsExactly("1");
    assertThat(store.list("box/1")).extracting(FileEntry::name).containsExactly("39");
    assertThat(contents(paths.getLast())).isEqualTo(paths.getLast());
  }

  /** For a store that knows a version only by its size and its time to the second. */
  protected void backdate(String path) throws IOException {}

  protected final void put(String path, String contents) throws IOException {
    try (FileStore.Staging staging = store().stage(FilePaths.parent(path), "put")) {
      write(staging, path, contents);
      staging.prepare();
      staging.publish();
    }
  }

  protected final String contents(String path) throws IOException {
    try (InputStream stream = store().read(store().find(path).orElseThrow(), 0)) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }

  protected static void write(FileStore.Staging staging, String path, String contents)
      throws IOException {
    try (OutputStream stream = staging.create(path)) {
      stream.write(contents.getBytes(UTF_8));
    }
  }

  private List<String> paths(String folder) {
    return store().list(folder).stream().map(FileEntry::path).toList();
  }
}
