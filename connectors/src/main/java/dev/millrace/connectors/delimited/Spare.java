package dev.millrace.connectors.delimited;

import java.lang.ref.WeakReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes an array on from a split that a thread has read to its next. Such arrays would be most of
 * a copy's garbage. It is held weakly, so an idle thread keeps none.
 */
final class Spare<T> {
  @SuppressWarnings("ThreadLocalUsage") // Each instance is a constant.
  private final ThreadLocal<@Nullable WeakReference<T>> left = new ThreadLocal<>();

  /** The one that was left, with its old contents, if it fits; else a new one. */
  T take(Predicate<T> fits, Supplier<T> maker) {
    WeakReference<T> held = left.get();
    T array = held == null ? null : held.get();
    if (array == null || !fits.test(array)) {
      return maker.get();
    }
    left.remove();
    return array;
  }

  /** Nothing may use it any more. */
  void leave(T array) {
    left.set(new WeakReference<>(array));
  }
}
