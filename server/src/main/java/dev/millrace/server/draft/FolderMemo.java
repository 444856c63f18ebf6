package dev.millrace.server.draft;

import dev.millrace.definition.load.FactoryLoader;
import dev.millrace.definition.load.FileStamp;
import dev.millrace.engine.published.FactorySource;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something worked out from a factory's files, kept for as long as none of them changes. */
public final class FolderMemo<T> {
  private final FactorySource source;
  private final Supplier<T> work;
  private List<FileStamp> stamps = List.of();
  private @Nullable T kept;

  public FolderMemo(FactorySource source, Supplier<T> work) {
    this.source = source;
    this.work = work;
  }

  public synchronized T get() {
    List<FileStamp> now = settledStamps();
    if (kept == null || now.isEmpty() || !now.equals(stamps)) {
      kept = work.get();
      stamps = now;
    }
    return kept;
  }

  /** Empty if they cannot be trusted to show the next change. */
  private List<FileStamp> settledStamps() {
    List<Path> files = FactoryLoader.filesIn(source.path());
    List<FileStamp> found = files.stream().flatMap(file -> FileStamp.of(file).stream()).toList();
    return source.armParameters() == null && found.size() == files.size() ? found : List.of();
  }
}
