package dev.millrace.definition.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What tells, without reading a file, that it has not changed. */
public record FileStamp(Path file, Map<String, Object> facts) {
  /** A file system may keep times this coarsely, so a younger file could change unseen. */
  private static final Duration COARSEST_TIME = Duration.ofSeconds(2);

  /** A program that copies a file can keep all of these but {@code ctime}. */
  private static final String FACTS =
      (FileSystems.getDefault().supportedFileAttributeViews().contains("unix") ? "unix:ctime," : "")
          + "lastModifiedTime,size,fileKey";

  /** Empty if it cannot be trusted to show the next change. Take it before reading the file. */
  public static Optional<FileStamp> of(Path file) {
    Instant settled = Instant.now().minus(COARSEST_TIME);
    try {
      Map<String, Object> facts = Files.readAttributes(file, FACTS);
      FileTime modified = (FileTime) requireNonNull(facts.get("lastModifiedTime"));
      return modified.toInstant().isBefore(settled)
          ? Optional.of(new FileStamp(file, facts))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
