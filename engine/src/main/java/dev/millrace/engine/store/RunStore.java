package dev.millrace.engine.store;

import dev.millrace.engine.run.Changes;
import dev.millrace.engine.run.PipelineRun;
import dev.millrace.engine.run.RunEnd;
import dev.millrace.engine.run.RunSpec;
import dev.millrace.engine.run.RunStatus;
import dev.millrace.spi.Digests;
import dev.millrace.spi.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * A home's runs, activity runs and tasks. Any number of processes may have it open. Thread-safe.
 */
public final class RunStore implements AutoCloseable {
  /** One run's changes cannot be applied, although the store works. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String runId;

    Refused(String runId, Throwable cause) {
      super(cause);
      this.runId = runId;
    }

    public String runId() {
      return runId;
    }
  }

  private final Home home;
  private final Sql sql;
  private final Owner owner;
  private final Runs runs;
  private final ActivityRuns activityRuns;
  private final Tasks tasks;
  private final WorkerQueue queue;
  private final Readers readers;
  private final Agents agents;
  private final Versions versions;
  private final Tokens tokens;
  private final TriggerStates triggerStates;
  private final TriggerRuns triggerRuns;
  private final TriggerHistory triggerHistory;
  private final RunQueries queries;

  /** Opens the store, creating the home if there is none. */
  public RunStore(Home home, InstantSource clock) {
    this.home = home;
    OpenStore opened = OpenStore.of(home);
    sql = opened.sql();
    owner = opened.owner();
    Seal seal = opened.seal();
    runs = new Runs(sql, seal, owner, home.folder());
    activityRuns = new ActivityRuns(sql, seal);
    tasks = new Tasks(sql, seal, owner, clock);
    queue = new WorkerQueue(sql, seal, owner, tasks, clock);
    readers = new Readers(sql::newReader);
    agents = Agents.in(sql, readers, seal, tasks, clock);
    onChange(agents.tasks()::wakeNodes, "tasks");
    onChange(agents.questions()::wakeWaiters, "runtime_questions");
    versions = new Versions(sql, readers, seal);
    tokens = new Tokens(sql, readers);
    triggerStates = new TriggerStates(sql);
    triggerRuns = new TriggerRuns(sql, seal);
    triggerHistory = new TriggerHistory(sql, readers, triggerRuns);
    queries = new RunQueries(readers, runs, activityRuns, queue, agents.tasks(), clock);
  }

  /**
   * Copies SQLite's library for this platform out of its jar, which each start would otherwise do.
   */
  public static void unpackNativeLibrary(Path folder) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(resource)) {
      if (library != null) {
        Files.copy(library, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  /**
   * Loads the libraries that opening a store needs, so that another processor can do that while the
   * command is still being read. It touches no file of the user's.
   */
  public static void preload() {
    try {
      new SQLiteConfig().createConnection("jdbc:sqlite::memory:").close();
      Seal.newCipher();
      var _ = Digests.random();
    } catch (SQLException | GeneralSecurityException failure) {
      // Opening the store will meet the same failure, and report it.
    }
  }

  /** What {@link PipelineRun#owner} is for the runs that this process drives. */
  public String ownerId() {
    return owner.id();
  }

  public Runs runs() {
    return runs;
  }

  public ActivityRuns activityRuns() {
    return activityRuns;
  }

  public RunQueries queries() {
    return queries;
  }

  public Versions versions() {
    return versions;
  }

  public Tokens tokens() {
    return tokens;
  }

  public TriggerStates triggerStates() {
    return triggerStates;
  }

  public TriggerRuns triggerRuns() {
    return triggerRuns;
  }

  public TriggerHistory triggerHistory() {
    return triggerHistory;
  }

  public Failures failures() {
    return new Failures(sql, readers, owner);
  }

  public AuditLines auditLines() {
    return new AuditLines(home, isShared() ? sql : null);
  }

  /** Whether it is in PostgreSQL, where a process may lose its runs while it lives. */
  public boolean isShared() {
    return sql.isShared();
  }

  /**
   * Makes this process one of the servers of a scope of triggers, which do each other's tasks and
   * take over each other's runs. Servers do that only on a shared store.
   *
   * @param isLocal stand-ins are in the home, so a server on them does its own tasks
   */
  public void joinPool(String scope, boolean isLocal) {
    if (isShared()) {
      runs.joinPool(scope);
      owner.offerTo(isLocal ? "" : scope);
    }
  }

  /** Tells the pool's other servers to leave no tasks for this one. */
  public void leavePool() {
    owner.offerTo("");
  }

  /**
   * Calls back within milliseconds when another process has changed one of these tables of a shared
   * store. It is only a hint: news may be missed, so listeners also look for themselves.
   */
  public void onChange(Runnable listener, String... tables) {
    Stream.of(tables).forEach(table -> owner.onChange(table, listener));
  }

  /** Waits until it is known of each unfinished run's process whether it is still there. */
  public void awaitRollCall() throws InterruptedException {
    owner.awaitRollCall();
  }

  /** From now on nothing waits for a store that is away, so that the process can end. */
  public void stopWaiting() {
    owner.stopWaiting();
  }

  public Pruning pruning() {
    return new Pruning(sql, readers);
  }

  /** Commits a write that changes nothing, and fails as any other write would. */
  public void requireWritable() {
    sql.requireWritable();
  }

  /**
   * How much work of each kind waits or is under way, in this process and this scope of triggers.
   */
  public Map<String, Long> depths(String triggerScope) {
    String query =
        """
        WITH own AS (SELECT id, status FROM runs WHERE ended IS NULL AND owner = ?1),
          open AS (SELECT is_leased FROM tasks WHERE result IS NULL AND run_id IN (SELECT id FROM own))
        SELECT 'runs_queued', count(*) FROM own WHERE status = 'QUEUED'
        UNION ALL SELECT 'runs_in_progress', count(*) FROM own WHERE status <> 'QUEUED'
        UNION ALL SELECT 'activities_queued', count(*) FROM open WHERE NOT is_leased
        UNION ALL SELECT 'activities_in_progress', count(*) FROM open WHERE is_leased
        UNION ALL SELECT 'firings_waiting', count(*) FROM trigger_runs
          WHERE trigger_id IN (SELECT id FROM triggers WHERE scope_id = ?2) AND status = 'WAITING'
        """;
    return readers
        .read(reader ->
            reader.list(
                query,
                row -> Map.entry(row.getString(1), row.getLong(2)),
                owner.id(),
                triggerScope))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Whatever the work writes to the store is committed together, or not at all. */
  public <T> T inOneCommit(Supplier<T> work) {
    return sql.transaction(work);
  }

  public Agents agents() {
    return agents;
  }

  public Tasks tasks() {
    return tasks;
  }

  public WorkerQueue queue() {
    return queue;
  }

  /**
   * Records a new run as this process's own.
   *
   * @param firing if not empty, and a run with this key has succeeded or is unfinished, nothing is
   *     recorded
   * @return that other run, if there is one
   */
  public Optional<PipelineRun> create(RunSpec spec, String firing, Instant now) {
    return sql.sharedTransaction(() -> {
      Optional<PipelineRun> standing =
          runs.ofFiring(firing)
              .filter(run -> run.status() == RunStatus.SUCCEEDED || !run.status().isTerminal());
      if (standing.isEmpty()) {
        runs.insert(spec, firing, now);
      }
      return standing;
    });
  }

  /**
   * Makes an interrupted run this process's own. False if another process has it, or it has ended.
   */
  public boolean takeOver(PipelineRun run, boolean mustQueue) {
    return sql.transaction(() -> {
      boolean isTaken = runs.takeOver(run, mustQueue);
      if (isTaken) {
        tasks.release(run.id());
      }
      return isTaken;
    });
  }

  /**
   * Applies the changes of any number of runs, by run id, in one commit.
   *
   * @throws Refused with nothing applied
   */
  public void apply(Map<String, Changes> decided, Instant now) {
    sql.sharedTransaction(() -> {
      decided.forEach((runId, changes) -> applyOrRefuse(runId, changes, now));
      return true;
    });
    if (decided.values().stream()
        .anyMatch(changes -> !changes.newTasks.isEmpty() || !changes.stoppedTasks.isEmpty())) {
      queue.wakeWorker();
      decided.values().forEach(changes -> agents.tasks().added(changes.newTasks));
    }
  }

  private void applyOrRefuse(String runId, Changes changes, Instant now) {
    try {
      apply(runId, changes, now);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      if (isOutage(failure)) {
        throw failure;
      }
      throw new Refused(runId, failure);
    }
  }

  private void apply(String runId, Changes changes, Instant now) {
    long number = runs.touch(runId, now);
    changes.activityRuns.values().forEach(run -> activityRuns.save(number, run));
    changes.newTasks.forEach(tasks::add);
    changes.checkpoints.forEach(tasks::inherit);
    changes.stoppedTasks.forEach(tasks::stop);
    changes.closedTasks.forEach(tasks::remove);
    changes.newChildren.forEach(child -> runs.insert(child, "", now));
    changes.cancelledChildren.forEach(child -> runs.askToCancel(child, false, now));
    if (changes.end != null) {
      runs.finish(runId, changes.end, now);
    }
  }

  /**
   * Ends a run that its machine cannot take further. Its workers find their tasks gone, and stop.
   */
  public void abandon(String runId, RunEnd end, Instant now) {
    sql.transaction(() -> {
      activityRuns.cancelOpen(runs.touch(runId, now), now);
      tasks.removeAll(runId);
      runs.finish(runId, end, now);
    });
  }

  /** Whether the store itself failed, as when its disk is full, rather than what it was given. */
  public static boolean isOutage(Throwable failure) {
    return failure instanceof MillraceException known && known.code().equals(Sql.OUTAGE);
  }

  /** Whatever this process has not finished is interrupted from now on. */
  @Override
  public void close() {
    stopWaiting();
    try (owner;
        readers) {
      sql.close();
    } catch (IOException failure) {
      throw home.unusable(failure);
    }
  }
}
