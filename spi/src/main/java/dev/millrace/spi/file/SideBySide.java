package dev.millrace.spi.file;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Makes one request for each of many things, several at once, since a store that is far away spends
 * most of each on the way. They start in order, and after a failure no more start. A call ends only
 * when none is under way, and throws the failure that is first in order.
 *
 * @param most how many may be under way
 * @param fewestForAThread how many requests it takes to pay for another thread
 */
public record SideBySide(int most, int fewestForAThread) {
  public static final SideBySide ONE_AT_A_TIME = new SideBySide(1, 1);

  private static final ThreadFactory THREADS =
      Thread.ofPlatform().name("requests").daemon().factory();

  public SideBySide atMost(long limit) {
    return new SideBySide(Math.clamp(limit, 1, most), fewestForAThread);
  }

  public <T> void forEach(List<T> items, Consumer<? super T> request) {
    run(items.size(), index -> request.accept(items.get(index)));
  }

  /** The answers, in the order of the items. */
  public <T, R> List<R> map(List<T> items, Function<? super T, R> request) {
    AtomicReferenceArray<R> answers = new AtomicReferenceArray<>(items.size());
    run(items.size(), index -> answers.set(index, request.apply(items.get(index))));
    return IntStream.range(0, items.size()).mapToObj(answers::get).toList();
  }

  /** As {@link #forEach}, but a folder's turn comes only when all that is inside it is done. */
  public <T> void insideFirst(List<T> items, Function<T, String> path, Consumer<T> request) {
    List<T> left = items.stream().sorted(Comparator.comparing(path)).toList();
    while (!left.isEmpty()) {
      Set<String> filled = new HashSet<>();
      for (T item : left) {
        String above = path.apply(item);
        do {
          above = above.substring(0, Math.max(0, above.lastIndexOf('/')));
        } while (!above.isEmpty() && filled.add(above));
      }
      forEach(left.stream().filter(item -> !filled.contains(path.apply(item))).toList(), request);
      left = left.stream().filter(item -> filled.contains(path.apply(item))).toList();
    }
  }

  /** As {@link #forEach}, for deleting: a link whose target has gone may no longer be found. */
  public <T> void linksFirst(List<T> items, Predicate<T> isLink, Consumer<T> request) {
    items.stream().filter(isLink).forEach(request);
    forEach(items.stream().filter(isLink.negate()).toList(), request);
  }

  private void run(int count, IntConsumer request) {
    AtomicInteger next = new AtomicInteger();
    NavigableMap<Integer, Throwable> failures = new ConcurrentSkipListMap<>();
    Runnable work =
        () -> {
          for (int index; failures.isEmpty() && (index = next.getAndIncrement()) < count; ) {
            try {
              request.accept(index);
            } catch (RuntimeException | Error thrown) {
              failures.put(index, thrown);
            }
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    try {
      while (helpers.size() + 1 < Math.min(most, count / fewestForAThread)) {
        helpers.add(CompletableFuture.runAsync(work, task -> THREADS.newThread(task).start()));
      }
      work.run();
    } finally {
      helpers.forEach(CompletableFuture::join);
    }
    if (!failures.isEmpty()) {
      Throwable first = failures.firstEntry().getValue();
      if (first instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) first;
    }
  }
}
