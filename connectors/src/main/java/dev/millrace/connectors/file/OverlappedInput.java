package dev.millrace.connectors.file;

import dev.millrace.spi.BulkInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Has another thread fetch, decompress or decode the next stretch of a stream while the reader
 * works on this one. It starts only after the first stretch, so a look at a header or a small file
 * costs no more.
 */
public final class OverlappedInput extends BulkInput {
  private static final int STRETCH = 1 << 20;

  private final InputStream stream;
  private long readDirectly;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private @Nullable CompletableFuture<ByteBuffer> next;

  public OverlappedInput(InputStream stream) {
    this.stream = stream;
  }

  @Override
  protected int readSome(byte[] target, int offset, int length) throws IOException {
    if (readDirectly < STRETCH) {
      int count = stream.read(target, offset, length);
      readDirectly += Math.max(0, count);
      if (readDirectly >= STRETCH) {
        current = ByteBuffer.allocate(STRETCH).limit(0);
        next = fill(new byte[STRETCH]);
      }
      return count;
    }
    if (!current.hasRemaining() && next != null) {
      byte[] spent = current.array();
      current = Background.await(next);
      next = current.limit() < STRETCH ? null : fill(spent);
    }
    int count = Math.min(length, current.remaining());
    current.get(target, offset, count);
    return count == 0 ? -1 : count;
  }

  private CompletableFuture<ByteBuffer> fill(byte[] room) {
    return Background.start(() -> ByteBuffer.wrap(room, 0, stream.readNBytes(room, 0, STRETCH)));
  }

  /** What is wrong with a stretch that nobody has asked for is no failure. */
  @Override
  public void close() throws IOException {
    if (next != null) {
      next.exceptionally(unwanted -> current).join();
    }
    stream.close();
  }
}
