package dev.millrace.connectors.delimited;

import dev.millrace.connectors.text.TextFile;
import dev.millrace.connectors.text.Words;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.LargeValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The stretch of a file that is in memory. It grows only for a row that does not fit. */
final class Window implements AutoCloseable {
  /** Small enough to stay in the processor's cache from reading to writing. */
  static final int USUAL_SIZE = 1 << 18;

  /**
   * Past {@link #limit} lie a line feed, which stops any scan, and the rest of a block of {@link
   * Stops}.
   */
  private static final int PADDING = Long.SIZE + Words.SIZE;

  private static final Spare<byte[]> SPARE = new Spare<>();

  byte[] bytes;
  int position;
  int limit;

  /** Nothing follows {@link #limit}. */
  boolean isAtEnd;

  private final TextFile text;
  private InputStream stream;

  /** The offset in the file at which it stops. */
  final long end;

  private final int largest;
  private long base;

  Window(TextFile text, long start, long end, int size, int largest) {
    this.text = text;
    this.end = end;
    this.largest = largest;
    this.base = start;
    this.bytes = SPARE.take(old -> old.length == size + PADDING, () -> new byte[size + PADDING]);
    this.stream = text.open(start);
  }

  /** A batch ends with its window, so wide rows need a larger one. */
  static int sizeFor(int columns) {
    return Math.clamp(columns * 8L * Batch.CAPACITY, USUAL_SIZE, Batch.BYTE_BUDGET);
  }

  /** The offset in the file of an index. */
  long offset(int index) {
    return base + index;
  }

  /** Whether it can show no more without {@link #position} moving on. */
  boolean isFull() {
    return limit - position >= largest;
  }

  /** Drops what lies before the position and reads on. Indexes from before are void. */
  void fill() {
    int kept = limit - position;
    byte[] old = bytes;
    if (kept == bytes.length - PADDING) {
      // It stops once at the size past which a row's values are streamed.
      int most = kept < LargeValue.ROW_BYTES ? Math.min(largest, LargeValue.ROW_BYTES) : largest;
      bytes = new byte[(int) Math.min(most, 4L * kept) + PADDING];
    }
    System.arraycopy(old, position, bytes, 0, kept);
    base += position;
    position = 0;
    int wanted = (int) Math.min(bytes.length - PADDING - kept, end - offset(kept));
    try {
      limit = kept + stream.readNBytes(bytes, kept, wanted);
    } catch (IOException e) {
      throw text.file().unreadable(e);
    }
    isAtEnd = limit < kept + wanted || offset(limit) == end;
    bytes[limit] = '\n';
  }

  /** Goes on from another offset, and shows some bytes as if they had just been passed. */
  void jump(long offset, Bytes passed) {
    close();
    stream = text.open(offset);
    bytes = Arrays.copyOf(passed.array, Math.max(passed.size, USUAL_SIZE) + PADDING);
    position = passed.size;
    limit = passed.size;
    base = offset - passed.size;
    isAtEnd = false;
  }

  /** Gives up its bytes, which no batch may hold any more. */
  void release() {
    SPARE.leave(bytes);
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw text.file().unreadable(e);
    }
  }
}
