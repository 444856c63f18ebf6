package dev.millrace.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A line of Bash, run in a folder. Paths and secrets reach it as variables, so it quotes nothing.
 */
record Command(String script, Path folder, Map<String, String> variables) implements Race.Run {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  Command with(String name, String value) {
    return with(Map.of(name, value));
  }

  Command with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(more);
    return new Command(script, folder, all);
  }

  Command withEachVariable(UnaryOperator<String> change) {
    Map<String, String> all = new HashMap<>(variables);
    all.replaceAll((name, value) -> change.apply(value));
    return new Command(script, folder, all);
  }

  /** Runs it under GNU time, which learns from the kernel what the processes used. */
  @Override
  public Usage measure() throws IOException {
    Path figures = folder.resolve("usage");
    long start = System.nanoTime();
    execute("time", "--format=%U %S %M", "--output=" + figures);
    double seconds = (System.nanoTime() - start) / 1e9;
    double[] used =
        Pattern.compile(" ")
            .splitAsStream(Files.readString(figures).strip())
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Usage(seconds, used[0] + used[1], used[2] / 1024);
  }

  /** Runs it, and returns what it printed. */
  String run() throws IOException {
    return Files.readString(execute()).strip();
  }

  /** Leaves it running, with what it prints going to a file. */
  Process start(Path output, String... prefix) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(prefix);
    builder.command().addAll(List.of("bash", "-o", "pipefail", "-ec", script));
    builder.environment().putAll(variables);
    builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(output.toFile());
    Process process = builder.start();
    process.getOutputStream().close();
    return process;
  }

  private Path execute(String... prefix) throws IOException {
    Path output = folder.resolve("output");
    Process process = start(output, prefix);
    process.onExit().completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    boolean isStuck = process.isAlive();
    if (isStuck) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    if (isStuck || process.exitValue() != 0) {
      throw new IOException(
          "%s %s:\n%s"
              .formatted(
                  script.lines().toList().getLast(),
                  isStuck ? "did not end" : "failed",
                  Files.readString(output)));
    }
    return output;
  }
}
