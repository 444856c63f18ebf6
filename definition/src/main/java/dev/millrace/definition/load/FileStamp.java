package dev.millrace.definition.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What tells, without reading a file, that it has not changed. */
public record FileStamp(Path file, long size, Instant modified, @Nullable Object identity) {
  /** A file system may keep times this coarsely, so a younger file could change unseen. */
  private static final Duration COARSEST_TIME = Duration.ofSeconds(2);

  /** Empty if it cannot be trusted to show the next change. Take it before reading the file. */
  public static Optional<FileStamp> of(Path file) {
    Instant settled = Instant.now().minus(COARSEST_TIME);
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      Instant modified = facts.lastModifiedTime().toInstant();
      return modified.isBefore(settled)
          ? Optional.of(new FileStamp(file, facts.size(), modified, facts.fileKey()))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
