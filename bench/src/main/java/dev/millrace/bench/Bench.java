package dev.millrace.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the jobs, and exits with 1 if one failed or missed its target. */
@CommandLine.Command(name = "./dev bench", description = "Times Millrace beside its peers.")
public final class Bench implements Callable<Integer> {
  @Parameters(
      paramLabel = "JOB",
      description = "A job's name, or the start of several, such as 'main'. Default: all.")
  private List<String> prefixes = new ArrayList<>();

  @Option(names = "--list", description = "Lists the jobs, and runs none.")
  private boolean wantsList;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows of the main jobs. The others' follow. Default: ${DEFAULT-VALUE}.")
  private long rows = 3_000_000;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Runs of each side. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--table",
      paramLabel = "FILE",
      description = "Where the table is saved after each job. Default: ${DEFAULT-VALUE}.")
  private Path table = Path.of(".build/performance.md");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean wantsHelp;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  /** The servers that some jobs leave running are idle during the later ones. */
  static List<Job> jobs(Sizes sizes) {
    Routes routes = new Routes(sizes);
    Queries queries = new Queries(sizes);
    return Stream.of(
            routes.main(),
            Tables.jobs(),
            EngineJobs.all(),
            routes.common(),
            routes.formats(),
            routes.shapes(),
            queries.flows(),
            routes.codecs(),
            routes.stores(),
            routes.databases(),
            new FarRoutes(sizes).jobs(),
            queries.lookups(),
            queries.previews(),
            List.of(
                Routes.export(sizes.usual())
                    .atMost(1.3)
                    .via(Via.AGENT)
                    .named("server-agent-export", "As `main-export`, through an agent"),
                ServerLatency.JOB,
                ServerThroughput.JOB,
                ServerHistory.JOB,
                ServerEditing.JOB),
            routes.besideSpark(),
            List.of(queries.flowBesideSpark()),
            routes.tenfold(),
            Cheques.jobs(sizes),
            SparkJobs.all(sizes))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Integer call() throws IOException {
    List<Job> jobs = jobs(new Sizes(rows)).stream().filter(this::isChosen).toList();
    for (String prefix : prefixes) {
      if (jobs.stream().noneMatch(job -> job.name().startsWith(prefix))) {
        System.err.println("No job starts with '" + prefix + "'. See --list.");
        return 2;
      }
    }
    if (wantsList) {
      jobs.forEach(job -> System.out.printf("%-26s %s%n", job.name(), job.description()));
      return 0;
    }
    Workspace workspace = new Workspace(rounds);
    Files.createDirectories(requireNonNull(table.toAbsolutePath().getParent()));
    System.out.printf(
        "Medians of %d rounds; %d processors%n%n",
        rounds, Runtime.getRuntime().availableProcessors());
    Report report = new Report();
    for (Job job : jobs) {
      long start = System.nanoTime();
      run(job, workspace, report);
      System.out.printf("  The job took %.0f s.%n", (System.nanoTime() - start) / 1e9);
      Files.writeString(table, report.table());
    }
    System.out.printf("%n%s", report.table());
    return report.isAllWell() ? 0 : 1;
  }

  private boolean isChosen(Job job) {
    return prefixes.isEmpty() || prefixes.stream().anyMatch(job.name()::startsWith);
  }

  private static void run(Job job, Workspace workspace, Report report) {
    try {
      workspace.restoreFactory();
      for (Result result : job.measurement().take(workspace)) {
        System.out.print(report.add(job, result));
      }
    } catch (TestAbortedException lack) {
      System.out.println(report.addSkipped(job) + "  " + lack.getMessage());
    } catch (IOException | RuntimeException failure) {
      System.out.println(report.addFailed(job) + failure.toString().indent(2).stripTrailing());
    }
  }
}
