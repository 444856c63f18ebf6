package dev.millrace.engine.triggers;

import dev.millrace.definition.resolve.Secrets;
import dev.millrace.definition.resolve.WatchedStore;
import dev.millrace.definition.trigger.BlobEventsTrigger;
import dev.millrace.definition.trigger.Trigger;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.task.LinkedService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The files that a storage event trigger is about, at one moment.
 *
 * @param shape says which store was listed, and by which filter
 * @param beingWritten the paths of those that a program is known to have open for writing
 */
record Listing(String shape, Map<String, FileEntry> files, Set<String> beingWritten) {
  private static final int MOST_FILES = 1_000_000;

  /** What uploaders and editors call a file until it is whole. */
  private static final Pattern UNFINISHED =
      Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(tmp|part|partial|filepart|crdownload|_copying_)");

  /**
   * @param recorded the versions, by path, of files that are known to be whole
   * @throws MillraceException if the store is unknown or cannot be read, with no secret in it
   */
  static Listing of(
      Site site, EventPlan plan, BlobEventsTrigger trigger, Map<String, String> recorded) {
    Secrets secrets = new Secrets();
    try {
      LinkedService service =
          WatchedStore.of(
              trigger,
              Trigger.calls(plan.entity()).stream().map(Trigger.Call::pipeline).toList(),
              plan.edition().factory(),
              site.source().environment(),
              secrets);
      ObjectNode shape = Json.object().put("store", WatchedStore.identity(service));
      shape.put("beginsWith", trigger.beginsWith()).put("endsWith", trigger.endsWith());
      FileStore store = site.open(service);
      try {
        Map<String, FileEntry> files = walk(store, trigger);
        Set<String> changed =
            files.values().stream()
                .filter(file -> !version(file).equals(recorded.get(file.path())))
                .map(FileEntry::path)
                .collect(Collectors.toSet());
        return new Listing(
            Json.write(shape), files, changed.isEmpty() ? changed : store.beingWritten(changed));
      } finally {
        store.release();
      }
    } catch (RuntimeException failure) {
      throw MillraceException.user(
          "CannotWatch", secrets.mask(String.valueOf(failure.getMessage())));
    }
  }

  /** Empty for a file that is not there. */
  String version(String path) {
    FileEntry file = files.get(path);
    return file == null ? "" : version(file);
  }

  /** The paths that a listing of an earlier shape would have had too. */
  Predicate<String> sharedWith(String earlierShape) {
    JsonNode earlier = earlierShape.isEmpty() ? Json.object() : Json.parse(earlierShape);
    if (!Json.text(earlier, "store").equals(Json.text(Json.parse(shape), "store"))) {
      return _ -> false;
    }
    return path ->
        BlobEventsTrigger.matches(
            path, Json.text(earlier, "beginsWith"), Json.text(earlier, "endsWith"));
  }

  private static String version(FileEntry file) {
    return "v" + file.version();
  }

  private static Map<String, FileEntry> walk(FileStore store, BlobEventsTrigger trigger) {
    boolean takesUnfinished =
        UNFINISHED.matcher("x" + trigger.endsWith().replace('/', 'x')).matches();
    Map<String, FileEntry> files = new HashMap<>();
    Predicate<FileEntry> visitor =
        entry -> {
          if (entry.isFolder()) {
            // A link may lead in a circle.
            return trigger.mayMatchIn(entry.path())
                && !(entry.isLink() && isInside(entry, trigger));
          }
          if (trigger.matches(entry.path())
              && (takesUnfinished || !UNFINISHED.matcher(entry.name()).matches())) {
            files.put(entry.path(), entry);
          }
          if (files.size() > MOST_FILES) {
            throw MillraceException.user(
                "TooManyFiles",
                "More than %s files match. Narrow 'blobPathBeginsWith', or have Event Grid post events."
                    .formatted(MOST_FILES));
          }
          return false;
        };
    store.listing().walk(List.of(container(store, trigger)), visitor);
    return files;
  }

  /** Where to start: a credential that may read one container often may not list them all. */
  private static String container(FileStore store, BlobEventsTrigger trigger) {
    String name = trigger.beginsWith().substring(0, Math.max(0, trigger.beginsWith().indexOf('/')));
    boolean isPlain = name.matches("\\w[\\w.-]*");
    return isPlain && store.find(name).filter(FileEntry::isFolder).isPresent() ? name : "";
  }

  private static boolean isInside(FileEntry folder, BlobEventsTrigger trigger) {
    return folder.path().length() >= trigger.beginsWith().length();
  }
}
