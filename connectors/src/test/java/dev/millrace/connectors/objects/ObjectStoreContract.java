package dev.millrace.connectors.objects;

import static dev.millrace.connectors.file.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.file.StoreContract;
import dev.millrace.spi.Json;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What every cloud store does besides, over a link that can fail, and with pages of three. */
public abstract class ObjectStoreContract extends StoreContract {
  private static final int MEBIBYTE = 1 << 20;

  protected FaultyLink link;
  private FileStore store;

  protected abstract ObjectProvider provider();

  /** The server's own address. */
  protected abstract String endpoint();

  protected abstract LinkedService service(String endpoint);

  /** Read without Millrace. */
  protected abstract Map<String, String> metadataOf(String path);

  /** Fails if anything that was staged is left in the store. */
  protected abstract void assertNothingIsLeft();

  @BeforeEach
  final void openEmpty() throws IOException {
    link = new FaultyLink(endpoint());
    store = open(service(link.endpoint()), "{}");
    store.find("box").ifPresent(this::deleteTree);
  }

  @AfterEach
  final void disconnect() throws IOException {
    if (link != null) {
      link.close();
    }
  }

  @Override
  protected final FileStore store() {
    return store;
  }

  protected final FileStore open(LinkedService service, String storeSettings) {
    ObjectClient client = provider().client(service, new Cancellation());
    Requests requests =
        new Requests(
            service.toString(), client.adviceOnAccess(), Duration.ofMillis(1), new Cancellation());
    return new ObjectStore(client, requests, new Settings(json(storeSettings), "Sink"), 3);
  }

  /** Of JSON with single quotes. */
  protected static LinkedService service(String type, String properties) {
    return new LinkedService("Lake", type, type, json(properties));
  }

  @Test
  void aFileOfSeveralPartsArrivesWholeThoughTheLinkBreaks() throws IOException {
    byte[] bytes = noise(11 * MEBIBYTE + 7);
    FileStore small = open(service(link.endpoint()), "{'blockSizeInMB': 1}");
    try (FileStore.Staging staging = small.stage("box", "attempt")) {
      link.cutAfter(1);
      write(staging, "box/large.bin", bytes);
      staging.prepare();
      assertThat(store.find("box/large.bin")).isEmpty();
      link.cutAfter(1);
      staging.publish();
    }
    FileEntry file = store.find("box/large.bin").orElseThrow();
    link.cutAfter(2 * MEBIBYTE);
    assertThat(Arrays.mismatch(bytes(file, 0), bytes)).isEqualTo(-1);
    assertThat(bytes(file, bytes.length - 3))
        .containsExactly(Arrays.copyOfRange(bytes, bytes.length - 3, bytes.length));
    assertThat(bytes(file, bytes.length)).isEmpty();
    assertNothingIsLeft();
  }

  @Test
  void aFailedWriteNamesNoHiddenFile() {
    assertThatThrownBy(
            () -> {
              try (FileStore.Staging staging = store.stage("box", "attempt")) {
                link.refuse(7);
                write(staging, "box/small.bin", noise(10));
                staging.prepare();
              }
            })
        .hasMessageContainingAll("'box", "503")
        .hasMessageNotContaining(ObjectStore.STAGING_PREFIX);
  }

  @Test
  void streamsOfOneFileShareItsRangesUntilTheStoreIsReleased() throws IOException {
    byte[] bytes = noise(11 * MEBIBYTE + 7);
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      write(staging, "box/large.bin", bytes);
      staging.prepare();
      staging.publish();
    }
    FileEntry file = store.find("box/large.bin").orElseThrow();
    for (int offset : new int[] {5 * MEBIBYTE + 3, 0, 9 * MEBIBYTE, 5 * MEBIBYTE, 1}) {
      try (InputStream stream = store.read(file, offset)) {
        byte[] expected = Arrays.copyOfRange(bytes, offset, offset + 2 * MEBIBYTE);
        assertThat(Arrays.mismatch(stream.readNBytes(2 * MEBIBYTE), expected)).isEqualTo(-1);
      }
    }
    assertThat(Arrays.mismatch(bytes(file, 0), bytes)).isEqualTo(-1);
    link.takeRequests();
    assertThat(Arrays.mismatch(bytes(file, 0), bytes)).isEqualTo(-1);
    assertThat(link.takeRequests()).isEmpty();
    store.release();
    link.refuse(7);
    assertThatThrownBy(() -> store.read(file, 0)).hasMessageContaining("503");
    assertThat(Arrays.mismatch(bytes(file, 0), bytes)).isEqualTo(-1);
  }

  @Test
  void aFileThatIsReplacedWhileItIsReadFails() throws IOException {
    put("box/a.bin", "a".repeat(2 * MEBIBYTE));
    try (InputStream stream = store.read(store.find("box/a.bin").orElseThrow(), 0)) {
      put("box/a.bin", "b".repeat(2 * MEBIBYTE));
      assertThatThrownBy(stream::readAllBytes).hasMessageContainingAll("box/a.bin", "changed");
    }
  }

  @Test
  void aBusyStoreIsTriedAgainUntilThatIsHopeless() throws IOException {
    put("box/a.txt", "a");
    link.refuse(3);
    assertThat(contents("box/a.txt")).isEqualTo("a");
    link.refuse(100);
    assertThatThrownBy(() -> store.find("box/a.txt"))
        .hasMessageContainingAll("Linked service 'Lake'", "'box/a.txt'", "503", "7 times");
  }

  @Test
  void aHostThatTakesNoConnectionIsNamed() throws IOException {
    // Bound and not listening, so that nothing else can take the port.
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String host = "127.0.0.1:" + deaf.getLocalPort();
      FileStore away = open(service(endpoint().replaceFirst("127[\\d.:]+", host)), "{}");
      assertThatThrownBy(() -> away.list("box"))
          .hasMessageContainingAll(host, "took no connection");
    }
  }

  @Test
  void aFailedCopyLeavesNoUploadBehind() throws IOException {
    put("box/kept.txt", "kept");
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      write(staging, "box/small.txt", "small");
      write(staging, "box/whole.bin", noise(MEBIBYTE));
      staging.create("box/half.bin").write(noise(9 * MEBIBYTE));
    }
    assertThat(names(store.list("box"))).containsExactly("kept.txt");
    assertNothingIsLeft();
  }

  @Test
  void anAttemptAfterACrashClearsAwayTheOneBefore() throws IOException {
    put("box/kept.txt", "kept");
    FileStore.Staging crashed = store.stage("box", "attempt");
    write(crashed, "box/a.bin", noise(MEBIBYTE));
    crashed.prepare();
    try (FileStore.Staging again = store.stage("box", "attempt")) {
      write(again, "box/a.bin", "b".repeat(MEBIBYTE));
      again.prepare();
      again.publish();
    }
    assertThat(contents("box/a.bin")).matches("b+");
    assertNothingIsLeft();
  }

  @Test
  void smallAndLargeFilesAreSettledWithTheirMetadata() throws IOException {
    String settings = "{'metadata': [{'name': 'stage', 'value': 'raw data'}]}";
    FileStore.Staging crashed = open(service(link.endpoint()), settings).stage("box", "attempt");
    write(crashed, "box/empty", "");
    write(crashed, "box/large", "l".repeat(MEBIBYTE));
    write(crashed, "box/dropped", "d".repeat(MEBIBYTE));
    crashed.discardLast();
    write(crashed, "box/small", "s");
    JsonNode record = Json.parse(Json.write(crashed.prepare()));

    assertThat(store.settle(record)).isTrue();
    assertThat(store.settle(record)).isTrue();
    assertThat(store.list("box"))
        .extracting(FileEntry::size)
        .containsExactly(0L, (long) MEBIBYTE, 1L);
    assertThat(metadataOf("box/large"))
        .isEqualTo(metadataOf("box/small"))
        .isEqualTo(Map.of("stage", "raw data"));
    assertNothingIsLeft();
  }

  @Test
  void eachFileIsGivenTheTimeOfItsOwnOriginal() throws IOException {
    String settings = "{'metadata': [{'name': 'changed', 'value': '$$LASTMODIFIED'}]}";
    FileStore.Staging crashed = open(service(link.endpoint()), settings).stage("box", "attempt");
    crashed.noteOriginal("box/large", Instant.parse("2024-03-01T08:30:15Z"));
    write(crashed, "box/large", "l".repeat(MEBIBYTE));
    crashed.noteOriginal("box/small", Instant.parse("2025-01-02T00:00:00Z"));
    write(crashed, "box/small", "s");

    assertThat(store.settle(Json.parse(Json.write(crashed.prepare())))).isTrue();
    assertThat(metadataOf("box/large")).isEqualTo(Map.of("changed", "2024-03-01T08:30:15Z"));
    assertThat(metadataOf("box/small")).isEqualTo(Map.of("changed", "2025-01-02T00:00:00Z"));
  }

  @Test
  void aCrashAfterPublishingIsSettledAsDone() throws IOException {
    JsonNode record;
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      write(staging, "box/small", "s");
      write(staging, "box/large", noise(MEBIBYTE));
      record = staging.prepare();
      staging.publish();
    }
    assertThat(store.settle(record)).isTrue();
    assertThat(store.settle(Json.object().put("aside", "of another store"))).isFalse();
  }

  @Test
  void namesKeepEveryCharacterAcrossPages() throws IOException {
    List<String> names =
        List.of("100%.txt", "a b+c.txt", "a%20b.txt", "q&a=#1;.txt", "x'y,(z)", "é頭😀.txt", "～");
    try (FileStore.Staging staging = store.stage("box/in 1%+", "attempt")) {
      for (String name : names) {
        write(staging, "box/in 1%+/" + name, name);
      }
      staging.prepare();
      staging.publish();
    }
    assertThat(names(store.list("box"))).containsExactly("in 1%+");
    assertThat(names(store.list("box/in 1%+"))).isEqualTo(names);
    for (String name : names) {
      assertThat(contents("box/in 1%+/" + name)).isEqualTo(name);
    }
  }

  @Test
  void aListingOfEverythingShowsWhatEachFolderWould() throws IOException {
    for (String path : List.of("a/b/c.csv", "a/b/d.txt", "a/e.csv", "a.csv", "f/g.txt")) {
      put("box/" + path, path);
    }
    var listing = store.listBelow("", "", name -> true);
    for (String folder : List.of("box", "box/a", "box/a/b", "box/f")) {
      assertThat(listing.contents().apply(folder))
          .usingRecursiveFieldByFieldElementComparatorIgnoringFields("lastModified")
          .isEqualTo(store.list(folder));
    }
  }

  protected static void write(FileStore.Staging staging, String path, byte[] contents)
      throws IOException {
    try (OutputStream stream = staging.create(path)) {
      stream.write(contents);
    }
  }

  protected static List<String> names(List<FileEntry> entries) {
    return entries.stream().map(FileEntry::name).toList();
  }

  private static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private byte[] bytes(FileEntry file, long offset) throws IOException {
    try (InputStream stream = store.read(file, offset)) {
      return stream.readAllBytes();
    }
  }

  private void deleteTree(FileEntry entry) {
    if (entry.isFolder()) {
      store.list(entry.path()).forEach(this::deleteTree);
    }
    store.delete(entry.path());
  }
}
