package dev.millrace.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * A query that DuckDB computes as its chunks are taken. The driver frees a chunk as it fetches the
 * next, refuses a column of bytes, gives a failure as the end of the rows, and cannot cancel a
 * fetch, so this reaches past it for all four.
 */
public final class DuckDbResult implements AutoCloseable {
  /** The numbers of VARCHAR and BLOB in the C API. */
  private static final Set<Integer> TYPES_OF_RANGES = Set.of(17, 18);

  private static final VarHandle ADDRESS =
      Internals.field(DuckDBChunkedResult.class, "resultRef", ByteBuffer.class);
  private static final VarHandle BUSY =
      Internals.field(DuckDBPreparedStatement.class, "stmtRefLock", ReentrantLock.class);
  private static final MethodHandle FETCH =
      Internals.function("duckdb_fetch_chunk", ByteBuffer.class);
  private static final MethodHandle ERROR = Internals.function("duckdb_result_error", byte[].class);

  private final DuckDBPreparedStatement statement;

  /**
   * A statement takes no notice of being cancelled unless this is held, and waits for it to close.
   */
  private final ReentrantLock busy;

  private @Nullable DuckDBChunkedResult result;
  private boolean[] holdRanges = {};

  /** The connection can do nothing else until this is closed. */
  public DuckDbResult(Connection connection, String sql) throws SQLException {
    statement = connection.prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
    busy = (ReentrantLock) BUSY.get(statement);
  }

  /** For another thread to cancel. */
  public Statement statement() {
    return statement;
  }

  /** The next chunk, which the caller must free; null at the end. */
  public @Nullable Chunk next() throws SQLException {
    if (result == null) {
      result = statement.query();
      holdRanges = new boolean[(int) result.columnCount()];
      for (int i = 0; i < holdRanges.length; i++) {
        holdRanges[i] = TYPES_OF_RANGES.contains(result.columnTypeId(i));
      }
    }
    busy.lock();
    try {
      return fetch((ByteBuffer) ADDRESS.get(result));
    } finally {
      busy.unlock();
    }
  }

  private @Nullable Chunk fetch(@Nullable ByteBuffer address) throws SQLException {
    if (address == null) {
      throw new SQLException("The query has been closed.");
    }
    byte[] error;
    try {
      ByteBuffer chunk = (ByteBuffer) FETCH.invokeExact(address);
      if (chunk != null) {
        return new Chunk(chunk, holdRanges);
      }
      error = (byte[]) ERROR.invokeExact(address);
    } catch (SQLException | RuntimeException | Error failure) {
      throw failure;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
    if (error != null) {
      throw new SQLException(new String(error, UTF_8));
    }
    return null;
  }

  /** Drops the rows that are left. The next chunk is the first of another run of the query. */
  public void rewind() throws SQLException {
    closeResult();
    result = null;
  }

  private void closeResult() throws SQLException {
    busy.lock();
    try {
      if (result != null) {
        result.close();
      }
    } finally {
      busy.unlock();
    }
  }

  /** DuckDB's threads have left the query once its connection is closed or used again. */
  @Override
  public void close() throws SQLException {
    closeResult();
    statement.close();
  }
}
