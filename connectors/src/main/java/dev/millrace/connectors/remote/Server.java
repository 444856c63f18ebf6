package dev.millrace.connectors.remote;

import dev.millrace.connectors.remote.Connection.Login;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.TransferWatch.Fault;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/**
 * A file server as one activity uses it: it lends connections, tries again, and explains.
 * Thread-safe.
 */
final class Server {
  private static final int MOST_TRIES = 5;

  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration TIDYING_TIMEOUT = Duration.ofSeconds(10);

  /** It may be run again after a broken connection, having taken effect or not. */
  interface Work<T> {
    T on(Connection connection) throws IOException;
  }

  /** As {@link Work}, with no result. */
  interface Action {
    void on(Connection connection) throws IOException;
  }

  /** What some work gave, with the connection that it still needs. */
  record Held<T>(Lease lease, T value) {}

  private final String place;
  private final Pool pool;
  private final Login login;
  private final int mostConnections;
  private final Semaphore slots;
  private final Duration timeout;
  private final Cancellation cancellation;

  Server(
      String place,
      Pool pool,
      Login login,
      int mostConnections,
      Duration timeout,
      Cancellation cancellation) {
    this.place = place;
    this.pool = pool;
    this.login = login;
    this.mostConnections = mostConnections;
    this.slots = new Semaphore(mostConnections);
    this.timeout = timeout;
    this.cancellation = cancellation;
  }

  /** For work that must be finished once it has begun. */
  Server uncancellable() {
    return uncancellable(timeout);
  }

  /** For clearing up, which goes on after cancelling but does not keep the activity long. */
  Server tidying() {
    return uncancellable(timeout.compareTo(TIDYING_TIMEOUT) < 0 ? timeout : TIDYING_TIMEOUT);
  }

  /** Nothing could end its wait for a permit, so it has permits of its own. */
  private Server uncancellable(Duration limit) {
    return new Server(place, pool, login, mostConnections, limit, new Cancellation());
  }

  void checkName(String path) {
    try {
      login.checkName(path);
    } catch (MillraceException failure) {
      throw failure.at(place);
    }
  }

  int parallelRequests() {
    return login.parallelRequests();
  }

  boolean ignoresCase() {
    return login.ignoresCase();
  }

  /**
   * @param verb for messages, as in "Cannot read"
   */
  <T> T call(String verb, String path, Work<T> work) {
    Held<T> held = hold(verb, path, work);
    held.lease().giveBack();
    return held.value();
  }

  void run(String verb, String path, Action action) {
    call(
        verb,
        path,
        connection -> {
          action.on(connection);
          return true;
        });
  }

  OutputStream write(Connection connection, String path) throws IOException {
    return new WatchedStream(connection.write(path), connection, timeout);
  }

  <T> Held<T> hold(String verb, String path, Work<T> work) {
    for (int tries = 1; ; tries++) {
      try {
        return tryOnce(work);
      } catch (IOException failure) {
        pauseAfter(tries, verb, path, failure);
      } catch (MillraceException failure) {
        throw failure.at(place);
      }
    }
  }

  /** Waits before another try, or else fails. */
  void pauseAfter(int tries, String verb, String path, IOException failure) {
    // A server that stays silent has had its time.
    int most = failure instanceof InterruptedIOException ? 2 : MOST_TRIES;
    if (failure instanceof FileSystemException || tries >= most) {
      throw explain(verb, path, failure);
    }
    pool.discard(login);
    cancellation.pause(FIRST_PAUSE.multipliedBy((long) Math.pow(3, tries - 1)));
  }

  private <T> Held<T> tryOnce(Work<T> work) throws IOException {
    Lease lease = pool.lend(new Pool.Borrower(login, slots, timeout, cancellation));
    try {
      lease.connection.setTimeout(timeout);
      return new Held<>(lease, work.on(lease.connection));
    } catch (FileSystemException refusal) {
      lease.giveBack();
      throw refusal;
    } catch (IOException | RuntimeException failure) {
      lease.drop();
      throw failure;
    }
  }

  MillraceException explain(String verb, String path, IOException failure) {
    cancellation.check();
    String start = "%s: cannot %s '%s' on %s: ".formatted(place, verb, path, login.server());
    return switch (failure) {
      case NoSuchFileException missing ->
          MillraceException.user(Fault.MISSING.code(), start + "it is not there.", missing);
      case AccessDeniedException denied ->
          MillraceException.user(
              Fault.FORBIDDEN.code(),
              start + "permission denied. Check the user's rights there.",
              denied);
      case FileSystemException refusal ->
          MillraceException.user(
              "RemoteOperationFailed",
              start
                  + "the server refuses ("
                  + refusal.getReason()
                  + "). Check the user's rights, the name and the free space.",
              refusal);
      case InterruptedIOException silent ->
          MillraceException.system(
              "RemoteConnectionFailed",
              start + "the server did not answer in time. Check it, and any firewall in between.",
              silent);
      default ->
          MillraceException.system(
              "RemoteConnectionFailed",
              start
                  + "the connection failed ("
                  + Objects.requireNonNullElse(failure.getMessage(), "it was closed")
                  + "). Check 'host' and 'port', and that the server is running and not full.",
              failure);
    };
  }
}
