package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.spi.Json;
import dev.millrace.spi.http.Tls;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.testkit.SelfSigned;
import dev.millrace.testkit.WebServer;
import dev.millrace.testkit.WebServer.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class HttpFilesTest {
  private static final String CSV = "id,name\n1,a\n2,b\n";

  @AutoClose private final WebServer server = new WebServer();
  private WebFactory factory;

  @BeforeEach
  void define(@TempDir Path root) {
    factory = new WebFactory(new Workspace(root), server);
    factory.service("Web", "HttpServer", "`url`: `MOCK/files/`");
    factory.dataset(
        "In",
        "Web",
        "DelimitedText",
        "`firstRowAsHeader`: true, `location`: {`relativeUrl`: `/a b.csv?day=1`}");
    factory.file("Json", "");
    copy("");
  }

  private void copy(String storeSettings) {
    factory.copy(
        "In",
        "File",
        "`source`: {`type`: `DelimitedTextSource`, `storeSettings`: {"
            + storeSettings
            + "}}, `sink`: {`type`: `JsonSink`}");
  }

  @Test
  void postIsSentOnceWithItsHeadersAndBody() throws IOException {
    server.answer(200, CSV);
    copy(
        "`requestMethod`: `Post`, `requestBody`: `q=1`, `requestTimeout`: ``, `additionalHeaders`:"
            + " `X-One: a:b\\nContent-Type: text/plain\\n`");
    assertThat(factory.run().path("dataRead").asInt()).isEqualTo(CSV.length());
    assertThat(factory.written()).isEqualTo("{`id`:`1`,`name`:`a`}\n{`id`:`2`,`name`:`b`}\n");
    assertThat(server.requests())
        .singleElement()
        .extracting(
            Request::method,
            Request::target,
            Request::body,
            each -> each.header("X-One"),
            each -> each.header("Content-Type"))
        .containsExactly("POST", "/files/a%20b.csv?day=1", "q=1", "a:b", "text/plain");
  }

  @Test
  void bodyThatIsCutOffIsFetchedAnewByGetAndFailsAPost() throws IOException {
    WebServer.Answer cutOff =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("id,name\n9,z\n".getBytes(UTF_8));
          exchange.getResponseBody().flush();
          throw new IOException("cut off");
        };
    server.answer(cutOff).answer(cutOff).answer(200, CSV);
    copy("`requestMethod`: `POST`");
    assertThat(factory.failure()).contains("before the answer was complete");
    assertThat(factory.path()).doesNotExist();
    assertThat(server.requests()).hasSize(1);
    copy("");
    factory.run();
    assertThat(factory.written()).hasLineCount(2).doesNotContain("z");
  }

  @ParameterizedTest
  @CsvSource({"-1, 0", "5, 0", "-1, 1"})
  void largeBodyThatIsCutOffMustComeAgainAsItWas(int changedAt, int more) throws IOException {
    byte[] first = new byte[17 << 20];
    new Random(1).nextBytes(first);
    byte[] second = Arrays.copyOf(first, first.length + more);
    if (changedAt >= 0) {
      second[changedAt]++;
    }
    server.answer(exchange -> {
      exchange.sendResponseHeaders(200, first.length);
      exchange.getResponseBody().write(first, 0, first.length - 1);
      exchange.getResponseBody().flush();
      throw new IOException("cut off");
    });
    server.answer(exchange -> {
      exchange.sendResponseHeaders(200, second.length);
      exchange.getResponseBody().write(second);
    });
    factory.dataset("In", "Web", "Binary", "`location`: {`relativeUrl`: `a.bin`}");
    factory.file("Binary", "");
    factory.copy(
        "In", "File", "`source`: {`type`: `BinarySource`}, `sink`: {`type`: `BinarySink`}");
    if (Arrays.equals(first, second)) {
      factory.run();
      assertThat(Arrays.mismatch(Files.readAllBytes(factory.path()), first)).isEqualTo(-1);
    } else {
      assertThat(factory.failure()).contains("Web", "other contents");
      assertThat(factory.path()).doesNotExist();
    }
  }

  @Test
  void largeTextThatIsCutOffIsReadWholeAndOnce() throws IOException {
    byte[] text = ("id,name\n" + ("1," + "x".repeat(997) + "\n").repeat(18_000)).getBytes(UTF_8);
    server.answer(exchange -> {
      exchange.sendResponseHeaders(200, text.length);
      exchange.getResponseBody().write(text, 0, text.length / 2);
      exchange.getResponseBody().flush();
      throw new IOException("cut off");
    });
    server.answer(exchange -> {
      exchange.sendResponseHeaders(200, text.length);
      exchange.getResponseBody().write(text);
    });
    assertThat(factory.run().path("rowsCopied").asInt()).isEqualTo(18_000);
    assertThat(Set.copyOf(Files.readAllLines(factory.path()))).hasSize(1);
  }

  @Test
  void missingFileIsNamedWithTheServersStatus() {
    assertThat(factory.failure()).contains("a b.csv", "404").doesNotContain("day=1");
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void silentServerEndsAtTheRequestTimeout() {
    Cancellation woken = new Cancellation();
    server.answer(exchange -> woken.pause(Duration.ofMinutes(1)));
    copy("`requestTimeout`: `00:00:00.2`");
    assertThat(factory.failure()).contains("'requestTimeout'");
    woken.cancel();
  }

  @Test
  void credentialsDoNotFollowARedirectToAnotherHost() {
    factory.service(
        "Web",
        "HttpServer",
        "`url`: `MOCK`, `authenticationType`: `Basic`, `userName`: `etl`, `password`: `canary`,"
            + " `authHeaders`: {`x-key`: `canary-key`}");
    try (WebServer other = new WebServer().answer(200, CSV)) {
      server.answer(302, "", "Location: " + other.url() + "/signed");
      factory.run();
      assertThat(server.requests().getFirst().header("Authorization"))
          .isEqualTo("Basic ZXRsOmNhbmFyeQ==");
      assertThat(server.requests().getFirst().header("x-key")).isEqualTo("canary-key");
      assertThat(other.requests().getFirst().headers().keySet())
          .doesNotContain("Authorization", "X-key");
    }
  }

  @Test
  void relativeUrlCannotNameAnotherHost() {
    try (WebServer other = new WebServer()) {
      factory.dataset(
          "In", "Web", "DelimitedText", "`location`: {`relativeUrl`: `" + other.url() + "/a.csv`}");
      assertThat(factory.failure()).contains("another host");
      assertThat(other.requests()).isEmpty();
    }
  }

  @Test
  void digestChallengeIsAnswered() {
    factory.service(
        "Web",
        "HttpServer",
        "`url`: `MOCK`, `authenticationType`: `Digest`, `userName`: `etl`, `password`: `canary`");
    server
        .answer(401, "", "WWW-Authenticate: Digest realm=\"files\", nonce=\"n1\", qop=\"auth\"")
        .answer(200, CSV);
    factory.run();
    assertThat(server.requests().getLast().header("Authorization"))
        .startsWith("Digest username=\"etl\"")
        .contains("uri=\"/a%20b.csv?day=1\"");
  }

  @Test
  void clientCertificateIsShownOnlyOnceTheServersIsAccepted() throws IOException {
    String pfx = Base64.getEncoder().encodeToString(Files.readAllBytes(SelfSigned.keyStore()));
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(
        new HttpsConfigurator(
            Tls.context(pfx, SelfSigned.PASSWORD, true, new Settings(Json.object(), ""))) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    secure.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(CSV.getBytes(UTF_8));
          }
        });
    secure.start();
    try {
      String service =
          "`url`: `https://127.0.0.1:%d`, `authenticationType`: `ClientCertificate`, `embeddedCertData`: `%s`, `password`: `%s`"
              .formatted(secure.getAddress().getPort(), pfx, SelfSigned.PASSWORD);
      factory.service("Web", "HttpServer", service);
      assertThat(factory.failure()).contains("TLS");
      factory.service(
          "Web", "HttpServer", service + ", `enableServerCertificateValidation`: false");
      assertThat(factory.run().path("rowsCopied").asInt()).isEqualTo(2);
    } finally {
      secure.stop(0);
    }
  }

  @Test
  void windowsAuthenticationIsRefusedByName() {
    factory.service("Web", "HttpServer", "`url`: `MOCK`, `authenticationType`: `Windows`");
    assertThat(factory.command("validate").out()).contains("unsupported", "NTLM");
  }

  @Test
  void olderShapeIsCopiedAsItIsFromTheBareUrl() throws IOException {
    server.answer(200, CSV);
    factory.service("Web", "HttpServer", "`url`: `MOCK/report.csv?key=1`");
    factory.dataset("In", "Web", "HttpFile", "`requestMethod`: `Post`, `requestBody`: `all`");
    factory.dataset("File", "Disk", "FileShare", "`folderPath`: `out`");
    factory.copy(
        "In",
        "File",
        "`source`: {`type`: `HttpSource`, `httpRequestTimeout`: `00:01:40`}, `sink`: {`type`:"
            + " `FileSystemSink`}");
    factory.run();
    assertThat(factory.workspace().root().resolve("out/report.csv")).hasContent(CSV);
    assertThat(server.requests())
        .extracting(each -> each.target() + " " + each.body())
        .containsExactly("/report.csv?key=1 all");
  }

  @Test
  void compressedAndSeekingFormatsAreRead() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream stream = new GZIPOutputStream(compressed)) {
      stream.write(CSV.getBytes(UTF_8));
    }
    server.answer(200, compressed.toByteArray());
    factory.dataset(
        "In",
        "Web",
        "DelimitedText",
        "`firstRowAsHeader`: true, `compressionCodec`: `gzip`, `location`: {`relativeUrl`:"
            + " `a.gz`}");
    factory.file("Parquet", "");
    factory.copy(
        "In", "File", "`source`: {`type`: `DelimitedTextSource`}, `sink`: {`type`: `ParquetSink`}");
    factory.run();
    server.answer(200, Files.readAllBytes(factory.path()));
    factory.dataset("In", "Web", "Parquet", "`location`: {`relativeUrl`: `a.parquet`}");
    factory.lookup("In", "`source`: {`type`: `ParquetSource`}, `firstRowOnly`: false");
    assertThat(factory.run().at("/value/1/name").asString()).isEqualTo("b");
  }

  @Test
  void checkFailsOnlyForRefusedCredentials() {
    server.answer(404, "").answer(401, "");
    factory.command("check", "Web").succeeded();
    assertThat(factory.command("check", "Web").out()).contains("Failed", "401");
  }
}
