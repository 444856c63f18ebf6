package dev.millrace.duckdb;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** The texts that DuckDB hands to a Java function. The driver makes a native call for each. */
public final class TextArguments {
  private static final VarHandle CELLS = memoryOf("data");
  private static final VarHandle VALIDITY = memoryOf("validity");

  private TextArguments() {}

  private static VarHandle memoryOf(String field) {
    return Internals.field(DuckDBReadableVector.class, field, ByteBuffer.class);
  }

  /** One for each row, which is null for NULL. */
  public static @Nullable String[] of(DuckDBReadableVector vector) {
    return DuckDbTexts.strings(
        (ByteBuffer) CELLS.get(vector), (ByteBuffer) VALIDITY.get(vector), (int) vector.rowCount());
  }
}
