package dev.millrace.connectors.remote;

import static dev.millrace.connectors.file.Fixtures.json;
import static dev.millrace.connectors.file.Fixtures.settings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.delimited.DelimitedFormat;
import dev.millrace.connectors.file.FileConnector;
import dev.millrace.connectors.file.Fixtures;
import dev.millrace.connectors.file.StoreContract;
import dev.millrace.connectors.folder.FolderProvider;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What SFTP and FTP do beyond every store. The server serves {@link #top}. */
@Timeout(120)
public abstract class RemoteStoreContract extends StoreContract {
  /** More than the buffers between a server and its client hold. */
  private static final int LARGE = 24 << 20;

  @TempDir protected Path top;

  protected abstract RemoteProvider provider();

  /** The linked service that reaches the server. */
  protected abstract LinkedService service();

  protected abstract void dropConnections();

  @AfterEach
  void closeConnections() {
    provider().close();
  }

  @Override
  protected FileStore store() {
    return provider().open(service());
  }

  @Override
  protected void backdate(String path) throws IOException {
    Files.setLastModifiedTime(
        top.resolve(path), FileTime.from(Instant.parse("2024-03-01T08:30:15Z")));
  }

  /** The store, with some of its linked service's properties changed. */
  protected final FileStore storeWith(String changes) {
    LinkedService usual = service();
    return provider()
        .open(
            new LinkedService(
                usual.name(),
                usual.type(),
                usual.type(),
                usual.typeProperties().deepCopy().setAll(json(changes))));
  }

  protected final FileStore storeFor(
      String location, String storeSettings, Cancellation cancellation) {
    return provider()
        .open(
            service(),
            new FileStore.Access(settings(location), settings(storeSettings), cancellation));
  }

  @Test
  void readGoesOnAfterTheConnectionBreaks() throws IOException {
    byte[] contents = large();
    ByteArrayOutputStream read = new ByteArrayOutputStream();
    try (InputStream stream = store().read(store().find("large").orElseThrow(), 7)) {
      read.write(stream.readNBytes(1000));
      dropConnections();
      stream.transferTo(read);
    }
    assertThat(Arrays.mismatch(read.toByteArray(), Arrays.copyOfRange(contents, 7, LARGE)))
        .isEqualTo(-1);
  }

  @Test
  void fileThatChangesDuringAReadFailsIt() throws IOException {
    large();
    try (InputStream stream = store().read(store().find("large").orElseThrow(), 0)) {
      stream.readNBytes(1000);
      backdate("large");
      assertThatThrownBy(stream::readAllBytes).hasMessageContaining("changed");
    }
  }

  @Test
  void smallFileThatHasChangedOrGoneIsNotRead() throws IOException {
    put("a.txt", "one");
    backdate("a.txt");
    FileEntry listed = store().find("a.txt").orElseThrow();
    for (String other : List.of("two", "longer", "")) {
      Files.writeString(top.resolve("a.txt"), other);
      assertThatThrownBy(
              () -> {
                try (InputStream stream = store().read(listed, 0)) {
                  stream.readNBytes(3);
                }
              })
          .hasMessageContaining("changed");
    }
    Files.delete(top.resolve("a.txt"));
    assertThatThrownBy(() -> store().read(listed, 0)).hasMessageContaining("not there");
  }

  @Test
  void connectionIsGoodAfterAReadThatWasLeftEarly() throws IOException {
    byte[] contents = large();
    FileEntry file = store().find("large").orElseThrow();
    for (int offset : List.of(0, 5 << 20, LARGE - 1)) {
      try (InputStream stream = store().read(file, offset)) {
        assertThat((byte) stream.read()).isEqualTo(contents[offset]);
      }
    }
  }

  @Test
  void readersTakeTurnsWithOneConnection() throws IOException {
    assertReadersTakeTurns(storeFor("{}", "{'maxConcurrentConnections': 1}", new Cancellation()));
  }

  /** Three streams are open at once in one thread, which would wait for itself. */
  protected final void assertReadersTakeTurns(FileStore store) throws IOException {
    byte[] contents = large();
    FileEntry file = store.find("large").orElseThrow();
    try (InputStream first = store.read(file, 0);
        InputStream second = store.read(file, 1000);
        InputStream third = store.read(file, 2000)) {
      List<InputStream> streams = List.of(first, second, third);
      for (int turn = 0; turn < 9; turn++) {
        int start = turn % 3 * 1000 + turn / 3 * 100;
        assertThat(streams.get(turn % 3).readNBytes(100))
            .isEqualTo(Arrays.copyOfRange(contents, start, start + 100));
      }
    }
  }

  /** For servers that show their links. */
  protected final void assertDeleteTakesLinksAndNotTheirFiles() throws IOException {
    Files.createDirectories(top.resolve("empty"));
    Files.writeString(Files.createDirectories(top.resolve("kept")).resolve("a.txt"), "a");
    Files.createSymbolicLink(top.resolve("named"), Path.of("kept"));
    Files.createDirectories(top.resolve("tree"));
    Files.createSymbolicLink(top.resolve("tree/full"), Path.of("../kept"));
    Files.createSymbolicLink(top.resolve("tree/hollow"), Path.of("../empty"));

    delete("named", "{'recursive': true}");
    delete("tree", "{'recursive': true}");

    assertThat(top.toFile().list()).containsExactlyInAnyOrder("empty", "kept");
    assertThat(top.resolve("kept/a.txt")).hasContent("a");
  }

  @Test
  void delimitedTextIsFetchedInOnePass() throws IOException {
    put("box/a.csv", "1,2\n".repeat(2 << 20));
    try (var files =
            new FileConnector(
                List.of(provider(), new FolderProvider()), List.of(new DelimitedFormat()));
        Source source =
            files.source(dataset("DelimitedText", "box"), settings("{}"), 4, new Cancellation())) {
      assertThat(source.parts().getFirst().splits()).toIterable().containsExactly(Split.WHOLE);
    }
  }

  @Test
  void archivesOfManyFilesAreFetchedWholeAndGiveEachItsOwnRows() throws IOException {
    List<String> expected = new ArrayList<>();
    Random random = new Random(1);
    for (String archive : List.of("a.zip", "b.zip")) {
      Path path = Files.createDirectories(top.resolve("box")).resolve(archive);
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path))) {
        for (int number = 0; number < 20; number++) {
          byte[] noise = new byte[250_000];
          random.nextBytes(noise);
          expected.add(HexFormat.of().formatHex(noise));
          zip.putNextEntry(new ZipEntry(number + ".csv"));
          zip.write(expected.getLast().getBytes(UTF_8));
        }
      }
    }
    Dataset zips = dataset("DelimitedText", "box");
    zips.typeProperties().put("compressionCodec", "ZipDeflate");
    try (var files =
            new FileConnector(
                List.of(provider(), new FolderProvider()), List.of(new DelimitedFormat()));
        Source source = files.source(zips, settings("{}"), 1, new Cancellation())) {
      for (int number = 0; number < expected.size(); number++) {
        if (number % 20 == 10) {
          Files.delete(top.resolve(number < 20 ? "box/a.zip" : "box/b.zip"));
        }
        List<List<String>> rows = Fixtures.rows(source.parts().get(number));
        assertThat(rows.equals(List.of(List.of(expected.get(number))))).isTrue();
      }
    }
  }

  private Dataset dataset(String type, String folder) {
    return new Dataset(
        "Files",
        type,
        json("{'location': {'folderPath': '%s'}}".formatted(folder)),
        MissingNode.getInstance(),
        MissingNode.getInstance(),
        service());
  }

  protected final void delete(String folder, String storeSettings) {
    Dataset dataset = dataset("Binary", folder);
    try (var files = new FileConnector(List.of(provider(), new FolderProvider()), List.of())) {
      files.delete(
          dataset,
          settings("{'storeSettings': %s}".formatted(storeSettings)),
          deleted -> {},
          new Cancellation());
    }
  }

  @Test
  void idleConnectionThatTheServerDroppedIsReplaced() throws IOException {
    put("a.txt", "a");
    dropConnections();
    assertThat(contents("a.txt")).isEqualTo("a");
  }

  @Test
  void brokenUploadLeavesTheOldFileAndNothingElse() throws IOException {
    put("box/a.txt", "old");
    try (FileStore.Staging staging = store().stage("box", "attempt")) {
      OutputStream stream = staging.create("box/a.txt");
      stream.write(new byte[LARGE]);
      dropConnections();
      assertThatThrownBy(
              () -> {
                stream.write(new byte[LARGE]);
                stream.close();
                staging.prepare();
              })
          .isInstanceOf(MillraceException.class)
          .hasMessageContaining("box/a.txt");
    }
    assertThat(top.resolve("box").toFile().list()).containsExactly("a.txt");
    assertThat(contents("box/a.txt")).isEqualTo("old");
  }

  @Test
  void smallAndLargeFilesShareOneConnection() throws IOException {
    FileStore store = storeFor("{}", "{'maxConcurrentConnections': 1}", new Cancellation());
    List<String> texts = List.of("a", "", "large".repeat(300_000), "d", "discarded");
    try (FileStore.Staging staging = store.stage("", "attempt")) {
      for (String text : texts) {
        write(staging, "f" + text.length() + texts.indexOf(text), text);
      }
      staging.discardLast();
      staging.prepare();
      staging.publish();
    }
    assertThat(top.toFile().list()).hasSize(4);
    for (String text : texts.subList(0, 4)) {
      assertThat(top.resolve("f" + text.length() + texts.indexOf(text))).hasContent(text);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1 << 18, (3 << 18) + 1, 2 << 20, (11 << 18) - 1, 11 << 18})
  void fileThatEndsAtOrNearTheEndOfABlockArrivesWhole(int size) throws IOException {
    byte[] contents = new byte[size];
    new Random(size).nextBytes(contents);
    try (FileStore.Staging staging = store().stage("", "attempt")) {
      try (OutputStream stream = staging.create("a")) {
        stream.write(contents, 0, 7);
        stream.write(contents, 7, size - 7);
      }
      staging.prepare();
      staging.publish();
    }
    try (InputStream stream = store().read(store().find("a").orElseThrow(), 0)) {
      assertThat(Arrays.mismatch(stream.readAllBytes(), contents)).isEqualTo(-1);
    }
    assertThat(Arrays.mismatch(Files.readAllBytes(top.resolve("a")), contents)).isEqualTo(-1);
  }

  @Test
  void failureOfAFileSentBesideOthersPublishesNone() throws IOException {
    Files.createDirectory(top.resolve("taken"));
    try (FileStore.Staging staging = store().stage("", "attempt")) {
      write(staging, "first", "a");
      write(staging, "taken", "b");
      assertThatThrownBy(staging::prepare).hasMessageContaining("'taken': a folder has that name");
    }
    assertThat(top.toFile().list()).containsExactly("taken");
  }

  @Test
  void cancelledUploadLeavesNothing() throws IOException {
    Cancellation cancellation = new Cancellation();
    try (FileStore.Staging staging = storeFor("{}", "{}", cancellation).stage("new", "attempt")) {
      OutputStream stream = staging.create("new/a.txt");
      stream.write(new byte[LARGE]);
      cancellation.cancel();
      assertThatThrownBy(() -> stream.write(new byte[LARGE])).hasMessageContaining("cancelled");
    }
    assertThat(top).isEmptyDirectory();
  }

  @Test
  void redoneAttemptClearsWhatACrashLeft() throws IOException {
    FileStore.Staging crashed = store().stage("box", "attempt");
    for (int number = 0; number < 7; number++) {
      write(crashed, "box/" + number, "a");
    }
    String aside = Json.text(crashed.prepare(), "stagedAs");
    for (int onItsWay = 1; onItsWay <= 4; onItsWay++) {
      Files.delete(top.resolve(aside + onItsWay));
    }
    put("box/other.txt", "other");
    store().stage("box", "attempt").close();
    assertThat(top.toFile().list()).containsExactly("box");
  }

  @Test
  void settlingLeavesNeitherAReplacedFileNorWhatCannotBePublished() throws IOException {
    for (boolean isFirstInPlace : List.of(true, false)) {
      FileStore.Staging crashed = store().stage("", "attempt");
      write(crashed, "a.txt", "a");
      write(crashed, "b.txt", "b");
      JsonNode record = crashed.prepare();
      Path first = top.resolve(Json.text(record, "stagedAs") + 0);
      if (isFirstInPlace) {
        Files.move(first, top.resolve("a.txt"));
        Files.writeString(Path.of(first + "-old"), "replaced");
      } else {
        Files.delete(first);
        Files.writeString(top.resolve("a.txt"), "other");
      }

      assertThat(store().settle(record)).isEqualTo(isFirstInPlace);
      assertThat(top.toFile().list()).containsExactlyInAnyOrder("a.txt", "b.txt");
    }
  }

  @Test
  void withoutRenamingNothingIsSentBeforePublishing() throws IOException {
    FileStore store = storeFor("{}", "{'useTempFileRename': false}", new Cancellation());
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      write(staging, "box/a.txt", "one");
      write(staging, "box/in/b.txt", "two");
      assertThat(store.settle(staging.prepare())).isFalse();
      assertThat(top).isEmptyDirectory();
      staging.publish();
    }
    assertThat(contents("box/a.txt") + contents("box/in/b.txt")).isEqualTo("onetwo");
  }

  @Test
  void listingAndLookingAgreeOnNamesSizesAndTimes() throws IOException {
    List<String> paths = List.of("[a] b/-l", "[a] b/two  words; 100%.txt");
    for (String path : paths) {
      put(path, path.endsWith("l") ? "" : "line\r\nline\n");
      backdate(path);
    }
    List<FileEntry> listed = store().list("[a] b");
    assertThat(listed)
        .isEqualTo(paths.stream().map(path -> store().find(path).orElseThrow()).toList());
    assertThat(listed.getLast().lastModified()).isEqualTo("2024-03-01T08:30:15Z");
    assertThat(contents(paths.getFirst()) + contents(paths.getLast())).isEqualTo("line\r\nline\n");
  }

  @Test
  void wrongPasswordIsNamedAndNotShown() {
    assertThatThrownBy(
            () -> storeWith("{'authenticationType': 'Basic', 'password': 'wrong-9Z'}").find(""))
        .hasMessageContaining("sign in")
        .hasMessageNotContaining("wrong-9Z");
  }

  private byte[] large() throws IOException {
    byte[] contents = new byte[LARGE];
    new Random(1).nextBytes(contents);
    Files.write(top.resolve("large"), contents);
    return contents;
  }
}
