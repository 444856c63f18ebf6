package dev.millrace.runtime;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Progress;
import dev.millrace.spi.task.Task;
import dev.millrace.spi.task.TaskQueue;
import dev.millrace.spi.task.TaskQueue.Lease;
import dev.millrace.spi.task.TaskResult;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/** Takes tasks from a queue and does each on a thread of its own, a limited number at once. */
public final class Worker implements AutoCloseable {
  private static final Duration HEARTBEAT = Duration.ofMillis(200);
  private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(5);
  private static final Duration TIME_TO_REPORT = Duration.ofMinutes(10);

  /** Compared by identity, as two turns at one task may have equal leases. */
  private static final class Running {
    final Lease lease;
    final TaskContext context;

    Running(Lease lease, TaskContext context) {
      this.lease = lease;
      this.context = context;
    }
  }

  private final TaskQueue queue;
  private final BiFunction<Task, TaskContext, TaskResult> runner;
  private final int slots;
  private final Set<Running> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("task").daemon().factory());
  private final Thread dispatcher;
  private final CountDownLatch hasStoppedClaiming = new CountDownLatch(1);
  private volatile boolean closed;
  private volatile boolean isDraining;

  public Worker(TaskQueue queue, TaskRunner runner, int slots) {
    this(queue, runner::run, slots);
  }

  /**
   * @param runner as {@link TaskRunner#run}, and so never throws
   */
  public Worker(TaskQueue queue, BiFunction<Task, TaskContext, TaskResult> runner, int slots) {
    this.queue = queue;
    this.runner = runner;
    this.slots = slots;
    dispatcher = Thread.ofPlatform().name("worker").daemon().unstarted(this::dispatch);
  }

  public void start() {
    dispatcher.start();
  }

  /**
   * Takes no more tasks once this returns. One that {@link #close} then cuts short reports no
   * failure, so that the next process takes it up as after a crash.
   */
  public void drain() throws InterruptedException {
    isDraining = true;
    var unused = hasStoppedClaiming.await(TIME_TO_CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Waits for the running tasks to end, and says how many have not. */
  public int awaitIdle(Duration patience) throws InterruptedException {
    long giveUp = System.nanoTime() + patience.toNanos();
    while (!running.isEmpty() && System.nanoTime() - giveUp < 0) {
      Thread.sleep(HEARTBEAT.toMillis());
    }
    return running.size();
  }

  /** Cancels what is running, and waits a few seconds for it to clean up and report. */
  @Override
  public void close() {
    closed = true;
    dispatcher.interrupt();
    try {
      dispatcher.join(TIME_TO_CLEAN_UP.toMillis());
      if (!threads.isShutdown()) {
        if (isDraining) {
          running.forEach(task -> task.context.handOver());
        }
        running.forEach(this::cancel);
        threads.shutdown();
      }
      var unused = threads.awaitTermination(TIME_TO_CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException stopWaiting) {
      Thread.currentThread().interrupt();
    }
  }

  private void dispatch() {
    long renewed = System.nanoTime();
    boolean hasWarned = false;
    while (!closed) {
      try {
        boolean isBusy = claim();
        if (!isBusy || System.nanoTime() - renewed >= HEARTBEAT.toNanos()) {
          renewed = System.nanoTime();
          renew();
        }
        hasWarned = false;
      } catch (InterruptedException closing) {
        return;
      } catch (RuntimeException | OutOfMemoryError failure) {
        if (!hasWarned) {
          warn("The task queue could not be reached", failure);
        }
        hasWarned = true;
        LockSupport.parkNanos(HEARTBEAT.toNanos());
      }
    }
  }

  /** Waits at most one heartbeat, and says whether there was new work. */
  private boolean claim() throws InterruptedException {
    int free = slots - running.size();
    if (isDraining) {
      hasStoppedClaiming.countDown();
      free = 0;
    }
    if (free == 0) {
      LockSupport.parkNanos(HEARTBEAT.toNanos());
      return false;
    }
    List<Lease> leases = queue.claim(free, HEARTBEAT);
    leases.forEach(this::begin);
    return !leases.isEmpty();
  }

  private void begin(Lease lease) {
    TaskContext context =
        new TaskContext(
            lease.wasInterrupted(),
            lease.checkpoint(),
            state -> queue.checkpoint(lease, state),
            queue.callback(lease));
    Running task = new Running(lease, context);
    running.add(task);
    try {
      threads.execute(() -> finish(task, runner.apply(lease.task(), context)));
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      finish(task, TaskResult.Failed.of(Failures.explain(noThread), Json.object()));
    }
  }

  private void finish(Running task, TaskResult result) {
    try {
      if (!(isDraining && closed && result instanceof TaskResult.Failed)) {
        report(task.lease, result);
      }
    } catch (RuntimeException failure) {
      // The lease is no longer renewed, so the queue will hand the task out as interrupted.
      warn("The result of " + task.lease.task() + " could not be recorded", failure);
    } finally {
      running.remove(task);
      LockSupport.unpark(dispatcher);
    }
  }

  /** Waits out a queue that is down, since a Script whose result is lost has an unknown outcome. */
  private void report(Lease lease, TaskResult result) {
    long giveUp = System.nanoTime() + TIME_TO_REPORT.toNanos();
    while (true) {
      try {
        queue.complete(lease, result);
        return;
      } catch (MillraceException outage) {
        if (closed || System.nanoTime() - giveUp > 0) {
          throw outage;
        }
        LockSupport.parkNanos(HEARTBEAT.toNanos());
      }
    }
  }

  private void renew() {
    List<Running> held = List.copyOf(running);
    if (held.isEmpty()) {
      return;
    }
    Map<Lease, Progress> progress = new HashMap<>();
    held.forEach(task -> progress.put(task.lease, task.context.progress()));
    Set<String> toStop = queue.renew(progress);
    held.stream()
        .filter(task -> toStop.contains(task.lease.task().activityRunId()))
        .forEach(this::cancel);
  }

  /** On another thread, since cancelling a statement means a call to its server. */
  private void cancel(Running task) {
    Cancellation cancellation = task.context.cancellation();
    if (!cancellation.isCancelled()) {
      threads.execute(cancellation::cancel);
    }
  }

  private void warn(String what, Throwable failure) {
    if (!closed) {
      System.getLogger(Worker.class.getName())
          .log(Level.WARNING, what + ": " + Failures.explain(failure).getMessage());
    }
  }
}
