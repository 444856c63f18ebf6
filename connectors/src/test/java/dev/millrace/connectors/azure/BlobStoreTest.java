package dev.millrace.connectors.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.PublicAccessType;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import dev.millrace.connectors.objects.ObjectPath;
import dev.millrace.connectors.objects.ObjectProvider;
import dev.millrace.connectors.objects.ObjectStoreContract;
import dev.millrace.spi.entra.EntraTokens;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.testkit.AzuriteServer;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class BlobStoreTest extends ObjectStoreContract {
  private final AzuriteServer server = AzuriteServer.shared();

  @Override
  protected ObjectProvider provider() {
    return new AzureProvider(new EntraTokens());
  }

  @Override
  protected String endpoint() {
    return server.endpoint();
  }

  @Override
  protected LinkedService service(String endpoint) {
    return service(
        "AzureBlobStorage",
        "{'connectionString': '" + server.connectionString().replace(endpoint(), endpoint) + "'}");
  }

  @Override
  protected Map<String, String> metadataOf(String path) {
    return box().getBlobClient(ObjectPath.of(path).key()).getProperties().getMetadata();
  }

  /** Blocks under a user's name cannot be removed. */
  @Override
  protected void assertNothingIsLeft() {
    var details = new BlobListDetails().setRetrieveUncommittedBlobs(true);
    assertThat(
            box()
                .listBlobs(new ListBlobsOptions().setPrefix(".millrace").setDetails(details), null))
        .extracting(BlobItem::getName)
        .isEmpty();
  }

  @Test
  void aHierarchicalAccountsMarkerIsAFolder() throws IOException {
    put("box/full/a.txt", "a");
    for (String marker : List.of("empty", "full")) {
      box().getBlobClient(marker).upload(BinaryData.fromBytes(new byte[0]));
      box().getBlobClient(marker).setMetadata(Map.of("hdi_isfolder", "true"));
    }
    assertThat(store().list("box")).hasSize(2).allMatch(FileEntry::isFolder);
    assertThat(store().listBelow("box", "", name -> true).contents().apply("box"))
        .isEqualTo(store().list("box"));
    assertThat(store().delete("box/full")).isFalse();
    assertThat(store().delete("box/empty")).isTrue();
  }

  @Test
  void deletingWhatAWholeListingShowsLeavesNoMarker() throws IOException {
    for (String folder : List.of("implied", "slashed", "marked")) {
      put("box/in/" + folder + "/a.txt", "a");
    }
    for (String marker : List.of("in/slashed/", "in/deep/empty/", "in/marked")) {
      box().getBlobClient(marker).upload(BinaryData.fromBytes(new byte[0]));
    }
    box().getBlobClient("in/marked").setMetadata(Map.of("hdi_isfolder", "true"));
    FileStore store = store();
    List<FileEntry> found = new ArrayList<>();
    store
        .listBelow("box", "", name -> true)
        .walk(List.of("box"), entry -> found.add(entry) && entry.isFolder());

    store.sideBySide().insideFirst(found, FileEntry::path, store::delete);

    assertThat(box().listBlobs()).isEmpty();
  }

  @Test
  void namesAndMetadataAreSignedAndSpeltAsTheSdkHasThem() throws IOException {
    List<String> keys = List.of("a, b+c/ 100% <é>&?#*.txt", "a, b+c/x=1;~'(y)'");
    FileStore store =
        open(
            service(endpoint()),
            "{'metadata': [{'name': 'a_1', 'value': 'x y'}, {'name': 'A1', 'value': 'z'}]}");
    try (FileStore.Staging staging = store.stage("box", "attempt")) {
      for (String key : keys) {
        write(staging, "box/" + key, key);
      }
      staging.prepare();
      staging.publish();
    }

    assertThat(box().listBlobs()).extracting(BlobItem::getName).containsExactlyElementsOf(keys);
    assertThat(metadataOf("box/" + keys.getFirst())).containsValues("x y", "z");
    assertThat(store.list("box/a, b+c"))
        .isEqualTo(keys.stream().map(key -> store.find("box/" + key).orElseThrow()).toList());
    assertThat(contents("box/" + keys.getFirst())).isEqualTo(keys.getFirst());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sasUri': '%s/box?%s'}",
        "{'sasUri': '%s', 'sasToken': '?%s'}",
        "{'connectionString': 'BlobEndpoint=%s;SharedAccessSignature=%s'}"
      })
  void aContainersSignatureReadsAndWrites(String spelling) throws IOException {
    put("box/a.txt", "a");
    String token =
        box()
            .generateSas(
                new BlobServiceSasSignatureValues(
                    tomorrow(), BlobContainerSasPermission.parse("rcwdl")));
    FileStore signed =
        open(service("AzureBlobStorage", spelling.formatted(endpoint(), token)), "{}");
    try (FileStore.Staging staging = signed.stage("box", "attempt")) {
      write(staging, "box/b.txt", "b");
      staging.prepare();
      staging.publish();
    }
    assertThat(names(signed.list("box"))).containsExactly("a.txt", "b.txt");
  }

  @Test
  void oneBlobsSignatureWritesThatBlob() throws IOException {
    put("box/a.txt", "old");
    String token =
        box()
            .getBlobClient("a.txt")
            .generateSas(
                new BlobServiceSasSignatureValues(tomorrow(), BlobSasPermission.parse("rcw")));
    FileStore signed =
        open(
            service(
                "AzureBlobStorage", "{'sasUri': '%s/box/a.txt?%s'}".formatted(endpoint(), token)),
            "{}");
    try (FileStore.Staging staging = signed.stage("box", "attempt")) {
      write(staging, "box/a.txt", "new");
      staging.prepare();
      staging.publish();
    }
    assertThat(contents("box/a.txt")).isEqualTo("new");
  }

  @Test
  void aRefusedSignatureIsNotShown() throws IOException {
    put("box/a.txt", "a");
    String token =
        box()
            .generateSas(
                new BlobServiceSasSignatureValues(
                    tomorrow(), BlobContainerSasPermission.parse("rl")));
    FileStore signed =
        open(
            service("AzureBlobStorage", "{'sasUri': '%s/box?%s'}".formatted(endpoint(), token)),
            "{}");
    assertThat(names(signed.list(""))).containsExactly("box");
    assertThatThrownBy(() -> signed.delete("box/a.txt"))
        .hasMessageContainingAll("Lake", "delete 'box/a.txt'", "403", "shared access signature")
        .hasMessageNotContaining("sig=")
        .hasNoCause();
  }

  @Test
  void anyoneReadsAPublicContainer() throws IOException {
    put("box/a.txt", "a");
    FileStore anyone =
        open(service("AzureBlobStorage", "{'containerUri': '" + endpoint() + "/box'}"), "{}");
    assertThatThrownBy(() -> anyone.list("box")).hasMessageContaining("signs in as nobody");
    box().setAccessPolicy(PublicAccessType.CONTAINER, null);
    assertThat(anyone.read(anyone.list("box").getFirst(), 0)).hasContent("a");
    box().setAccessPolicy(null, null);
  }

  @Test
  void aLakeOnAnAccountThatIsNotHierarchicalIsWrittenAsBlobs() throws IOException {
    FileStore lake =
        open(
            service(
                "AzureBlobFS",
                "{'url': '%s', 'accountKey': '%s'}".formatted(endpoint(), AzuriteServer.KEY)),
            "{}");
    try (FileStore.Staging staging = lake.stage("new-lake/in", "attempt")) {
      write(staging, "new-lake/in/a.txt", "a");
      staging.prepare();
      staging.publish();
    }
    assertThat(contents("new-lake/in/a.txt")).isEqualTo("a");
    assertThat(lake.delete("new-lake/in/a.txt")).isTrue();
  }

  private static OffsetDateTime tomorrow() {
    return OffsetDateTime.now(ZoneOffset.UTC).plusDays(1);
  }

  private BlobContainerClient box() {
    return new BlobContainerClientBuilder()
        .endpoint(endpoint())
        .containerName("box")
        .pipeline(SdkPipeline.of(new AccountReader(service(endpoint())).read(), identity -> ""))
        .serviceVersion(BlobServiceVersion.V2023_11_03)
        .buildClient();
  }
}
