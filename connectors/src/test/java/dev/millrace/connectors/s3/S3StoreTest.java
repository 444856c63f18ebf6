package dev.millrace.connectors.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.objects.ObjectPath;
import dev.millrace.connectors.objects.ObjectProvider;
import dev.millrace.connectors.objects.ObjectStoreContract;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.testkit.MinioServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("slow")
class S3StoreTest extends ObjectStoreContract {
  private final MinioServer server = MinioServer.shared();
  private final S3Provider provider = new S3Provider();

  @Override
  protected ObjectProvider provider() {
    return provider;
  }

  @Override
  protected String endpoint() {
    return server.endpoint();
  }

  @Override
  protected LinkedService service(String endpoint) {
    return service("AmazonS3Compatible", server.typeProperties().replace(endpoint(), endpoint));
  }

  @Override
  protected Map<String, String> metadataOf(String path) {
    return sdk(s3 -> s3.headObject(request -> request.bucket("box").key(ObjectPath.of(path).key())))
        .metadata();
  }

  @Override
  protected void assertNothingIsLeft() {
    assertThat(sdk(s3 -> s3.listMultipartUploads(request -> request.bucket("box"))).uploads())
        .isEmpty();
    assertThat(
            sdk(s3 -> s3.listObjectsV2(request -> request.bucket("box").prefix(".millrace")))
                .contents())
        .isEmpty();
  }

  @Test
  void aSmallFileCostsOneRequest() throws IOException {
    put("box/first", "");
    link.takeRequests();
    try (FileStore.Staging staging = store().stage("box", "attempt")) {
      for (int number = 0; number < 30; number++) {
        write(staging, "box/" + number, "small");
      }
      staging.prepare();
      staging.publish();
    }
    assertThat(link.takeRequests()).hasSize(30 + 4);
  }

  @Test
  void aFileIsGivenNoRuleForCaches() throws IOException {
    put("box/a", "a");
    assertThat(sdk(s3 -> s3.headObject(request -> request.bucket("box").key("a"))).cacheControl())
        .isNull();
  }

  @Test
  void aSearchCostsNoRequestForEachFolder() throws IOException {
    for (String path : List.of("2026/1/a.csv", "2026/2/b/c.txt", "2027/d.csv", "other/e.csv")) {
      put("box/" + path, "");
    }
    link.takeRequests();
    var listing = store().listBelow("box", "202", name -> name.endsWith(".csv"));
    assertThat(names(listing.contents().apply("box"))).containsExactly("2026", "2027");
    assertThat(names(listing.contents().apply("box/2026/1"))).containsExactly("a.csv");
    assertThat(listing.contents().apply("box/2026/2/b")).isEmpty();
    assertThat(link.takeRequests()).hasSize(1);
  }

  @Test
  void aKeyThatEndsInASlashIsAnEmptyFolder() throws IOException {
    put("box/a.txt", "a");
    sdk(s3 -> s3.putObject(request -> request.bucket("box").key("made/"), RequestBody.empty()));
    assertThat(store().find("box/made").orElseThrow().isFolder()).isTrue();
    assertThat(store().list("box/made")).isEmpty();
    assertThat(store().delete("box/made")).isTrue();
    assertThat(names(store().list("box"))).containsExactly("a.txt");
  }

  @Test
  void aWrongSecretIsNamedAndNotShown() {
    FileStore store =
        open(
            service("AmazonS3", server.typeProperties().replace(server.secret(), "wrong-Secret9")),
            "{}");
    assertThatThrownBy(() -> store.find("box/a.txt"))
        .hasMessageContainingAll("Lake", "box/a.txt", "SignatureDoesNotMatch", "'secretAccessKey'")
        .hasMessageNotContaining("wrong-Secret9");
  }

  @Test
  void aTemporaryKeyWorksOnlyWithItsToken() throws Exception {
    put("box/a.txt", "a");
    String granted = assumeRole();
    Function<String, String> field =
        name -> granted.replaceFirst("(?s).*<" + name + ">(.*?)<.*", "$1");
    String key =
        "{'serviceUrl': '%s', 'accessKeyId': '%s', 'secretAccessKey': '%s', 'sessionToken': '%%s'}"
            .formatted(endpoint(), field.apply("AccessKeyId"), field.apply("SecretAccessKey"));

    assertThat(
            open(service("AmazonS3", key.formatted(field.apply("SessionToken"))), "{}").list("box"))
        .hasSize(1);
    assertThatThrownBy(() -> open(service("AmazonS3", key.formatted("stale")), "{}").list("box"))
        .hasMessageContaining("'sessionToken'");
  }

  private String assumeRole() throws Exception {
    String form = "Action=AssumeRole&Version=2011-06-15";
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(request ->
                request
                    .identity(AwsCredentialsIdentity.create(MinioServer.KEY_ID, server.secret()))
                    .request(
                        SdkHttpRequest.builder()
                            .method(SdkHttpMethod.POST)
                            .uri(URI.create(endpoint() + "/"))
                            .build())
                    .payload(ContentStreamProvider.fromUtf8String(form))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sts")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, MinioServer.REGION))
            .request();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(signed.getUri())
            .timeout(Duration.ofMinutes(1))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form));
    signed.toBuilder()
        .removeHeader("Host")
        .removeHeader("Content-Length")
        .forEachHeader((name, values) -> request.header(name, values.getFirst()));
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }
  }

  private <T> T sdk(Function<S3Client, T> request) {
    try (S3Client client =
        S3Client.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .credentialsProvider(
                () -> AwsBasicCredentials.create(MinioServer.KEY_ID, server.secret()))
            .region(Region.of(MinioServer.REGION))
            .endpointOverride(URI.create(endpoint()))
            .defaultsMode(DefaultsMode.LEGACY)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(
                s3 -> s3.pathStyleAccessEnabled(true).chunkedEncodingEnabled(false))
            .overrideConfiguration(
                options -> options.defaultProfileFile(ProfileFile.aggregator().build()))
            .build()) {
      return request.apply(client);
    }
  }
}
