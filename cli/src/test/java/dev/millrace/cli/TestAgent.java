package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** {@code millrace agent} in this JVM. It is online once it has been made. */
final class TestAgent implements AutoCloseable {
  final StringWriter notes = new StringWriter();
  private final AgentCommand command;
  private final CompletableFuture<String> end = new CompletableFuture<>();

  TestAgent(Object server, String name, Map<String, String> variables, Object... options) {
    PrintWriter out = new PrintWriter(notes);
    command =
        new AgentCommand(new Terminal(InputStream.nullInputStream(), out, out, false, variables));
    command.syntax.finish().parseArgs(Call.words("--server", server, "--name", name, options));
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            end.complete("exit " + command.call());
          } catch (InterruptedException | RuntimeException failure) {
            end.complete(failure.getMessage());
          }
        });
    awaitNote("is online");
  }

  void awaitNote(String text) {
    TestServer.await(notes::toString, said -> said.contains(text) || end.isDone());
    assertThat(notes.toString()).as(end.getNow("")).contains(text);
  }

  /** Its exit status, or the message that it ended with. */
  String awaitEnd() {
    return end.orTimeout(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  @Override
  public void close() {
    command.stop();
    awaitEnd();
  }
}
