package dev.millrace.duckdb;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one column of a chunk.
 *
 * @param validity null if no row is NULL
 * @param holdsRanges whether its cells are texts or bytes, which may point elsewhere
 */
record ChunkColumn(ByteBuffer cells, @Nullable ByteBuffer validity, boolean holdsRanges) {
  /** The length of each text, and eight for any other value. */
  long valueBytes(int rows) {
    return holdsRanges ? DuckDbTexts.length(cells, validity, rows) : (long) rows * Long.BYTES;
  }
}
