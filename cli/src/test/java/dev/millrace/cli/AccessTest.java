package dev.millrace.cli;

import static dev.millrace.cli.TestServer.FACTORY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.store.Home;
import dev.millrace.server.http.Endpoint;
import dev.millrace.server.http.Role;
import dev.millrace.server.http.Route;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tokens, roles, the names that a server answers to, HTTPS and the audit log. */
class AccessTest {
  private static final Map<String, String> NO_TOKEN = Map.of("MILLRACE_TOKEN", "");

  @TempDir Path root;
  private Workspace workspace;
  private Instant now = Instant.now();

  @BeforeEach
  void makeWorkspace() {
    workspace = new Workspace(root);
  }

  private TestServer serve(Map<String, String> variables, Object... options) {
    return new TestServer(workspace.factory(), workspace.home(), () -> now, variables, options);
  }

  private String bearer(String name, String role, Object... options) {
    Call call = workspace.call("token", "create", name, "--role", role, options);
    return "Bearer " + call.succeeded().out().strip();
  }

  private String everythingInTheHome() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(workspace.home())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return all.toString();
  }

  private List<String> audit() throws IOException {
    try (Stream<Path> months = Files.list(workspace.home().resolve("audit"))) {
      List<String> lines = new ArrayList<>();
      for (Path month : months.sorted().toList()) {
        Files.readAllLines(month).stream()
            .map(Json::parse)
            .map(line ->
                String.join(
                        " ",
                        Json.text(line, "caller"),
                        Json.text(line, "action"),
                        Json.text(line, "status"))
                    .strip())
            .forEach(lines::add);
      }
      return lines;
    }
  }

  @Test
  void theFirstTokenIsShownOnceAndStoredOnlyAsAHash() throws IOException {
    String token;
    try (TestServer server = serve(NO_TOKEN)) {
      token = server.notes.toString().replaceFirst("(?s).*/studio/#token=(\\S+).*", "$1");
      server.get("/api/me", "Authorization", "Bearer ").refused(401, "AuthenticationFailed");
    }
    try (TestServer server = serve(NO_TOKEN)) {
      assertThat(server.notes.toString()).doesNotContain("token=");
      assertThat(Json.text(server.get("/api/me", "Authorization", "Bearer " + token).ok(), "role"))
          .isEqualTo("author");
    }
    assertThat(everythingInTheHome()).doesNotContain(token);
  }

  @Test
  void everyRouteRefusesTheRolesBelowItsOwn() {
    try (TestServer server = serve(Map.of())) {
      Map<Role, String> below =
          Map.of(
              Role.READER,
              "Bearer wrong",
              Role.OPERATOR,
              bearer("r", "reader"),
              Role.AUTHOR,
              bearer("o", "operator"));
      for (Route route : server.serving.server().routes()) {
        if (route.role() != null) {
          String path =
              route.path().replace("{factory}", "factory").replaceAll("[{<]\\w+[}>]", "x");
          assertThat(
                  server
                      .send(route.method(), path, "", "Authorization", below.get(route.role()))
                      .status())
              .as(route.toString())
              .isEqualTo(route.role() == Role.READER ? 401 : 403);
        }
        if (List.of("PUT", "PATCH", "DELETE").contains(route.method())) {
          assertThat(route.role()).as(route.toString()).isIn(Role.OPERATOR, Role.AUTHOR);
        }
      }
    }
  }

  @Test
  void aTokenStopsWorkingWhenItIsRevokedOrRunsOut() {
    try (TestServer server = serve(Map.of())) {
      String brief = bearer("brief", "reader", "--days", 1);
      String revoked = bearer("deploy", "author");
      assertThat(workspace.call("token", "create", "deploy").err()).contains("already");
      assertThat(workspace.call("token", "list", "--json").json().findValuesAsString("name"))
          .containsExactly("brief", "deploy");
      server.get("/api/me", "Authorization", revoked).ok();
      server.get("/api/me", "Authorization", brief).ok();

      workspace.call("token", "revoke", "deploy").succeeded();
      now = now.plus(Duration.ofDays(2));

      server.get("/api/me", "Authorization", revoked).refused(401, "AuthenticationFailed");
      server.get("/api/me", "Authorization", brief).refused(401, "AuthenticationFailed");
    }
  }

  @Test
  void changesAndRefusalsAreAuditedAndStrangersCannotFloodTheLog() throws IOException {
    try (TestServer server = serve(Map.of())) {
      String reader = bearer("viewer", "reader");
      String pipeline = FACTORY + "/pipelines/P";
      server.put(pipeline + "?secret=canary", "{\"properties\": {\"activities\": []}}").ok();
      server.get(pipeline, "Authorization", reader).ok();
      server.delete(pipeline, "Authorization", reader).refused(403, "AuthorizationFailed");

      assertThat(audit())
          .containsExactly(
              System.getProperty("user.name") + " create token",
              "admin PUT " + pipeline + " 200",
              "viewer DELETE " + pipeline + " 403");
      for (int i = 0; i < 100; i++) {
        server.get("/api/me", "Authorization", "Bearer canary");
      }
      assertThat(audit()).hasSize(62);
    }
    assertThat(everythingInTheHome()).doesNotContain("canary");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, http://localhost:1, 200",
    "[::1]:1, '', 200",
    "ETL.example, https://etl.example, 200",
    "127.0.0.1:1, https://etl.example:443, 200",
    "other.example, '', 403",
    "localhost.other.example, '', 403",
    "localhost:1, http://localhost:2, 403",
    "localhost:1, http://etl.example, 403",
    "localhost:1, null, 403"
  })
  void onlyItsOwnHostAndOriginAreAnswered(String host, String origin, int status)
      throws IOException {
    try (TestServer server = serve(Map.of(), "--public-url", "https://etl.example");
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.address().getPort())) {
      socket.setSoTimeout((int) TestServer.PATIENCE.toMillis());
      String headers = "Host: " + host + (origin.isEmpty() ? "" : "\r\nOrigin: " + origin);
      socket
          .getOutputStream()
          .write(
              ("GET /healthz HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n")
                  .getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @Test
  void aGuessableTokenIsRefusedWhereOthersCanCall() {
    assertThatThrownBy(
            () -> serve(Map.of("MILLRACE_TOKEN", "short"), "--public-url", "https://etl.example"))
        .hasMessageContaining("at least 20 characters");
  }

  @Test
  void anyAddressButLoopbackUsesHttps() {
    Syntax syntax = new Syntax(null);
    ServerOptions options = new ServerOptions(syntax);
    syntax.finish().parseArgs("--host", "192.0.2.7");
    PrintWriter unseen = new PrintWriter(Writer.nullWriter());
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), unseen, unseen, false, Map.of());

    Endpoint endpoint = options.endpoint(new Home(workspace.home()), terminal);

    assertThat(endpoint.tls()).isNotNull();
    assertThat(endpoint.names()).contains("192.0.2.7");
  }

  @Test
  void theHomesCertificateStaysUntilItLacksAName() throws IOException {
    Path certificate = workspace.home().resolve("tls/certificate.pem");
    serve(Map.of(), "--tls").close();
    String first = Files.readString(certificate);
    try (TestServer server = serve(Map.of(), "--tls")) {
      assertThat(certificate).hasContent(first);
      assertThat(list(server).err()).contains("--server-certificate");
      list(server, "--server-certificate", certificate).succeeded();
    }
    serve(Map.of(), "--tls", "--public-url", "https://etl.example").close();
    assertThat(Files.readString(certificate)).isNotEqualTo(first);
  }

  @Test
  void theOperatorsCertificateIsUsedIfItsKeyFits() throws Exception {
    for (String name : List.of("own", "other")) {
      Process openssl =
          new ProcessBuilder(
                  "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=etl -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem"
                      .formatted(name)
                      .split(" "))
              .directory(root.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      assertThat(openssl.waitFor()).isZero();
    }
    Path certificate = root.resolve("own.pem");

    try (TestServer server =
        serve(Map.of(), "--tls-certificate", certificate, "--tls-key", root.resolve("own.key"))) {
      list(server, "--server-certificate", certificate).succeeded();
    }
    assertThatThrownBy(() ->
            serve(
                Map.of(), "--tls-certificate", certificate, "--tls-key", root.resolve("other.key")))
        .hasMessageContaining("other.key is not the key of");
    assertThatThrownBy(
            () -> serve(Map.of(), "--tls-certificate", certificate, "--tls-key", certificate))
        .hasMessageContaining("holds no private key");
  }

  private static Call list(TestServer server, Object... options) {
    return Call.with(
        "",
        Map.of("MILLRACE_TOKEN", TestServer.TOKEN),
        "runs",
        "list",
        "--server",
        server.address(),
        options);
  }
}
