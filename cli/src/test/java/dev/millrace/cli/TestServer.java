package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * {@code millrace serve} in this JVM, on a workspace's factory and home and a free port, with a
 * client for it.
 */
final class TestServer implements AutoCloseable {
  static final String TOKEN = "a-token-that-only-tests-use-0123456789";
  static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Where ADF's routes start for a workspace's factory. */
  static final String FACTORY =
      "/subscriptions/s/resourceGroups/g/providers/Microsoft.DataFactory/factories/factory";

  record Answer(int status, HttpHeaders headers, String text) {
    JsonNode json() {
      return Json.parse(text);
    }

    /** The body of an answer that must have the status 200. */
    JsonNode ok() {
      assertThat(status).as(text).isEqualTo(200);
      return json();
    }

    /** The message of an answer that must be this error, in ADF's shape. */
    String refused(int expectedStatus, String code) {
      assertThat(status + " " + Json.text(json(), "error", "code"))
          .as(text)
          .isEqualTo(expectedStatus + " " + code);
      return Json.text(json(), "error", "message");
    }

    String etag() {
      return headers.firstValue("ETag").orElseThrow();
    }
  }

  final StringWriter notes = new StringWriter();
  final Serving serving;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The options are those of the command, such as {@code --local}. */
  TestServer(Workspace workspace, Object... options) {
    this(workspace.factory(), workspace.home(), InstantSource.system(), Map.of(), options);
  }

  TestServer(
      Path factory,
      Path home,
      InstantSource clock,
      Map<String, String> variables,
      Object... options) {
    try {
      if (!Files.exists(factory)) {
        Files.createDirectories(factory);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    Map<String, String> all = new HashMap<>(Map.of("MILLRACE_TOKEN", TOKEN));
    all.putAll(variables);
    PrintWriter out = new PrintWriter(notes);
    ServeCommand command =
        new ServeCommand(new Terminal(InputStream.nullInputStream(), out, out, false, all));
    command.syntax.finish().parseArgs(Call.words(factory, "--home", home, "--port", 0, options));
    serving = command.start(clock);
  }

  URI address() {
    return serving.server().address();
  }

  Answer get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  Answer post(String path, String body, String... headers) {
    return send("POST", path, body, headers);
  }

  Answer put(String path, String body, String... headers) {
    return send("PUT", path, body, headers);
  }

  Answer delete(String path, String... headers) {
    return send("DELETE", path, "", headers);
  }

  /**
   * Headers are names and values in turn. The token is sent unless they have their own
   * Authorization.
   */
  Answer send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address() + path))
            .timeout(PATIENCE)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Authorization", "Bearer " + TOKEN);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    try {
      HttpResponse<String> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.headers(), response.body());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException stopped) {
      throw new IllegalStateException(stopped);
    }
  }

  /** Asks until the answer is the one waited for, or fails with the last one. */
  static <T> T await(Supplier<T> question, Predicate<T> isAwaited) {
    long giveUp = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      T answer = question.get();
      if (isAwaited.test(answer)) {
        return answer;
      }
      assertThat(System.nanoTime() < giveUp).as("Still %s", answer).isTrue();
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
    serving.close();
  }
}
