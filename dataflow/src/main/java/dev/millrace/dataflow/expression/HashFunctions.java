package dev.millrace.dataflow.expression;

import static dev.millrace.dataflow.expression.FlowType.BINARY;
import static dev.millrace.dataflow.expression.FlowType.DOUBLE;
import static dev.millrace.dataflow.expression.FlowType.INTEGER;
import static dev.millrace.dataflow.expression.FlowType.LONG;
import static dev.millrace.dataflow.expression.FlowType.NULL;
import static dev.millrace.dataflow.expression.FlowType.STRING;

import dev.millrace.dataflow.expression.FlowType.ArrayOf;
import dev.millrace.dataflow.expression.FlowType.Decimal;
import dev.millrace.dataflow.expression.FlowType.Simple;
import java.util.ArrayList;
import java.util.List;

/**
 * Fingerprints of values. ADF digests the values' bytes with nothing between them, as the examples
 * in its reference show, so a table that it has filled keeps matching.
 */
final class HashFunctions {
  static final String SIGNATURES =
      """
      blake2b(bits, value...)
      blake2bBinary(bits, value...)
      crc32(value...)
      md5(value...)
      sha1(value...)
      sha2(bits, value...)
      """;

  private static final int MOST_BLAKE_BITS = 512;

  private final Invocation call;
  private final Sql sql;

  HashFunctions(Invocation call) {
    this.call = call;
    this.sql = call.sql();
  }

  Typed compile() {
    return switch (call.name()) {
      case "md5", "sha1" -> sql.call(STRING, call.name(), List.of(input(0)));
      case "sha2" -> sha2(call.knownWhole(0, 0));
      case "crc32" -> sql.of(LONG, "flow_crc32($1)", sql.hex(input(0)));
      case "blake2b" -> blake2b();
      case "blake2bBinary" -> sql.unhex(blake2b());
      default -> throw call.unknown();
    };
  }

  private Typed sha2(long bits) {
    if (!List.of(0L, 224L, 256L, 384L, 512L).contains(bits)) {
      throw call.invalid(0, "the length must be 224, 256, 384 or 512 bits.");
    }
    return bits == 0 || bits == 256
        ? sql.of(STRING, "sha256($1)", "sha2($1, 256)", input(1))
        : sql.of(STRING, "flow_sha($1, $2)", sql.hex(input(1)), sql.whole(bits));
  }

  private Typed blake2b() {
    long bits = call.knownWhole(0, 0);
    if (bits < Byte.SIZE || bits > MOST_BLAKE_BITS || bits % Byte.SIZE != 0) {
      throw call.invalid(0, "the length must be a multiple of 8 from 8 to 512 bits.");
    }
    return sql.of(STRING, "flow_blake2b($1, $2)", sql.hex(input(1)), sql.whole(bits));
  }

  /** Among several values, a NULL adds no bytes. */
  private Typed input(int from) {
    List<Typed> values = call.rest(from);
    if (values.isEmpty()) {
      return sql.nullOf(BINARY);
    }
    if (values.size() == 1) {
      Typed only = values.getFirst();
      return only.type().isComplex()
          ? sql.unhex(bytes(sql, only))
          : call.conversions().convert(only, BINARY);
    }
    List<Typed> stretches = new ArrayList<>();
    for (int start = 0, end = 0; start < values.size(); start = end) {
      while (end < values.size() && isText(values.get(end)) == isText(values.get(start))) {
        end++;
      }
      stretches.add(alike(values.subList(start, end)));
    }
    return joined(stretches);
  }

  /** Whether its bytes are those of its text, which need not pass through hexadecimal. */
  private static boolean isText(Typed value) {
    return value.type().equals(STRING)
        || value.type().equals(NULL)
        || value.type() instanceof Decimal;
  }

  private Typed alike(List<Typed> values) {
    Conversions conversions = call.conversions();
    return isText(values.getFirst())
        ? conversions.convert(
            sql.concatPresent(values.stream().map(conversions::text).toList()), BINARY)
        : sql.unhex(sql.concatPresent(values.stream().map(value -> bytes(sql, value)).toList()));
  }

  /** In halves, since a chain would copy its start once for each part. */
  private Typed joined(List<Typed> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.getFirst()
        : sql.of(
            BINARY,
            "($1 || $2)",
            joined(parts.subList(0, half)),
            joined(parts.subList(half, parts.size())));
  }

  /** In hexadecimal: text in UTF-8, and numbers with their least byte first. */
  static Typed bytes(Sql sql, Typed value) {
    Conversions conversions = new Conversions(sql, "toBinary");
    FlowType type = value.type();
    if (type instanceof ArrayOf) {
      return sql.join(
          sql.transform(value, item -> sql.of(STRING, "coalesce($1, '')", bytes(sql, item))), "");
    }
    if (!(type instanceof Simple simple)) {
      return bytes(sql, conversions.text(value));
    }
    return switch (simple) {
      case STRING, BINARY, NULL -> sql.hex(conversions.convert(value, BINARY));
      case BOOLEAN -> sql.of(STRING, "CASE $1 WHEN TRUE THEN '01' WHEN FALSE THEN '00' END", value);
      case BYTE -> littleEndian(sql, value, Byte.BYTES);
      case SHORT -> littleEndian(sql, value, Short.BYTES);
      case INTEGER -> littleEndian(sql, value, Integer.BYTES);
      case LONG -> littleEndian(sql, value, Long.BYTES);
      case DATE ->
          littleEndian(
              sql,
              sql.of(INTEGER, "CAST($1 - DATE '1970-01-01' AS $T)", "unix_date($1)", value),
              Integer.BYTES);
      case TIMESTAMP -> littleEndian(sql, sql.microseconds(value), Long.BYTES);
      case FLOAT, DOUBLE ->
          sql.of(
              STRING,
              "flow_floatingBytes($1, $2)",
              sql.cast(value, DOUBLE),
              sql.truth(simple == Simple.FLOAT));
    };
  }

  private static Typed littleEndian(Sql sql, Typed whole, int width) {
    return sql.of(STRING, "flow_littleEndian($1, $2)", sql.cast(whole, LONG), sql.whole(width));
  }
}
