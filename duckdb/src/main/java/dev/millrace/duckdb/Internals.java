package dev.millrace.duckdb;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBBindings;

/** Finds what the driver has but does not offer. */
final class Internals {
  private Internals() {}

  static VarHandle field(Class<?> owner, String name, Class<?> type) {
    try {
      return inside(owner).findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException missing) {
      throw otherDriver(missing);
    }
  }

  /** A function of DuckDB's C API. Its first argument is an address, as the driver passes those. */
  static MethodHandle function(String name, Class<?> result, Class<?>... others) {
    try {
      return inside(DuckDBBindings.class)
          .findStatic(DuckDBBindings.class, name, methodType(result, ByteBuffer.class, others));
    } catch (ReflectiveOperationException missing) {
      throw otherDriver(missing);
    }
  }

  private static MethodHandles.Lookup inside(Class<?> owner) throws IllegalAccessException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
  }

  private static LinkageError otherDriver(ReflectiveOperationException cause) {
    return new LinkageError("This is not the DuckDB driver that was built against", cause);
  }
}
