package dev.millrace.connectors.database;

import static dev.millrace.connectors.database.Connections.Purpose.LOAD;
import static dev.millrace.connectors.database.Connections.Purpose.READ;
import static dev.millrace.connectors.database.Connections.Purpose.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.task.Cancellation;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class ConnectionPoolTest {
  /** A user whom the server allows so many connections, in any of its databases. */
  private record User(Semaphore room, String database) implements ConnectionPool.Opener {
    @Override
    public Connection open() throws SQLException {
      LockSupport.parkNanos(200_000);
      if (!room.tryAcquire()) {
        throw new SQLException("too many connections");
      }
      return (Connection)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Connection.class},
              (proxy, method, arguments) -> {
                if (method.getName().equals("close")) {
                  room.release();
                }
                return true;
              });
    }

    @Override
    public void reset(Connection connection, boolean wasUsedByUser) {}

    @Override
    public boolean isServerFull(SQLException failure) {
      return true;
    }
  }

  private final AtomicInteger copied = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();

  private void copy(Connections source, Runnable betweenLeases, Connections sink) {
    try (Connections.Lease unusedReader = source.lease(READ, new Cancellation())) {
      betweenLeases.run();
      sink.lease(LOAD, new Cancellation()).close();
      copied.incrementAndGet();
    } catch (SQLException full) {
      refused.incrementAndGet();
    }
  }

  @RepeatedTest(4)
  void anotherUsersIdleConnectionIsNotTakenForRoomToLoad() throws Exception {
    ConnectionPool pool = new ConnectionPool();
    pool.connections(new User(new Semaphore(9), "shop")).lease(SESSION, new Cancellation()).close();
    Connections limited = pool.connections(new User(new Semaphore(4), "shop"));

    Parallel.run(20, unused -> copy(limited, () -> LockSupport.parkNanos(9_000_000), limited));

    assertThat(copied).hasValue(20);
  }

  @RepeatedTest(4)
  void copiesBetweenDatabasesShareOneUsersLimit() throws Exception {
    ConnectionPool pool = new ConnectionPool();
    Semaphore room = new Semaphore(4);
    Connections sink = pool.connections(new User(room, "all"));

    Parallel.run(
        12,
        i ->
            copy(
                pool.connections(new User(room, "shop" + i % 4)),
                () -> LockSupport.parkNanos(9_000_000),
                sink));

    assertThat(copied).hasValue(12);
  }

  @Test
  void spareReadersLeaveRoomForTheirOwnSink() {
    Connections limited =
        new ConnectionPool(Duration.ZERO).connections(new User(new Semaphore(3), "shop"));

    copy(
        limited,
        () ->
            assertThat(
                    Stream.generate(() -> limited.spare(false)).limit(4).flatMap(Optional::stream))
                .hasSize(1),
        limited);

    assertThat(copied).hasValue(1);
  }

  @Test
  void copiesThatWaitForEachOtherEndWithTheServersRefusal() throws Exception {
    Connections east =
        new ConnectionPool(Duration.ZERO).connections(new User(new Semaphore(1), "east"));
    Connections west =
        new ConnectionPool(Duration.ZERO).connections(new User(new Semaphore(1), "west"));
    Phaser bothRead = new Phaser(2);

    Parallel.run(
        2, i -> copy(i == 0 ? east : west, bothRead::arriveAndAwaitAdvance, i == 0 ? west : east));

    assertThat(refused).hasPositiveValue();
  }
}
