package dev.millrace.connectors.mysql;

import dev.millrace.connectors.database.Table;
import dev.millrace.spi.connector.SplitWriter;
import dev.millrace.spi.connector.Target;
import dev.millrace.spi.connector.Turn;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A load whose writers encode side by side. One chunk at a time is on its way to the server, on a
 * thread of its own, so that even a lone writer never keeps the server waiting.
 */
final class BulkTarget implements Target {
  /** What a writer gathers before it sends, once its turn has come. */
  private static final int SEND_BYTES = 4 << 20;

  /** What a writer gathers before it stops to wait for its turn. */
  private static final int HOLD_BYTES = 7 << 20;

  /** Less than this waits for more, since each chunk takes three round trips. */
  private static final int FEWEST_BYTES = 1 << 20;

  private static final long CANCEL_AGAIN_MILLISECONDS = 200;

  private final String description;
  private final List<Column> columns = new ArrayList<>();
  private final List<MySqlTable.Storage> storage;
  private final boolean numbersRows;
  private final ChunkSender sender;
  private final Cancellation.Registration registration;

  /** The rows of small splits. It belongs to the writer whose turn it is. */
  private Chunk gathered = new Chunk();

  /** Held while a chunk is being sent. It guards the fields below. */
  private final Semaphore idle = new Semaphore(1);

  private final Chunk numbered = new Chunk();
  private Chunk sent = new Chunk();
  private @Nullable Throwable failure;

  /**
   * @param restarted an identity column that is to count from 1
   */
  BulkTarget(
      Connection connection,
      MySqlTable table,
      String description,
      List<Table.Field> fields,
      Optional<Table.Field> restarted,
      Cancellation cancellation)
      throws SQLException {
    this.description = description;
    storage = fields.stream().map(table::storage).toList();
    numbersRows = restarted.isPresent();
    MySqlType.Options options = Session.of(connection).login().options();
    List<String> names = new ArrayList<>();
    List<Optional<String>> decodings = new ArrayList<>();
    if (restarted.isPresent()) {
      names.add(restarted.get().name());
      decodings.add(Optional.empty());
    }
    for (Table.Field field : fields) {
      MySqlType type = table.storage(field).type();
      Column declared = field.column();
      columns.add(
          new Column(
              field.name(),
              type.loadedType(options),
              declared.isNullable(),
              declared.physicalType()));
      names.add(field.name());
      decodings.add(LoadedColumn.decoding(declared, type));
    }
    sender = new ChunkSender(connection, table.name(), description, names, decodings, cancellation);
    // MySQL's LOAD DATA would invent a value, and not even warn. A trigger may yet supply one.
    if (table.fields().stream().anyMatch(field -> isRequired(field) && !fields.contains(field))) {
      sender.useInserts();
    }
    registration = cancellation.onCancel(this::breakOff);
  }

  private static boolean isRequired(Table.Field field) {
    return field.filling() == Table.Filling.NULL && !field.column().isNullable();
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean takesLargeValues() {
    return true;
  }

  @Override
  public SplitWriter writer() {
    List<LoadedColumn> encoders =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new LoadedColumn(columns.get(i), storage.get(i)))
            .toList();
    return new SplitWriter() {
      private Chunk held = new Chunk();

      @Override
      public void write(Batch batch, Turn turn) {
        if (batch.hasLargeValue()) {
          writeAlone(batch, turn);
          return;
        }
        held.append(batch, encoders);
        if (held.size(0, held.rows()) >= (turn.hasCome() ? SEND_BYTES : HOLD_BYTES)) {
          endSplit(turn);
        }
      }

      // Returns only when the row has been sent, since its values then go.
      private void writeAlone(Batch row, Turn turn) {
        endSplit(turn);
        sendGathered();
        held.append(row, encoders);
        held = exchange(held);
        awaitIdle();
        idle.release();
      }

      @Override
      public void endSplit(Turn turn) {
        turn.await();
        if (held.size(0, held.rows()) >= FEWEST_BYTES) {
          sendGathered();
          held = exchange(held);
          return;
        }
        gathered.appendAll(held);
        held.clear();
        if (gathered.size(0, gathered.rows()) >= FEWEST_BYTES) {
          sendGathered();
        }
      }
    };
  }

  private void sendGathered() {
    if (gathered.rows() > 0) {
      gathered = exchange(gathered);
    }
  }

  /** Starts sending a chunk, and returns an empty one. */
  private Chunk exchange(Chunk full) {
    awaitIdle();
    Chunk empty = sent;
    empty.clear();
    sent = full;
    Thread.ofPlatform().daemon().name("mysql-load").start(this::send);
    return empty;
  }

  private void send() {
    try {
      if (numbersRows) {
        numbered.clear();
        numbered.appendNumbered(sent, sender.rowsSent() + 1);
      }
      sender.send(numbersRows ? numbered : sent);
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    } finally {
      idle.release();
    }
  }

  /** Takes {@link #idle}, or else throws what the last chunk met. */
  private void awaitIdle() {
    idle.acquireUninterruptibly();
    if (failure != null) {
      idle.release();
      if (failure instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) failure;
    }
  }

  @Override
  public void finish() {
    sendGathered();
    awaitIdle();
    idle.release();
    registration.close();
  }

  @Override
  public OptionalLong rowsStored() {
    return OptionalLong.of(sender.rowsSent());
  }

  /** Returns only when nothing is being sent: a chunk sent after the rollback would commit. */
  private void breakOff() {
    while (!idle.tryAcquire()) {
      sender.cancel();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(CANCEL_AGAIN_MILLISECONDS));
    }
    idle.release();
  }
}
