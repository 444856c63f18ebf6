package dev.millrace.dataflow.run;

import dev.millrace.dataflow.expression.FlowType;
import dev.millrace.dataflow.expression.FlowType.Field;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import java.util.List;

/** How a flow's values travel in batches. A complex value travels as JSON text. */
public final class Carriers {
  /** What Spark gives a decimal of no fixed size. */
  private static final FlowType.Decimal WIDEST = new FlowType.Decimal(38, 18);

  private static final int MICROSECOND_DIGITS = 6;

  private Carriers() {}

  public static List<Column> columns(List<Field> fields) {
    return fields.stream().map(field -> column(field.name(), field.type())).toList();
  }

  public static Column column(String name, FlowType type) {
    return new Column(name, of(type), true, type.isComplex() ? Column.JSON_TEXT : type.toString());
  }

  /** A flow's byte is signed, so it travels as an INT16. */
  public static DataType of(FlowType type) {
    return switch (type) {
      case FlowType.Decimal(int precision, int scale) -> DataType.decimal(precision, scale);
      case FlowType.Simple simple ->
          switch (simple) {
            case STRING, NULL -> DataType.STRING;
            case BOOLEAN -> DataType.BOOLEAN;
            case BYTE, SHORT -> DataType.INT16;
            case INTEGER -> DataType.INT32;
            case LONG -> DataType.INT64;
            case FLOAT -> DataType.SINGLE;
            case DOUBLE -> DataType.DOUBLE;
            case DATE -> DataType.DATE;
            case TIMESTAMP -> DataType.dateTime(MICROSECOND_DIGITS);
            case BINARY -> DataType.BINARY;
          };
      default -> DataType.STRING;
    };
  }

  /** The type that a store's column has in a flow that does not declare it. */
  static FlowType natural(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> FlowType.BOOLEAN;
      case BYTE, INT32 -> FlowType.INTEGER;
      case INT16 -> FlowType.SHORT;
      case INT64 -> FlowType.LONG;
      case DECIMAL -> decimal(type);
      case SINGLE -> FlowType.FLOAT;
      case DOUBLE -> FlowType.DOUBLE;
      case STRING, GUID, TIME -> FlowType.STRING;
      case BINARY -> FlowType.BINARY;
      case DATE -> FlowType.DATE;
      case DATE_TIME, DATE_TIME_OFFSET -> FlowType.TIMESTAMP;
    };
  }

  private static FlowType decimal(DataType type) {
    if (type.precision() == DataType.ANY || type.scale() == DataType.ANY) {
      return WIDEST;
    }
    int precision =
        Math.min(FlowType.Decimal.MOST_DIGITS, Math.max(type.precision(), type.scale()));
    return new FlowType.Decimal(precision, Math.min(precision, type.scale()));
  }
}
