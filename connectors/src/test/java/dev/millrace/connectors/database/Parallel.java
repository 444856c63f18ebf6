package dev.millrace.connectors.database;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs the steps of a test at once. */
public final class Parallel {
  private Parallel() {}

  public static void run(int count, IntConsumer work) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<?> each :
          IntStream.range(0, count).mapToObj(i -> threads.submit(() -> work.accept(i))).toList()) {
        each.get();
      }
    } finally {
      // Closing would wait, for ever, for the very work whose being stuck is the failure.
      threads.shutdownNow();
    }
  }
}
