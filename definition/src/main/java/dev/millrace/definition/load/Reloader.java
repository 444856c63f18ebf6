package dev.millrace.definition.load;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Loads a factory again and again, and parses only the files that have changed. What it gives
 * shares the JSON of the others with what it gave before. Thread-safe.
 */
public final class Reloader {
  private volatile Map<FileStamp, JsonNode> parsed = Map.of();

  /** As {@link FactoryLoader#loadOrEmpty}. */
  public LoadedFactory load(Path factory, @Nullable Path armParameters) {
    Map<FileStamp, JsonNode> stillThere = new HashMap<>();
    LoadedFactory loaded =
        FactoryLoader.loadOrEmpty(factory, armParameters, file -> read(file, stillThere));
    parsed = stillThere;
    return loaded;
  }

  private JsonNode read(Path file, Map<FileStamp, JsonNode> stillThere) {
    Optional<FileStamp> stamp = FileStamp.of(file);
    JsonNode content = stamp.map(parsed::get).orElseGet(() -> JsonFiles.read(file));
    stamp.ifPresent(trusted -> stillThere.put(trusted, content));
    return content;
  }
}
