package dev.millrace.duckdb;

import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The text and binary cells of DuckDB's vectors. A cell is its length and then either its bytes,
 * padded with zeros, or their first four and a pointer to them all.
 */
final class DuckDbTexts {
  private static final int WIDTH = 16;
  private static final int BYTES_AT = Integer.BYTES;
  private static final int POINTER_AT = Long.BYTES;
  private static final int MOST_INLINE = WIDTH - BYTES_AT;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Takes an address, an array, an offset in that and a length. */
  private static final MethodHandle COPY = copyFromAddress();

  private DuckDbTexts() {}

  /** {@code MemorySegment.copy}, which code that is compiled for Spark's Java 21 cannot name. */
  private static MethodHandle copyFromAddress() {
    try {
      Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
      Class<?> layout = Class.forName("java.lang.foreign.ValueLayout");
      Object everywhere =
          segment
              .getMethod("reinterpret", long.class)
              .invoke(segment.getField("NULL").get(null), Long.MAX_VALUE);
      MethodType type =
          MethodType.methodType(
              void.class, segment, layout, long.class, Object.class, int.class, int.class);
      return MethodHandles.insertArguments(
          MethodHandles.lookup().findStatic(segment, "copy", type),
          0,
          everywhere,
          layout.getField("JAVA_BYTE").get(null));
    } catch (ReflectiveOperationException olderJava) {
      throw new LinkageError("This Java cannot read native memory", olderJava);
    }
  }

  /**
   * The long texts go to DuckDB as one, which the vector then owns, and their cells point into it.
   */
  static void write(BytesVector from, int rows, DuckDBWritableVector to, ByteBuffer cells, int at) {
    byte[] data = from.data();
    byte[] longer = longTexts(from, rows);
    long pointer = 0;
    if (longer.length > 0) {
      to.setStringUtf8Batch(at, new byte[][] {longer});
      pointer = cells.getLong(at * WIDTH + POINTER_AT);
    }
    for (int row = 0; row < rows; row++) {
      int cell = (at + row) * WIDTH;
      int start = from.starts[row];
      int length = length(from, row);
      cells.putLong(
          cell, length | (word(data, start, Math.min(length, Integer.BYTES)) << Integer.SIZE));
      if (length > MOST_INLINE) {
        cells.putLong(cell + POINTER_AT, pointer);
        pointer += length;
      } else {
        cells.putLong(cell + POINTER_AT, word(data, start + Integer.BYTES, length - Integer.BYTES));
      }
    }
  }

  private static byte[] longTexts(BytesVector from, int rows) {
    int size = 0;
    for (int row = 0; row < rows; row++) {
      size += length(from, row) > MOST_INLINE ? length(from, row) : 0;
    }
    byte[] joined = new byte[size];
    for (int row = 0, end = 0; end < size; row++) {
      int length = length(from, row);
      if (length > MOST_INLINE) {
        System.arraycopy(from.data(), from.starts[row], joined, end, length);
        end += length;
      }
    }
    return joined;
  }

  private static int length(BytesVector texts, int row) {
    return texts.nulls[row] ? 0 : texts.ends[row] - texts.starts[row];
  }

  /** Up to eight bytes, with the first as the least. */
  private static long word(byte[] data, int start, int count) {
    if (count > 0 && start + Long.BYTES <= data.length) {
      return (long) LONGS.get(data, start) & (-1L >>> (Long.SIZE - count * Byte.SIZE));
    }
    long word = 0;
    for (int i = 0; i < count; i++) {
      word |= (data[start + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  /**
   * @param validity null if no row is NULL
   */
  static long length(ByteBuffer cells, @Nullable ByteBuffer validity, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      if (validity == null || !DuckDbCells.isNull(validity, row)) {
        sum += cells.getInt(row * WIDTH);
      }
    }
    return sum;
  }

  /** Fills the rows that the vector does not say are NULL. */
  static void read(ByteBuffer cells, int at, int rows, BytesVector to) {
    Bytes buffer = to.buffer();
    for (int row = 0; row < rows; row++) {
      if (!to.nulls[row]) {
        int start = buffer.size;
        append(cells, at + row, buffer);
        to.mark(row, start, buffer.size);
      }
    }
  }

  /** Long texts that are equal count only if they lie in one place. */
  static boolean areSame(ByteBuffer cells, int row, int other) {
    return cells.getLong(row * WIDTH) == cells.getLong(other * WIDTH)
        && cells.getLong(row * WIDTH + POINTER_AT) == cells.getLong(other * WIDTH + POINTER_AT);
  }

  static void append(ByteBuffer cells, int row, Bytes to) {
    int cell = row * WIDTH;
    int length = cells.getInt(cell);
    byte[] array = to.reserve(Math.max(length, MOST_INLINE));
    if (length > MOST_INLINE) {
      copy(cells.getLong(cell + POINTER_AT), array, to.size, length);
    } else {
      // Two words with their padding cost less than a copy of a few bytes.
      INTS.set(array, to.size, cells.getInt(cell + BYTES_AT));
      LONGS.set(array, to.size + Integer.BYTES, cells.getLong(cell + POINTER_AT));
    }
    to.size += length;
  }

  private static void copy(long address, Object array, int offset, int length) {
    try {
      COPY.invokeExact(address, array, offset, length);
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
