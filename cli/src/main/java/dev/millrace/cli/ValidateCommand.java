package dev.millrace.cli;

import dev.millrace.definition.Problem;
import dev.millrace.definition.Problem.Severity;
import dev.millrace.definition.validation.Report;
import dev.millrace.definition.validation.Validator;
import java.util.Comparator;
import java.util.List;

final class ValidateCommand extends Command {

  private final FactoryOptions factoryOptions = new FactoryOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  ValidateCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description(
            "Report every problem of a factory, and which pipelines can run. Connects to nothing.")
        .footer("Example:", "  millrace validate examples/export-all-tables --local");
  }

  @Override
  public Integer call() {
    OpenFactory factory = factoryOptions.open(options.home(terminal), terminal);
    Report report;
    try (Wiring wiring = new Wiring()) {
      report = new Validator(factory.loaded(), wiring.catalog(), factory.environment()).validate();
    }
    if (options.json()) {
      terminal.printJson(report.toJson());
    } else {
      printProblems(report);
      printVerdicts(report);
    }
    return report.isClean() ? Main.SUCCESS : Main.FAILURE;
  }

  /** The gravest come last, where they stay on the screen. */
  private void printProblems(Report report) {
    for (Problem problem :
        report.problems().stream()
            .sorted(Comparator.comparing(Problem::severity).reversed())
            .toList()) {
      terminal.print(
          "%s: %s [%s] %s"
              .formatted(
                  Report.place(problem),
                  Report.word(problem.severity()),
                  problem.code(),
                  problem.path())
              .strip());
      terminal.print("  " + problem.message() + "\n");
    }
  }

  private void printVerdicts(Report report) {
    if (!report.pipelines().isEmpty()) {
      TextTable table = new TextTable(List.of("Pipeline", "Can run", "Blocked by"));
      for (Report.Verdict verdict : report.pipelines()) {
        table.add(
            List.of(
                verdict.pipeline(),
                verdict.isRunnable() ? "yes" : "no",
                String.join(", ", verdict.blockers())));
      }
      table.print(terminal);
      terminal.print("");
    }
    terminal.print(
        "Pipelines that can run: %s of %s. Errors: %s. Unsupported: %s. Warnings: %s."
            .formatted(
                report.pipelines().stream().filter(Report.Verdict::isRunnable).count(),
                report.pipelines().size(),
                report.count(Severity.ERROR),
                report.count(Severity.UNSUPPORTED),
                report.count(Severity.WARNING)));
  }
}
