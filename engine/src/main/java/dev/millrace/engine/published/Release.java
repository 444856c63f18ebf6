package dev.millrace.engine.published;

import static java.util.Objects.requireNonNull;

import dev.millrace.definition.Problem;
import dev.millrace.definition.load.LoadedFactory;
import dev.millrace.definition.validation.Report;
import dev.millrace.definition.validation.Validator;
import dev.millrace.spi.Json;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * What came of asking to publish a whole factory.
 *
 * @param version the one that is current afterwards
 * @param differences from the version that was current before
 * @param errors those that the earlier version did not have. Its own stop nothing, or one broken
 *     pipeline would hold up the mending of every other.
 */
public record Release(
    long version, boolean isPublished, List<Difference> differences, List<Problem> errors) {

  /** What to do with definitions. */
  public enum Mode {
    /**
     * Publishes them unless they bring errors. A first version breaks nothing that ran, so it may
     * have some.
     */
    CHECKED,
    FORCED,
    /** Only compares and validates. */
    DRY_RUN
  }

  public static Release of(
      Published published, LoadedFactory candidate, Mode mode, String author, String note) {
    Snapshot next = Snapshot.of(candidate);
    AtomicReference<Release> judged = new AtomicReference<>();
    Version current =
        published.publish(
            author,
            note,
            live -> {
              List<Difference> differences = live.snapshot().differencesTo(next);
              List<Problem> errors =
                  differences.isEmpty()
                      ? List.of()
                      : newErrors(
                          published.validator(live.loaded()),
                          published.validator(candidate).validate().problems());
              boolean goesAhead =
                  !differences.isEmpty()
                      && (mode == Mode.FORCED
                          || (mode == Mode.CHECKED && (errors.isEmpty() || live.number() == 0)));
              judged.set(new Release(live.number(), goesAhead, differences, errors));
              return goesAhead ? next : live.snapshot();
            });
    Release release = requireNonNull(judged.get());
    return new Release(current.number(), release.isPublished, release.differences, release.errors);
  }

  /**
   * The errors among later problems that the earlier definitions did not have, wherever in its file
   * each now stands.
   */
  public static List<Problem> newErrors(Validator earlier, List<Problem> later) {
    List<Problem> errors =
        later.stream().filter(problem -> problem.severity() == Problem.Severity.ERROR).toList();
    Set<List<String>> known =
        earlier.problemsIn(errors.stream().map(Problem::file).collect(Collectors.toSet())).stream()
            .map(Release::identity)
            .collect(Collectors.toSet());
    return errors.stream().filter(error -> !known.contains(identity(error))).toList();
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("version", version).put("isPublished", isPublished);
    json.putArray("changes").addAll(differences.stream().map(Difference::toJson).toList());
    return json.set("errors", new Report(List.of(), errors).toJson().path("problems"));
  }

  /** Leaves out the names that a message suggests, which change with the rest of the factory. */
  private static List<String> identity(Problem problem) {
    return List.of(
        problem.file(),
        problem.code(),
        problem.message().replaceFirst("(?s) (Did you mean|Choose from) '.*", ""));
  }
}
