package dev.millrace.connectors.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The threads on which files are fetched, sent, synced and compressed. Callers bound their use. */
public final class Background {
  public static final Executor THREADS =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("files").daemon().factory());

  /** It must end by itself, since nothing interrupts it. */
  public interface Work<T> {
    T run() throws IOException;
  }

  private Background() {}

  public static <T> CompletableFuture<T> start(Work<T> work) {
    return start(work, THREADS);
  }

  static <T> CompletableFuture<T> start(Work<T> work, Executor where) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.run();
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        },
        where);
  }

  /** Gives what the work gave, or throws what it threw. */
  public static <T> T await(CompletableFuture<T> work) throws IOException {
    try {
      return work.join();
    } catch (CompletionException wrapped) {
      switch (wrapped.getCause()) {
        case UncheckedIOException failure when failure.getCause() != null ->
            throw failure.getCause();
        case RuntimeException failure -> throw failure;
        case Error error -> throw error;
        case null, default -> throw wrapped;
      }
    }
  }
}
