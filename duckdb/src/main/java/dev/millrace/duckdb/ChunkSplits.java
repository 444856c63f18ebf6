package dev.millrace.duckdb;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query as DuckDB computes them. Finding a split takes its chunks from DuckDB, so
 * that many threads can read them.
 */
public final class ChunkSplits implements Iterator<Split>, AutoCloseable {
  private static final long SPLIT_BYTES = 8 << 20;

  private final Supplier<@Nullable Chunk> chunks;
  private final Map<Split, Queue<Chunk>> unread = new ConcurrentHashMap<>();

  /** The first chunk of the next split; null at the end. */
  private @Nullable Chunk ahead;

  private long rows;

  /**
   * Takes the first chunk, which after a sort or an aggregate is nearly all of the work.
   *
   * @param chunks gives null at the end
   */
  public ChunkSplits(Supplier<@Nullable Chunk> chunks) {
    this.chunks = chunks;
    ahead = chunks.get();
  }

  @Override
  public boolean hasNext() {
    return ahead != null;
  }

  @Override
  public Split next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    long start = rows;
    long bytes = 0;
    Queue<Chunk> taken = new ArrayDeque<>();
    while (hasNext() && bytes < SPLIT_BYTES) {
      try {
        Chunk chunk = requireNonNull(take());
        taken.add(chunk);
        rows += chunk.rows();
        bytes += chunk.memoryBytes();
      } catch (RuntimeException | Error failure) {
        taken.forEach(Chunk::free);
        throw failure;
      }
    }
    Split split = new Split(start, rows);
    unread.put(split, taken);
    return split;
  }

  /** {@link Split#WHOLE} is all the rows that no other split has. */
  public SplitReader open(Split split, Chunk.Decoder decoder) {
    if (split.equals(Split.WHOLE)) {
      return new ChunkReader(decoder, this::take, () -> {});
    }
    Queue<Chunk> own = requireNonNull(unread.remove(split));
    return new ChunkReader(decoder, own::poll, () -> own.forEach(Chunk::free));
  }

  private @Nullable Chunk take() {
    Chunk first = ahead;
    if (first != null) {
      ahead = chunks.get();
    }
    return first;
  }

  @Override
  public void close() {
    unread.values().forEach(own -> own.forEach(Chunk::free));
    unread.clear();
    if (ahead != null) {
      ahead.free();
      ahead = null;
    }
  }
}
