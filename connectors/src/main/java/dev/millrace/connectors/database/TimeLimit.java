package dev.millrace.connectors.database;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.TimeSpans;
import dev.millrace.spi.task.Cancellation;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Cancellation} that also fires when the database has kept us waiting too long, and can
 * tell which happened. As with ADF's timeouts, time spent on the rows that it sent does not count.
 */
public final class TimeLimit implements AutoCloseable {
  /** A wait for the database, which lasts until it is closed. */
  public interface Wait extends AutoCloseable {
    @Override
    void close();
  }

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().name("time-limit").factory());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Cancellation either = new Cancellation();
  private final Cancellation outer;
  private final Cancellation.Registration registration;
  private final Duration timeout;
  private final String setting;
  private final AtomicInteger waits = new AtomicInteger();
  private volatile long waitingSince;
  private volatile boolean hasExpired;
  private @Nullable Future<?> nextLook;

  /**
   * @param timeout zero for no limit
   * @param setting what the user should raise, for the message
   */
  TimeLimit(Cancellation outer, Duration timeout, String setting) {
    this.outer = outer;
    this.timeout = timeout;
    this.setting = setting;
    registration = outer.onCancel(either::cancel);
    if (timeout.isPositive()) {
      lookAfter(timeout);
    }
  }

  public Cancellation cancellation() {
    return either;
  }

  /** The real reason for a failure: a stopped statement says only that it was stopped. */
  public MillraceException explain(MillraceException failure) {
    outer.check();
    if (!hasExpired) {
      return failure;
    }
    return MillraceException.user(
        "SqlTimeout",
        "The statement was stopped after "
            + TimeSpans.format(timeout)
            + ". Raise "
            + setting
            + " if it needs longer.",
        failure);
  }

  public Wait startWaiting() {
    waitingSince = System.nanoTime();
    waits.incrementAndGet();
    return waits::decrementAndGet;
  }

  private synchronized void lookAfter(Duration delay) {
    nextLook = TIMER.schedule(this::look, NANOSECONDS.convert(delay), NANOSECONDS);
  }

  private synchronized void look() {
    if (nextLook == null) {
      return;
    }
    Duration left =
        waits.get() == 0 ? timeout : timeout.minusNanos(System.nanoTime() - waitingSince);
    if (left.isPositive()) {
      lookAfter(left);
    } else {
      hasExpired = true;
      // Stopping a statement is a call to its server, which must hold up no other limit.
      Thread.ofPlatform().daemon().name("timed-out").start(either::cancel);
    }
  }

  @Override
  public void close() {
    registration.close();
    synchronized (this) {
      if (nextLook != null) {
        nextLook.cancel(false);
        nextLook = null;
      }
    }
  }
}
