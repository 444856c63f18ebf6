package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code millrace serve} on the workspace's factory, perhaps with an agent, each a process of its
 * own, and a client for it. What it measures is the use of the agent if there is one.
 */
final class Served implements Gateway {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  static final String FACTORY =
      "/subscriptions/s/resourceGroups/g/providers/Microsoft.DataFactory/factories/factory";
  private static final Pattern ADDRESS = Pattern.compile("\"url\"\\s*:\\s*\"([^\"]+)\"");
  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private final Workspace workspace;
  private final String token = UUID.randomUUID().toString();
  private final Deque<Process> processes = new ArrayDeque<>();
  private final String address;

  /** With a new home. */
  Served(Workspace workspace) throws IOException {
    this(workspace, newHome(workspace), "");
  }

  Served(Workspace workspace, Path home) throws IOException {
    this(workspace, home, "");
  }

  private Served(Workspace workspace, Path home, String options) throws IOException {
    this.workspace = workspace;
    // The client's default is to keep five connections, and to open one for each call beyond them.
    System.setProperty("http.maxConnections", "64");
    Path log = workspace.folder().resolveSibling("server.log");
    String serve = "serve ../factory --port 0 --json --keep-days 0" + options;
    start(serve, Map.of("MILLRACE_TOKEN", token, "MILLRACE_HOME", home.toString()), log);
    try {
      address =
          await(() -> firstMatch(ADDRESS, log), found -> found.isPresent() || !isAlive())
              .orElseThrow();
    } catch (RuntimeException failure) {
      close();
      throw new IOException("The server did not start:\n" + Files.readString(log), failure);
    }
  }

  /** With a new home, and stand-ins in place of the stores that the factory names. */
  static Served local(Workspace workspace) throws IOException {
    return new Served(workspace, newHome(workspace), " --local");
  }

  /** With the environment that lets it run notebooks. */
  static Served withSpark(Workspace workspace) throws IOException {
    Path home = workspace.folder().resolveSibling("spark-home");
    Files.writeString(home.resolveSibling("local-spark.json"), "{\"spark\": {}}");
    return new Served(workspace, home, " --env ../local-spark.json");
  }

  /** Adds a node to the runtime {@code Nodes}, and waits until it is online. */
  void startAgent() throws IOException {
    String runtime = "/integrationRuntimes/Nodes";
    String key = Json.text(post(runtime + "/listAuthKeys", "{}"), "authKey1");
    Path log = workspace.folder().resolveSibling("agent.log");
    start("agent --server " + address, Map.of("MILLRACE_AGENT_KEY", key), log);
    await(
        () -> Json.text(post(runtime + "/getStatus", "{}"), "properties", "state"),
        "Online"::equals);
  }

  /** The time is that which the server records, since a client learns of the end late. */
  @Override
  public Usage run(String pipeline) {
    Duration cpu = cpu();
    JsonNode run = awaitSuccess(createRun(pipeline, "{}"));
    return usage(run.path("durationInMs").asDouble() / 1000, cpu);
  }

  @Override
  public Usage runAndShow(String pipeline) throws IOException {
    Duration cpu = cpu();
    String runId = createRun(pipeline, "{}");
    double running = awaitSuccess(runId).path("durationInMs").asDouble() / 1000;
    Usage showing = ask(FACTORY + "/pipelineruns/" + runId + "/queryActivityruns", Json.object());
    return usage(running + showing.seconds(), cpu);
  }

  @Override
  public Usage previewDataset(String name, int rows) throws IOException {
    return ask("/api/draft/preview", Json.object().put("name", name).put("rows", rows));
  }

  @Override
  public Usage previewFlow(String name, String step, int rows) throws IOException {
    ObjectNode body = Json.object().put("name", name).put("step", step).put("rows", rows);
    return ask("/api/draft/dataFlows/preview", body);
  }

  String createRun(String pipeline, String parameters) {
    return Json.text(post("/pipelines/" + pipeline + "/createRun", parameters), "runId");
  }

  /** Waits for a run, which must succeed. */
  JsonNode awaitSuccess(String runId) {
    JsonNode run =
        await(
            () -> Json.MAPPER.readTree(call("GET", FACTORY + "/pipelineruns/" + runId, "")),
            found -> !found.path("runEnd").isNull());
    if (!Json.text(run, "status").equals("Succeeded")) {
      throw new IllegalStateException("A run did not succeed: " + run);
    }
    return run;
  }

  static <T> T await(Supplier<T> question, Predicate<T> isAwaited) {
    long giveUp = System.nanoTime() + PATIENCE.toNanos();
    long pause = 1;
    for (T answer = question.get(); System.nanoTime() < giveUp; answer = question.get()) {
      if (isAwaited.test(answer)) {
        return answer;
      }
      // Ever more patiently, since asking takes processor time from the server.
      LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
      pause = Math.min(2 * pause, 64);
    }
    throw new IllegalStateException("The server did not finish in " + PATIENCE);
  }

  /** To a route of ADF's API. */
  JsonNode post(String route, String body) {
    return Json.MAPPER.readTree(call("POST", FACTORY + route, body));
  }

  @Override
  public void close() {
    for (Process process : processes) {
      process.destroy();
      process
          .onExit()
          .completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .join()
          .destroyForcibly();
    }
  }

  private static Path newHome(Workspace workspace) throws IOException {
    return Files.createTempDirectory(workspace.folder().getParent(), "home");
  }

  private void start(String arguments, Map<String, String> variables, Path log) throws IOException {
    String script = "exec \"$ROOT/millrace\" " + arguments + " --file-root \"$PWD\"";
    processes.push(workspace.command(script).with(variables).start(log));
  }

  private boolean isAlive() {
    return processes.element().isAlive();
  }

  private Usage ask(String route, ObjectNode body) throws IOException {
    return answer("POST", route, Json.write(body));
  }

  /** Leaves the answer in {@code out/answer}. */
  Usage answer(String method, String route, String body) throws IOException {
    Duration cpu = cpu();
    long sent = System.nanoTime();
    byte[] answer = call(method, route, body);
    Usage usage = usage((System.nanoTime() - sent) / 1e9, cpu);
    Files.write(workspace.folder().resolve("out/answer"), answer);
    return usage;
  }

  private Duration cpu() {
    return processes.element().info().totalCpuDuration().orElseThrow();
  }

  private Usage usage(double seconds, Duration cpuBefore) {
    Path status = Path.of("/proc/" + processes.element().pid() + "/status");
    return new Usage(
        seconds,
        cpu().minus(cpuBefore).toMillis() / 1000.0,
        Double.parseDouble(firstMatch(PEAK_MEMORY, status).orElseThrow()) / 1024);
  }

  private static Optional<String> firstMatch(Pattern pattern, Path file) {
    try {
      return pattern.matcher(Files.readString(file)).results().findFirst().map(hit -> hit.group(1));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The JDK's older client, which takes less of the processors that it shares with the server. */
  private byte[] call(String method, String route, String body) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(address + route).toURL().openConnection();
      connection.setReadTimeout((int) PATIENCE.toMillis());
      connection.setRequestMethod(method);
      connection.setRequestProperty("Authorization", "Bearer " + token);
      if (!body.isEmpty()) {
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        connection.getOutputStream().write(body.getBytes(UTF_8));
      }
      if (connection.getResponseCode() >= HttpURLConnection.HTTP_BAD_REQUEST) {
        throw new IOException(new String(connection.getErrorStream().readAllBytes(), UTF_8));
      }
      try (InputStream answer = connection.getInputStream()) {
        return answer.readAllBytes();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
