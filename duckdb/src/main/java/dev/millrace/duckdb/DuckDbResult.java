package dev.millrace.duckdb;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * A query that DuckDB computes as its chunks are taken. The driver frees a chunk as it fetches the
 * next, gives a failure as the end of the rows, and cannot cancel a fetch, so this reaches past it
 * for all three.
 */
public final class DuckDbResult implements AutoCloseable {
  private static final VarHandle CHUNK;
  private static final VarHandle BUSY;
  private static final MethodHandle CHECK;
  private static final MethodHandle FREE;

  static {
    Class<?> result = DuckDBChunkedResult.class;
    Class<?> chunk = DuckDBDataChunkReader.class;
    Class<?> statement = DuckDBPreparedStatement.class;
    MethodType plain = MethodType.methodType(void.class);
    try {
      MethodHandles.Lookup driver = MethodHandles.privateLookupIn(result, MethodHandles.lookup());
      CHUNK = driver.findVarHandle(result, "currentChunk", chunk);
      BUSY =
          MethodHandles.privateLookupIn(statement, MethodHandles.lookup())
              .findVarHandle(statement, "stmtRefLock", ReentrantLock.class);
      CHECK = driver.findVirtual(result, "checkError", plain);
      FREE = driver.findVirtual(chunk, "closeAndDestroy", plain);
    } catch (ReflectiveOperationException otherDriver) {
      throw new LinkageError("This is not the DuckDB driver that was built against", otherDriver);
    }
  }

  private final DuckDBPreparedStatement statement;
  private @Nullable DuckDBChunkedResult result;

  /** The connection can do nothing else until this is closed. */
  public DuckDbResult(Connection connection, String sql) throws SQLException {
    statement = connection.prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
  }

  /** For another thread to cancel. */
  public Statement statement() {
    return statement;
  }

  /** The next chunk, which the caller must free; null at the end. */
  public @Nullable Chunk next() throws SQLException {
    if (result == null) {
      result = statement.query();
    }
    if (fetch(result)) {
      DuckDBDataChunkReader chunk = result.chunk();
      CHUNK.set(result, (DuckDBDataChunkReader) null);
      return new Chunk(chunk);
    }
    try {
      CHECK.invokeExact(result);
      return null;
    } catch (SQLException failure) {
      throw failure;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** A statement takes no notice of being cancelled unless its lock is held. */
  private boolean fetch(DuckDBChunkedResult from) {
    ReentrantLock busy = (ReentrantLock) BUSY.get(statement);
    busy.lock();
    try {
      return from.nextChunk();
    } finally {
      busy.unlock();
    }
  }

  static void free(DuckDBDataChunkReader chunk) {
    try {
      FREE.invokeExact(chunk);
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** DuckDB's threads have left the query once its connection is closed or used again. */
  @Override
  public void close() throws SQLException {
    try (statement) {
      if (result != null) {
        result.close();
      }
    }
  }
}
