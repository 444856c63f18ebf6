package dev.millrace.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.data.Bytes;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** The texts that DuckDB hands to a Java function. The driver makes a native call for each. */
public final class TextArguments {
  private static final VarHandle CELLS = memoryOf("data");
  private static final VarHandle VALIDITY = memoryOf("validity");

  private final ByteBuffer cells;
  private final @Nullable ByteBuffer validity;
  private final Bytes buffer = new Bytes();

  /** A constant, such as a format, is given for every row, and becomes one string. */
  private @Nullable String last;

  private int lastRow;

  /** It lasts as long as the call that was given the vector. */
  public TextArguments(DuckDBReadableVector vector) {
    cells = (ByteBuffer) CELLS.get(vector);
    validity = (ByteBuffer) VALIDITY.get(vector);
  }

  private static VarHandle memoryOf(String field) {
    return Internals.field(DuckDBReadableVector.class, field, ByteBuffer.class);
  }

  /** Null for NULL. */
  public @Nullable String get(int row) {
    if (validity != null && DuckDbCells.isNull(validity, row)) {
      return null;
    }
    if (last == null || !DuckDbTexts.areSame(cells, row, lastRow)) {
      buffer.size = 0;
      DuckDbTexts.append(cells, row, buffer);
      last = new String(buffer.array, 0, buffer.size, UTF_8);
      lastRow = row;
    }
    return last;
  }
}
