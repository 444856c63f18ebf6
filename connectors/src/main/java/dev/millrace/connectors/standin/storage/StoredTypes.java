package dev.millrace.connectors.standin.storage;

import static dev.millrace.connectors.standin.storage.StorageFormat.HIDDEN_SCHEMA;

import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.Ticks;
import java.util.Optional;

/**
 * How a stand-in stores each type, and the SQL that takes a stored value apart and builds one.
 *
 * <p>Nearly every type is DuckDB's own. The two that DuckDB cannot hold are structs of {@link
 * Ticks}: {@code datetime2(7)}, whose range no nanosecond timestamp covers, and {@code
 * datetimeoffset}, whose offset {@code TIMESTAMPTZ} drops. Unlike a bare number, such a struct says
 * what it is through any view or aggregate, and fails loudly where it meets another type
 * unconverted. It compares, sorts and takes {@code MAX} as it is.
 *
 * <p>Every {@code String} that these methods take or give is SQL, and a null gives a null.
 */
public final class StoredTypes {
  public static final String DATE_TIME = "STRUCT(ticks BIGINT)";

  /** The instant in UTC, and the offset at which it was written. */
  public static final String DATE_TIME_OFFSET = "STRUCT(ticks BIGINT, minutes SMALLINT)";

  public static final int MOST_DECIMAL_DIGITS = 38;

  private static final int MICROSECOND_DIGITS = 6;

  private StoredTypes() {}

  /** The type to cast to. A decimal must have a precision and a scale. */
  public static String name(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case BYTE -> "UTINYINT";
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case SINGLE -> "FLOAT";
      case DOUBLE -> "DOUBLE";
      case STRING -> "VARCHAR";
      case BINARY -> "BLOB";
      case GUID -> "UUID";
      case DATE -> "DATE";
      case TIME -> isFinerThanNative(type) ? "TIME_NS" : "TIME";
      case DATE_TIME -> isFinerThanNative(type) ? DATE_TIME : "TIMESTAMP";
      case DATE_TIME_OFFSET -> DATE_TIME_OFFSET;
    };
  }

  /** The type of a T-SQL column, whose text ignores case. */
  public static String columnType(DataType type) {
    return type.kind() == Kind.STRING ? "VARCHAR COLLATE NOCASE" : name(type);
  }

  /**
   * The constraint that holds a column to its length, which DuckDB's own types do not. DuckDB takes
   * it only in {@code CREATE TABLE}.
   *
   * @param column the column's plain name
   */
  public static Optional<String> lengthCheck(String column, DataType type) {
    boolean isText = type.kind() == Kind.STRING;
    if (type.precision() == DataType.ANY || !(isText || type.kind() == Kind.BINARY)) {
      return Optional.empty();
    }
    String complaint =
        "String or binary data would be truncated: column '%s' holds at most %d %s."
            .formatted(column, type.precision(), isText ? "characters" : "bytes");
    return Optional.of(
        "CHECK (CASE WHEN %s(%s) > %d THEN error(%s) ELSE true END)"
            .formatted(
                isText ? "length" : "octet_length",
                StorageFormat.quote(column),
                type.precision(),
                StorageFormat.literal(complaint)));
  }

  /**
   * What SQL Server tells values apart by: text without its case and trailing spaces, and an
   * instant without its offset. A key (see {@link KeyCatalog}) is a unique index on these, since
   * DuckDB's own keys ignore collations and take no structs.
   */
  public static String key(DataType type, String value) {
    if (type.kind() == Kind.STRING) {
      return "lower(rtrim(" + value + ", ' '))";
    }
    return isStruct(type) ? toTicks(type, value) : value;
  }

  /** A date or time as a {@code BIGINT} of ticks; for a {@code datetimeoffset}, those of UTC. */
  public static String toTicks(DataType type, String value) {
    if (isStruct(type)) {
      return "struct_extract(" + value + ", 'ticks')";
    }
    return type.kind() == Kind.TIME
        ? "(epoch_ns(" + value + ") // 100)"
        : "((epoch_us(" + value + ") + " + Ticks.EPOCH_MICROSECOND + ") * 10)";
  }

  /** As {@link #toTicks}, but a {@code datetimeoffset} gives what its own clock shows. */
  private static String toLocalTicks(DataType type, String value) {
    return type.kind() == Kind.DATE_TIME_OFFSET
        ? HIDDEN_SCHEMA + ".local_ticks(" + value + ")"
        : toTicks(type, value);
  }

  /**
   * The reverse of {@link #toTicks}; a {@code datetimeoffset} gets the offset zero. Round the ticks
   * to the type's scale first.
   */
  public static String fromTicks(DataType type, String ticks) {
    return switch (type.kind()) {
      case DATE -> "CAST(" + timestamp(ticks) + " AS DATE)";
      case TIME ->
          isFinerThanNative(type)
              ? "CAST(make_timestamp_ns(CAST(" + ticks + " AS BIGINT) * 100) AS TIME_NS)"
              : "CAST(" + timestamp(ticks) + " AS TIME)";
      case DATE_TIME ->
          isFinerThanNative(type) ? HIDDEN_SCHEMA + ".date_time(" + ticks + ")" : timestamp(ticks);
      case DATE_TIME_OFFSET -> withOffset(ticks, "0");
      default -> throw new IllegalArgumentException(type + " has no ticks");
    };
  }

  /** A {@code datetimeoffset}. */
  public static String withOffset(String utcTicks, String minutes) {
    return HIDDEN_SCHEMA + ".date_time_offset(" + utcTicks + ", " + minutes + ")";
  }

  /** The offset of a {@code datetimeoffset}. */
  public static String offsetMinutes(String value) {
    return "struct_extract(" + value + ", 'minutes')";
  }

  /**
   * Any date or time as a {@code TIMESTAMP} on its own clock, for DuckDB's calendar functions. It
   * lacks the seventh digit, which is {@link #toTicks} modulo 10.
   */
  public static String toTimestamp(DataType type, String value) {
    return isStruct(type) || type.kind() == Kind.TIME
        ? timestamp(toLocalTicks(type, value))
        : "CAST(" + value + " AS TIMESTAMP)";
  }

  /**
   * The widest type that is stored as this DuckDB type, or the one that holds its values. Empty
   * where only text does, as for a list or an interval.
   */
  public static Optional<DataType> of(String duckDbType) {
    // DuckDB quotes a field's name where it is a keyword.
    String name = duckDbType.replace("\"", "");
    if (name.matches("DECIMAL\\(\\d+, ?\\d+\\)")) {
      String[] parts = name.split("[(,)] ?", -1);
      return Optional.of(DataType.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
    }
    return Optional.ofNullable(
        switch (name) {
          case "BOOLEAN" -> DataType.BOOLEAN;
          case "UTINYINT" -> DataType.BYTE;
          case "TINYINT", "SMALLINT" -> DataType.INT16;
          case "USMALLINT", "INTEGER" -> DataType.INT32;
          case "UINTEGER", "BIGINT" -> DataType.INT64;
          case "UBIGINT" -> DataType.decimal(20, 0);
          case "HUGEINT", "UHUGEINT" -> DataType.decimal(MOST_DECIMAL_DIGITS + 1, 0);
          case "FLOAT" -> DataType.SINGLE;
          case "DOUBLE" -> DataType.DOUBLE;
          case "VARCHAR" -> DataType.STRING;
          case "BLOB" -> DataType.BINARY;
          case "UUID" -> DataType.GUID;
          case "DATE" -> DataType.DATE;
          case "TIME" -> DataType.time(MICROSECOND_DIGITS);
          case "TIME_NS" -> DataType.TIME;
          case "TIMESTAMP_S" -> DataType.dateTime(0);
          case "TIMESTAMP_MS" -> DataType.dateTime(3);
          case "TIMESTAMP" -> DataType.dateTime(MICROSECOND_DIGITS);
          case "TIMESTAMP_NS", DATE_TIME -> DataType.DATE_TIME;
          case "TIMESTAMP WITH TIME ZONE" -> DataType.dateTimeOffset(MICROSECOND_DIGITS);
          case DATE_TIME_OFFSET -> DataType.DATE_TIME_OFFSET;
          default -> null;
        });
  }

  private static boolean isStruct(DataType type) {
    return type.kind() == Kind.DATE_TIME_OFFSET
        || (type.kind() == Kind.DATE_TIME && isFinerThanNative(type));
  }

  private static boolean isFinerThanNative(DataType type) {
    return type.scale() > MICROSECOND_DIGITS;
  }

  private static String timestamp(String ticks) {
    return "make_timestamp(CAST(" + ticks + " AS BIGINT) // 10 - " + Ticks.EPOCH_MICROSECOND + ")";
  }
}
