package dev.millrace.dataflow.expression;

import static dev.millrace.dataflow.expression.FlowType.BOOLEAN;
import static dev.millrace.dataflow.expression.FlowType.DOUBLE;
import static dev.millrace.dataflow.expression.FlowType.LONG;
import static dev.millrace.dataflow.expression.FlowType.STRING;

import dev.millrace.duckdb.TextArguments;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Runs a Java function on DuckDB's vectors. */
record DuckDbFunction(JavaFunction function) implements DuckDBScalarFunction {
  private static final Map<FlowType, DuckDBColumnType> TYPES =
      Map.of(
          STRING, DuckDBColumnType.VARCHAR,
          LONG, DuckDBColumnType.BIGINT,
          DOUBLE, DuckDBColumnType.DOUBLE,
          BOOLEAN, DuckDBColumnType.BOOLEAN);

  private interface Argument {
    @Nullable Object in(int row);
  }

  static void register(JavaFunction function, Connection connection) throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      for (FlowType parameter : function.parameters()) {
        builder.withParameter(TYPES.get(parameter));
      }

      builder
          .withName(function.name())
          .withReturnType(TYPES.get(function.result()))
          .withVectorizedFunction(new DuckDbFunction(function))
          .register(connection);
    }
  }

  @Override
  public void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    Object[] arguments = new Object[function.parameters().size()];
    Argument[] columns = new Argument[arguments.length];
    Arrays.setAll(columns, i -> argument(input.vector(i)));
    @Nullable String[] texts =
        new String[function.result().equals(STRING) ? (int) input.rowCount() : 0];
    for (int row = 0; row < input.rowCount(); row++) {
      switch (read(columns, row, arguments) ? function.body().apply(arguments) : null) {
        case String text -> texts[row] = text;
        case Long whole -> output.setLong(row, whole);
        case Double real -> output.setDouble(row, real);
        case Boolean truth -> output.setBoolean(row, truth);
        case null, default -> output.setNull(row);
      }
    }
    if (texts.length > 0) {
      output.setStrings(0, texts);
    }
  }

  private static Argument argument(DuckDBReadableVector vector) {
    return switch (vector.getType()) {
      case BIGINT -> row -> vector.isNull(row) ? null : Long.valueOf(vector.getLong(row));
      case DOUBLE -> row -> vector.isNull(row) ? null : Double.valueOf(vector.getDouble(row));
      case BOOLEAN -> row -> vector.isNull(row) ? null : Boolean.valueOf(vector.getBoolean(row));
      default -> new TextArguments(vector)::get;
    };
  }

  /** False if an argument is NULL. */
  private static boolean read(Argument[] columns, int row, Object[] arguments) {
    for (int i = 0; i < columns.length; i++) {
      Object value = columns[i].in(row);
      if (value == null) {
        return false;
      }
      arguments[i] = value;
    }
    return true;
  }
}
