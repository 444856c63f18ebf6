package dev.millrace.dataflow.run;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Rows that go to a sink as they are computed, and what the run learns of them on the way. */
final class Outflow implements ComputedRows {
  private final FlowEngine.Streamed rows;
  private final LongAdder count = new LongAdder();

  /** The splits that have not been read to their end, and one more until all have been found. */
  private final AtomicInteger unfinished = new AtomicInteger(1);

  /** By the start of the split. Failing to find one comes after all that were found. */
  private final NavigableMap<Long, MillraceException> failures = new ConcurrentSkipListMap<>();

  private LongConsumer whenComputed = total -> {};

  Outflow(FlowEngine.Streamed rows) {
    this.rows = rows;
  }

  /** The listener hears how many rows there are, before the sink learns that there are no more. */
  void whenComputed(LongConsumer listener) {
    whenComputed = listener;
  }

  /** What stopped the computing, which the sink reports as a failure of its own. */
  Optional<MillraceException> failure() {
    return failures.values().stream().findFirst();
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public Iterator<Split> splits() {
    Iterator<Split> splits = rows.splits();
    return new Iterator<>() {
      private boolean hasEnded;

      @Override
      public boolean hasNext() {
        if (!hasEnded && !watch(Long.MAX_VALUE, splits::hasNext)) {
          hasEnded = true;
          finishOne();
        }
        return !hasEnded;
      }

      @Override
      public Split next() {
        unfinished.incrementAndGet();
        return watch(Long.MAX_VALUE, splits::next);
      }
    };
  }

  @Override
  public SplitReader open(Split split) {
    SplitReader reader = watch(split.start(), () -> rows.open(split));
    return new SplitReader() {
      private boolean hasEnded;

      @Override
      public boolean read(Batch batch) {
        if (!hasEnded && !watch(split.start(), () -> reader.read(batch))) {
          hasEnded = true;
          finishOne();
        }
        count.add(hasEnded ? 0 : batch.size);
        return !hasEnded;
      }

      @Override
      public long bytesRead() {
        return reader.bytesRead();
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  private void finishOne() {
    if (unfinished.decrementAndGet() == 0) {
      whenComputed.accept(count.sum());
    }
  }

  private <T> T watch(long place, Supplier<T> work) {
    try {
      return work.get();
    } catch (MillraceException failure) {
      failures.putIfAbsent(place, failure);
      throw failure;
    }
  }
}
