package dev.millrace.connectors.smb;

import dev.millrace.connectors.file.Background;
import dev.millrace.spi.BulkInput;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Streams of an open file, which keep several requests on their way rather than wait for each. */
final class Blocks {
  private static final int SIZE = 1 << 19;

  /** They take 32 of the server's credits. With none left, the library soon fails a request. */
  private static final int MOST_ON_THEIR_WAY = 4;

  /** Until so much has been read, the file may be small or only its header wanted. */
  private static final int READ_ON_DEMAND = 1 << 18;

  private static final int LEAST_READ = 1 << 16;

  /** Several threads may call it at once. */
  interface OpenFile {
    /** Returns how many bytes it gave, which may be fewer, or -1 at the end. */
    int read(byte[] target, long position, int start, int length) throws IOException;

    void write(byte[] source, long position, int start, int length) throws IOException;

    void close() throws IOException;
  }

  private final Queue<CompletableFuture<ByteBuffer>> onTheirWay = new ArrayDeque<>();
  private final OpenFile file;

  /** Where the next request starts. */
  private long position;

  private Blocks(OpenFile file, long position) {
    this.file = file;
    this.position = position;
  }

  static InputStream read(OpenFile file, long offset) {
    return new BufferedInputStream(new Blocks(file, offset).new Input(), LEAST_READ);
  }

  static OutputStream write(OpenFile file) {
    return new Blocks(file, 0).new Output();
  }

  /** One that has failed stays, so that no later call goes past it. */
  private ByteBuffer awaitOldest() throws IOException {
    ByteBuffer block = Background.await(onTheirWay.element());
    var unused = onTheirWay.remove();
    return block;
  }

  /** Returns once nothing is on its way, or throws the first failure. */
  private void finish() throws IOException {
    while (!onTheirWay.isEmpty()) {
      awaitOldest();
    }
  }

  private final class Input extends BulkInput {
    private final long aheadFrom = position + READ_ON_DEMAND;
    private ByteBuffer block = ByteBuffer.allocate(0);

    @Override
    protected int readSome(byte[] target, int start, int length) throws IOException {
      if (position < aheadFrom) {
        int count = file.read(target, position, start, length);
        position += Math.max(0, count);
        return count;
      }
      // Only the last block is not full.
      if (!block.hasRemaining() && block.limit() == block.capacity()) {
        while (onTheirWay.size() < MOST_ON_THEIR_WAY) {
          fetch(block.capacity() > 0 ? block.array() : new byte[SIZE]);
        }
        block = awaitOldest();
      }
      int count = Math.min(length, block.remaining());
      block.get(target, start, count);
      return count > 0 ? count : -1;
    }

    private void fetch(byte[] bytes) {
      long from = position;
      position += SIZE;
      onTheirWay.add(
          Background.start(() -> {
            int size = 0;
            for (int count;
                size < SIZE && (count = file.read(bytes, from + size, size, SIZE - size)) > 0; ) {
              size += count;
            }
            return ByteBuffer.wrap(bytes, 0, size);
          }));
    }

    @Override
    public void close() throws IOException {
      finish();
      file.close();
    }
  }

  private final class Output extends OutputStream {
    private ByteBuffer block = ByteBuffer.allocate(SIZE);

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int start, int length) throws IOException {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, block.remaining());
        block.put(source, start + done, count);
        done += count;
        if (!block.hasRemaining()) {
          send();
          block =
              onTheirWay.size() < MOST_ON_THEIR_WAY
                  ? ByteBuffer.allocate(SIZE)
                  : awaitOldest().clear();
        }
      }
    }

    private void send() {
      ByteBuffer full = block;
      long from = position;
      position += full.position();
      onTheirWay.add(
          Background.start(() -> {
            file.write(full.array(), from, full.arrayOffset(), full.position());
            return full;
          }));
    }

    @Override
    public void close() throws IOException {
      if (block.position() > 0) {
        send();
      }
      finish();
      file.close();
    }
  }
}
