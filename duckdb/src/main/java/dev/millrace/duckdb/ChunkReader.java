package dev.millrace.duckdb;

import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads chunks of a {@link DuckDbResult} into batches, and frees each when it is done with it. */
public final class ChunkReader implements SplitReader {
  private final Chunk.Decoder decoder;
  private final Supplier<@Nullable Chunk> chunks;
  private final Runnable onClose;
  private @Nullable Chunk chunk;
  private int taken;
  private long bytesRead;

  /**
   * @param chunks gives null at the end
   */
  public ChunkReader(Chunk.Decoder decoder, Supplier<@Nullable Chunk> chunks, Runnable onClose) {
    this.decoder = decoder;
    this.chunks = chunks;
    this.onClose = onClose;
  }

  @Override
  public boolean read(Batch batch) {
    batch.clear();
    while (chunk == null || taken == chunk.rows()) {
      freeChunk();
      chunk = chunks.get();
      if (chunk == null) {
        return false;
      }
      bytesRead += chunk.valueBytes();
    }
    long affordable = 1 + (long) Batch.BYTE_BUDGET * chunk.rows() / Math.max(1, chunk.valueBytes());
    int rows = (int) Math.min(affordable, Math.min(Batch.CAPACITY, chunk.rows() - taken));
    decoder.decode(chunk, taken, rows, batch);
    taken += rows;
    batch.size = rows;
    return true;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() {
    freeChunk();
    onClose.run();
  }

  private void freeChunk() {
    if (chunk != null) {
      chunk.free();
    }
    chunk = null;
    taken = 0;
  }
}
