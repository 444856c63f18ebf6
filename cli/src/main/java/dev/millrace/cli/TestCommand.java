package dev.millrace.cli;

import dev.millrace.cli.testing.Coverage;
import dev.millrace.cli.testing.JUnitReport;
import dev.millrace.cli.testing.TestCase;
import dev.millrace.cli.testing.TestFiles;
import dev.millrace.cli.testing.Verdict;
import dev.millrace.engine.store.Home;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

final class TestCommand extends Command {

  private final Supplier<Path> path =
      syntax.argument("FACTORY", Path.class, "The factory, with tests/*.json.");

  private final Supplier<String> only =
      syntax.text(
          "--only", "TEXT", "Run only the tests whose name, file or pipeline has this text.");

  private final Supplier<@Nullable Path> junit =
      syntax.option("--junit", "FILE", Path.class, "Also write JUnit XML.");

  private final Supplier<Long> timeout =
      syntax.option(
          "--timeout",
          "SECONDS",
          Long.class,
          300L,
          "The real time that a test's run may take. Default: 300.");

  private final CommonOptions options = new CommonOptions(syntax);

  TestCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Run the tests in a factory's tests folder, each on fresh stand-ins.")
        .footer("Example:", "  millrace test examples/incremental-load --junit results.xml");
  }

  @Override
  public Integer call() throws InterruptedException, IOException {
    if (timeout.get() < 1) {
      throw InvalidCall.because("--timeout must be at least 1 second.");
    }
    Home home = options.home(terminal);
    OpenFactory factory =
        OpenFactory.load(path.get().toAbsolutePath().normalize(), null, true, null, home, terminal);
    List<TestCase> tests = chosenTests(factory.loaded().folder());
    Path scratch = home.prepare().folder().resolve("tests");
    TestRunner runner =
        new TestRunner(
            factory,
            terminal,
            Files.createTempDirectory(Files.createDirectories(scratch), ""),
            Duration.ofSeconds(timeout.get()));
    List<Verdict> verdicts = new ArrayList<>();
    for (TestCase test : tests) {
      verdicts.add(runner.run(test));
      print(verdicts.getLast());
    }
    runner.tidy();
    if (junit.get() != null) {
      JUnitReport.write(verdicts, junit.get());
    }
    long passed = verdicts.stream().filter(each -> each.status() == Verdict.Status.PASSED).count();
    List<Coverage.Line> coverage = runner.coverage().of(factory.factory());
    if (options.json()) {
      ObjectNode json = Json.object().put("status", passed == tests.size() ? "Passed" : "Failed");
      json.putArray("tests").addAll(verdicts.stream().map(Verdict::toJson).toList());
      json.putArray("coverage").addAll(coverage.stream().map(Coverage.Line::toJson).toList());
      terminal.printJson(json);
    } else {
      print(coverage);
      terminal.print(passed + " of " + tests.size() + " tests passed.");
    }
    return passed == tests.size() ? Main.SUCCESS : Main.FAILURE;
  }

  private List<TestCase> chosenTests(Path folder) {
    List<TestCase> all =
        TestFiles.in(folder).stream().map(TestFiles::read).flatMap(List::stream).toList();
    List<TestCase> chosen = all.stream().filter(this::isChosen).toList();
    if (chosen.isEmpty()) {
      throw MillraceException.user(
          "NoTests",
          all.isEmpty()
              ? "There is no .json file in "
                  + folder.resolve("tests")
                  + ". docs/testing.md shows how to write one."
              : "No test's name, file or pipeline has '" + only.get() + "' in it.");
    }
    return chosen;
  }

  private boolean isChosen(TestCase test) {
    return Stream.of(test.name(), test.pipeline(), String.valueOf(test.file().getFileName()))
        .anyMatch(
            text -> text.toLowerCase(Locale.ROOT).contains(only.get().toLowerCase(Locale.ROOT)));
  }

  private void print(Verdict verdict) {
    Consumer<String> out = options.json() ? terminal::note : terminal::print;
    out.accept(
        "%-6s  %s: %s (%s)"
            .formatted(
                verdict.status(), verdict.file(), verdict.name(), Units.duration(verdict.took())));
    verdict.messages().forEach(message -> out.accept(message.indent(8).stripTrailing()));
    terminal.out().flush();
  }

  private void print(List<Coverage.Line> coverage) {
    TextTable table = new TextTable(List.of("Pipeline", "Activities", "Branches", "Not covered"));
    for (Coverage.Line line : coverage) {
      table.add(
          List.of(
              line.pipeline(),
              line.activities().toString(),
              line.branches().all() == 0 ? "" : line.branches().toString(),
              line.activities().covered() == 0 && !line.missed().isEmpty()
                  ? "All"
                  : Messages.list(line.missed())));
    }
    terminal.print("");
    table.print(terminal);
    terminal.print("");
  }
}
