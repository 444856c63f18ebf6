package dev.millrace.bench;

import dev.millrace.testkit.Checkout;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The jobs that move no data. Most are measured against a run of one activity. */
final class EngineJobs {
  private static final String ONE_ACTIVITY = "One activity";

  private EngineJobs() {}

  static List<Job> all() {
    return List.of(
        new Job("engine-start", "A run of one activity", EngineJobs::start),
        new Job("engine-activities", "2,000 durable activities in a loop", EngineJobs::activities),
        new Job("engine-loop", "A loop of 100,000 items in a heap of 256 MiB", EngineJobs::loop),
        new Job("engine-validate", "Validating the largest real factory", EngineJobs::validate));
  }

  /** Holds a command to four times a run of one activity. */
  static List<Result> besideOneActivity(Workspace workspace, Command command) throws IOException {
    return new Race(command, ONE_ACTIVITY, workspace.pipeline("OneActivity"), Target.times(4))
        .run(workspace.rounds());
  }

  private static List<Result> start(Workspace workspace) throws IOException {
    workspace.define("JDK", System.getProperty("java.home"));
    workspace
        .command(
            "echo 'class Empty { public static void main(String[] none) {} }' >Empty.java;"
                + " \"$JDK/bin/javac\" Empty.java")
        .run();
    return new Race(
            workspace.pipeline("OneActivity"),
            "An empty Java program",
            workspace.command("\"$JDK/bin/java\" -cp . Empty"),
            Target.times(15))
        .run(workspace.rounds());
  }

  private static List<Result> activities(Workspace workspace) throws IOException {
    return besideOneActivity(workspace, workspace.pipeline("Loop -p count=2000"));
  }

  private static List<Result> loop(Workspace workspace) throws IOException {
    Map<String, String> heap = Map.of("MILLRACE_JAVA_OPTS", "-Xmx256m");
    return new Race(
            workspace.pipeline("Loop -p count=100000").with(heap),
            "10,000 items",
            workspace.pipeline("Loop -p count=10000").with(heap),
            Target.times(10))
        .run(workspace.rounds());
  }

  private static List<Result> validate(Workspace workspace) throws IOException {
    // Status 1 is a validation that ran to its end and found problems.
    Command validate =
        workspace
            .command("\"$ROOT/millrace\" validate \"$FACTORY\" || test $? = 1")
            .with("FACTORY", largestFactory(workspace));
    return besideOneActivity(workspace, validate);
  }

  /** The path of the largest real factory. */
  static String largestFactory(Workspace workspace) throws IOException {
    return workspace
        .command("du -sk \"$CORPUS\"/*/ | sort -n | tail -n 1 | cut -f 2")
        .with("CORPUS", Checkout.shared("corpus").toString())
        .run();
  }
}
