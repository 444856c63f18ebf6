package dev.millrace.connectors.standin;

import static dev.millrace.connectors.standin.storage.StorageFormat.quote;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.millrace.connectors.database.Statements;
import dev.millrace.connectors.database.Table;
import dev.millrace.connectors.standin.storage.ForeignKeys;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.SplitWriter;
import dev.millrace.spi.connector.Target;
import dev.millrace.spi.connector.Turn;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.Vector;
import dev.millrace.spi.task.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Loads a table inside the caller's transaction. Each writer holds copies of its batches until its
 * turn, and an {@code INSERT} takes what has gathered while the other writers read on.
 */
final class StandInLoad implements Target {
  /** What a writer holds before it waits for its turn, and what is gathered for an INSERT. */
  private static final int HELD_BYTES = 8 << 20;

  private final Connection connection;
  private final StandInTable table;
  private final List<Table.Field> fields;
  private final List<LoadedColumn> columns = new ArrayList<>();
  private final List<Column> carriers;
  private final Cancellation cancellation;

  /** The latest first, so that long values make only a few of them grow. */
  private final Deque<Batch> spares = new ConcurrentLinkedDeque<>();

  // The rest is guarded by the turn.
  private final List<Batch> gathered = new ArrayList<>();
  private long gatheredBytes;
  private long rowsInserted;
  private long rowsStored;

  StandInLoad(
      Connection connection,
      StandInTable table,
      List<Table.Field> fields,
      Cancellation cancellation) {
    this.connection = connection;
    this.table = table;
    this.fields = fields;
    this.cancellation = cancellation;
    for (Table.Field field : fields) {
      columns.add(new LoadedColumn(field.column(), table.stored(field), "c" + columns.size()));
    }
    carriers = columns.stream().flatMap(column -> column.carriers().stream()).toList();
  }

  @Override
  public String description() {
    return table.description();
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(LoadedColumn::column).toList();
  }

  @Override
  public SplitWriter writer() {
    return new Writer();
  }

  @Override
  public void finish() {
    insertGathered();
    try {
      ForeignKeys.read(connection).enforce(table.name(), ForeignKeys.Effect.INSERT);
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  @Override
  public OptionalLong rowsStored() {
    return OptionalLong.of(rowsStored);
  }

  private final class Writer implements SplitWriter {
    private final List<Batch> held = new ArrayList<>();
    private long heldBytes;

    @Override
    public void write(Batch batch, Turn turn) {
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).check(batch.vectors[i], batch.size);
      }
      if (batch.size == 0) {
        return;
      }
      Batch copy = requireNonNullElseGet(spares.poll(), () -> Batch.of(carriers));
      Iterator<Vector> vectors = List.of(copy.vectors).iterator();
      for (int i = 0; i < columns.size(); i++) {
        heldBytes += columns.get(i).copy(batch.vectors[i], batch.size, vectors);
      }
      copy.size = batch.size;
      held.add(copy);
      if (heldBytes >= HELD_BYTES) {
        endSplit(turn);
      }
    }

    @Override
    public void endSplit(Turn turn) {
      turn.await();
      gathered.addAll(held);
      gatheredBytes += heldBytes;
      held.clear();
      heldBytes = 0;
      if (gatheredBytes >= HELD_BYTES) {
        insertGathered();
      }
    }
  }

  private void insertGathered() {
    if (gathered.isEmpty()) {
      return;
    }
    String names = fields.stream().map(field -> quote(field.name())).collect(joining(", "));
    String values = columns.stream().map(LoadedColumn::storedValue).collect(joining(", "));
    try (HeldRows rows = HeldRows.of(carriers, gathered)) {
      String insert =
          isStaging()
              ? "INSERT INTO %s (%s, %s) SELECT %s, %d + row_number() OVER () FROM %s"
                  .formatted(
                      table.sqlName(),
                      names,
                      quote(StandInTables.ORDER_COLUMN),
                      values,
                      rowsInserted,
                      rows.table())
              : "INSERT INTO %s (%s) SELECT %s FROM %s"
                  .formatted(table.sqlName(), names, values, rows.table());
      try {
        rowsStored += Statements.update(connection, insert, cancellation);
      } catch (SQLException failure) {
        String stored = "(SELECT %s FROM %s) held(%s)".formatted(values, rows.table(), names);
        throw new DuplicateKeys(connection, table, fields, stored)
            .explain(failure, rowsInserted)
            .orElseGet(() -> explain(failure));
      }
    }
    for (Batch batch : gathered) {
      rowsInserted += batch.size;
      batch.clear();
      spares.push(batch);
    }
    gathered.clear();
    gatheredBytes = 0;
  }

  private boolean isStaging() {
    return table.name().schema().equals(StandInTable.TEMPORARY);
  }

  private MillraceException explain(SQLException failure) {
    cancellation.check();
    return Failures.explain(failure).at("Table '" + table.name() + "'");
  }
}
