package dev.millrace.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A kind of rows. Each value is a hash of its row's number, so every run gets the same data. */
record Shape(String name, List<Field> fields) {
  /**
   * @param type in SQL that PostgreSQL, MariaDB and DuckDB share
   * @param value DuckDB's expression of the row's number {@code n}
   */
  record Field(String name, String type, String value) {}

  private static final String MONEY = "decimal(15, 2)";
  private static final String PROSE =
      "'furiously final deposits sleep along the quickly regular accounts, and bold pending"
          + " requests haggle slyly above the even packages. ironic foxes wake carefully past the"
          + " express pinto beans'";
  private static final String LETTER =
      "repeat(e'Sehr geehrte Frau Müller,\\nIhr \"Größenwahn\" kostet 5 €. 東京都の注文は「保留」です。\\r\\n"
          + "Заказ «отложен», قيد الانتظار 🚚 ', 12)";

  /** Like TPC-H's table of that name, with a few NULLs and quoted commas. */
  static final Shape LINEITEM = lineitem("lineitem", "n // 4 + 1", "1 + pick(n, 1, 200000)");

  /** One order in a hundred is far beyond the others, and half of the rows have the same part. */
  static final Shape SKEWED =
      lineitem(
          "skewed",
          "(n // 4 + 1) * if(n // 4 % 100 = 0, 100000, 1)",
          "if(pick(n, 0, 2) = 0, 7, 1 + pick(n, 1, 200000))");

  static final Shape WIDE = repeating("wide", 300, "%s");

  /** Nineteen values in twenty are NULL. */
  static final Shape SPARSE =
      repeating("sparse", 40, "if(pick(n, 500 + %2$d, 20) = 0, %1$s, NULL)");

  static final Shape TEXT =
      new Shape(
          "letters",
          List.of(
              new Field("id", "bigint", "n"),
              new Field(
                  "body",
                  "text",
                  "n || substr(%s, 1 + pick(n, 1, 90), 200 + pick(n, 2, 800))".formatted(LETTER))));

  static final Shape TYPED =
      new Shape(
          "typed",
          List.of(
              new Field("id", "uuid", "md5(n::text)"),
              new Field("parent", "uuid", "md5(pick(n, 1, 100000)::text)"),
              new Field("created", "timestamp", moment(2)),
              new Field("changed", "timestamp", moment(3)),
              new Field("balance", "decimal(38, 10)", "hash(n) || '123.' || pick(n, 4, 1e9::int)"),
              new Field("rate", "decimal(30, 18)", "pick(n, 5, 1000) || '.' || hash(n) // 100")));

  /** Measurements, which use all the digits that a double has. */
  static final Shape FLOATS =
      new Shape(
          "floats",
          IntStream.range(0, 8)
              .mapToObj(i ->
                  new Field(
                      "x" + i, "double precision", "pick(n, %d, 2e9::int) / 7e%1$d".formatted(i)))
              .toList());

  /** What the flows join to. */
  static final Shape PARTS =
      new Shape(
          "parts",
          List.of(
              new Field("part", "int", "n + 1"),
              new Field("brand", "text", "'Brand#' || 1 + pick(n, 1, 5) || 1 + pick(n, 2, 5)")));

  Rows rows(long count) {
    return new Rows(this, Math.max(count, 1));
  }

  String join(Function<Field, String> spelling) {
    return fields.stream().map(spelling).collect(Collectors.joining(", "));
  }

  private static Shape lineitem(String name, String order, String part) {
    return new Shape(
        name,
        List.of(
            new Field("orderkey", "bigint", order),
            new Field("partkey", "int", part),
            new Field("suppkey", "int", "1 + pick(n, 2, 10000)"),
            new Field("linenumber", "int", "n % 4 + 1"),
            new Field("quantity", MONEY, "1 + pick(n, 3, 50)"),
            new Field("extendedprice", MONEY, "(90000 + pick(n, 15, 10400000)) * 0.01"),
            new Field("discount", MONEY, "pick(n, 4, 11) * 0.01"),
            new Field("tax", MONEY, "pick(n, 5, 9) * 0.01"),
            new Field("returnflag", "char(1)", "['A', 'N', 'R'][1 + pick(n, 6, 3)]"),
            new Field("linestatus", "char(1)", "['F', 'O'][1 + pick(n, 7, 2)]"),
            new Field("shipdate", "date", "date '1992-01-02' + pick(n, 8, 2500)"),
            new Field("commitdate", "date", "date '1992-01-31' + pick(n, 9, 2450)"),
            new Field("receiptdate", "date", "date '1992-01-04' + nullif(pick(n, 10, 2550), 0)"),
            new Field(
                "shipinstruct",
                "varchar(25)",
                "['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN']"
                    + "[1 + pick(n, 11, 4)]"),
            new Field(
                "shipmode",
                "varchar(10)",
                "['REG AIR', 'AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'][1 + pick(n, 12, 7)]"),
            new Field(
                "comment",
                "varchar(44)",
                "substr(%s, 1 + pick(n, 13, 140), 10 + nullif(pick(n, 14, 34), 0))"
                    .formatted(PROSE))));
  }

  /**
   * Lineitem's columns over and over, with other values each time.
   *
   * @param template of a value, given the column's own and its number
   */
  private static Shape repeating(String name, int width, String template) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      Field model = LINEITEM.fields.get(i % LINEITEM.fields.size());
      String value = model.value().replace("pick(n, ", "pick(n * 300 + " + i + ", ");
      fields.add(new Field(model.name() + i, model.type(), template.formatted(value, i)));
    }
    return new Shape(name, fields);
  }

  private static String moment(int seed) {
    return "make_timestamp((1600000000000000 + hash(n, %d) %% 200000000000000)::bigint)"
        .formatted(seed);
  }
}
