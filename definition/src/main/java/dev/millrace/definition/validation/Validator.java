package dev.millrace.definition.validation;

import static java.util.stream.Collectors.joining;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Entity.Kind;
import dev.millrace.definition.Factory;
import dev.millrace.definition.Problem;
import dev.millrace.definition.load.Layout;
import dev.millrace.definition.load.LoadedFactory;
import dev.millrace.definition.resolve.Environment;
import dev.millrace.definition.resolve.Secrets;
import dev.millrace.definition.resolve.StoredSecrets;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.setting.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what is wrong with a factory without running it or connecting to anything. It judges as
 * things would run in the given environment. An instance is for one thread.
 */
public final class Validator {
  private static final int MOST_IN_A_REFUSAL = 20;

  private final LoadedFactory loaded;
  private final Inspection inspection;

  /**
   * @param catalog what this build can run, the control activities included
   */
  public Validator(LoadedFactory loaded, Catalog catalog, Environment environment) {
    this.loaded = loaded;
    this.inspection = new Inspection(loaded.factory(), catalog, environment);
  }

  /** Every problem of the factory, and which pipelines can run. */
  public Report validate() {
    Factory factory = loaded.factory();
    inspection.flows().startAll();
    // The pipelines are checked meanwhile, before anything waits for a flow.
    factory.all(Kind.PIPELINE).forEach(inspection::of);
    List<Report.Verdict> verdicts = new ArrayList<>();
    for (Entity pipeline : factory.all(Kind.PIPELINE)) {
      Stream<Problem> problems = reach(pipeline).stream().flatMap(this::blockers);
      verdicts.add(
          new Report.Verdict(
              pipeline.name(), problems.map(Problem::code).distinct().sorted().toList()));
    }
    for (Factory.Unreadable broken : factory.unreadable()) {
      if (broken.kind() == Kind.PIPELINE && factory.find(Kind.PIPELINE, broken.name()).isEmpty()) {
        verdicts.add(new Report.Verdict(broken.name(), List.of(broken.problem().code())));
      }
    }
    List<Problem> problems = new ArrayList<>(loaded.problems());
    for (String reference :
        inspection
            .environment()
            .secrets()
            .missingIn(StoredSecrets.FACTORY, factory.globalParameters())) {
      problems.add(
          new Problem(
              Problem.Severity.WARNING,
              "secret-needed",
              Layout.factoryFile(loaded).orElse(""),
              0,
              "properties.globalParameters",
              StoredSecrets.whatToSupply(reference)));
    }
    for (Kind kind : Kind.values()) {
      for (Entity entity : factory.all(kind)) {
        problems(entity).forEach(problem -> problems.add(withLine(entity, problem)));
      }
    }
    verdicts.sort(Comparator.comparing(Report.Verdict::pipeline, String.CASE_INSENSITIVE_ORDER));
    problems.sort(Comparator.comparing(Problem::file).thenComparingInt(Problem::line));
    return new Report(verdicts, problems);
  }

  /**
   * Looks only at the pipeline and at what it reaches.
   *
   * @throws MillraceException that lists what stops it
   */
  public void requireRunnable(Entity pipeline) {
    List<String> lines =
        reach(pipeline).stream()
            .flatMap(entity -> blockers(entity).map(problem -> withLine(entity, problem)))
            .map(problem -> Report.place(problem) + ": " + problem.message())
            .toList();
    if (!lines.isEmpty()) {
      int more = lines.size() - MOST_IN_A_REFUSAL;
      throw MillraceException.user(
          "InvalidPipeline",
          lines.stream()
                  .limit(MOST_IN_A_REFUSAL)
                  .collect(joining("\n  ", pipeline + " cannot run:\n  ", ""))
              + (more > 0 ? "\n  'millrace validate' lists " + more + " more." : ""));
    }
  }

  /** Those of {@link #validate} that are in these files, without their lines. */
  public List<Problem> problemsIn(Set<String> files) {
    return Stream.concat(
            loaded.problems().stream().filter(problem -> files.contains(problem.file())),
            Stream.of(Kind.values())
                .flatMap(kind -> loaded.factory().all(kind).stream())
                .filter(entity -> files.contains(entity.file()))
                .flatMap(this::problems))
        .toList();
  }

  /** The pipeline and every definition that a run of it may use. */
  private List<Entity> reach(Entity pipeline) {
    List<Findings> reached = new ArrayList<>(List.of(inspection.of(pipeline)));
    Set<Findings> seen = new HashSet<>(reached);
    for (int i = 0; i < reached.size(); i++) {
      reached.get(i).uses().stream().map(inspection::of).filter(seen::add).forEach(reached::add);
    }
    return reached.stream().map(Findings::entity).toList();
  }

  private Stream<Problem> problems(Entity entity) {
    return inspection.complete(entity).problems().stream().map(problem -> masked(entity, problem));
  }

  /** A message may quote any part of its definition. */
  private static Problem masked(Entity entity, Problem problem) {
    if (problem.code().equals("secret-needed")) {
      return problem;
    }
    Secrets secrets = new Secrets();
    secrets.addWrittenIn(entity.properties());
    return problem.saying(problem.severity(), secrets.mask(problem.message()));
  }

  private Stream<Problem> blockers(Entity entity) {
    return problems(entity).filter(problem -> problem.severity().blocks());
  }

  /** Lines are looked up last, since that reads the file again. */
  private Problem withLine(Entity entity, Problem problem) {
    return problem.onLine(loaded.line(entity, problem.path()));
  }
}
