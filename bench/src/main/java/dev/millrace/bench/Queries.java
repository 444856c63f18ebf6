package dev.millrace.bench;

import static dev.millrace.bench.Routes.CSV;
import static dev.millrace.bench.Routes.PARQUET;

import java.util.List;
import java.util.function.Supplier;

/**
 * Data flows, Lookups and previews, in each way that they can be asked for. No agent runs a flow.
 */
record Queries(Sizes sizes) {
  private static final FileEnd ANSWER = FileEnd.of(Format.ANSWER);
  private static final String REVENUE =
      "brand, returnflag, shipyear::int, items::bigint, revenue::decimal(38, 4)";

  List<Job> flows() {
    String joined = Shape.LINEITEM.join(Shape.Field::name) + ", part::int, brand";
    // The flow leaves as text what it does not declare.
    String derived =
        Shape.LINEITEM.join(field -> field.name() + "::" + field.type())
            + ", revenue::decimal(38, 4), shipped, fingerprint";
    return List.of(
        revenue(sizes.large(), CSV)
            .named("flow-csv", "A data flow joins and aggregates %s rows of CSV"),
        revenue(sizes.large(), CSV)
            .via(Via.SERVER)
            .named("flow-server", "The same on a running server"),
        revenue(sizes.large(), PARQUET).named("flow-parquet", "The same from Parquet"),
        revenue(Shape.SKEWED.rows(sizes.usual().count()), CSV)
            .named("flow-skewed", "The same on %s rows of CSV, half of them with one key"),
        toParquet(PARQUET, "join", joined)
            .named("flow-join", "A data flow joins %s rows, Parquet to Parquet"),
        toParquet(CSV, "derive", derived)
            .named(
                "flow-derive",
                "A data flow filters %s rows and derives four columns, CSV to Parquet"));
  }

  private Route toParquet(FileEnd source, String flow, String checked) {
    return new Route(sizes.usual(), source, PARQUET)
        .flow(flow, checked)
        .beside("DuckDB", "duckdb -c \"COPY ($(flow_query " + flow + ")) TO 'out/rows.parquet'\"");
  }

  Job flowBesideSpark() {
    return revenue(sizes.large(), CSV)
        .besideSpark("csv \"$(<\"$ROOT/bench/flows/revenue.sql\")\"")
        .named("spark-flow", "As `flow-csv`");
  }

  List<Job> lookups() {
    Rows rows = Shape.LINEITEM.rows(sizes.rows() / 60);
    Supplier<Route> lookup =
        () ->
            new Route(rows, TableEnd.POSTGRES, ANSWER)
                .lookup()
                .beside("psql", "psql -c \"SELECT json_agg(t) FROM $IN t\" >out/answer");
    return List.of(
        lookup.get().named("lookup-command", "A Lookup of %s rows of PostgreSQL, shown as JSON"),
        lookup.get().via(Via.SERVER).named("lookup-server", "The same on a running server"),
        lookup.get().via(Via.AGENT).named("lookup-agent", "The same through an agent"));
  }

  List<Job> previews() {
    Supplier<Route> dataset =
        () ->
            new Route(sizes.usual(), CSV, ANSWER)
                .preview("")
                .beside("DuckDB", "duckdb -json -c \"FROM '$IN' LIMIT 1000\" >out/answer");
    Supplier<Route> flow =
        () ->
            new Route(sizes.usual(), CSV, ANSWER)
                .flow("revenue", REVENUE)
                .preview("Revenue")
                .beside(
                    "DuckDB",
                    "duckdb -json -c \"$(flow_query revenue 'LIMIT 10000')\" >out/answer");
    return List.of(
        dataset.get().named("preview-command", "The first 1,000 rows of a CSV file"),
        dataset.get().via(Via.SERVER).named("preview-server", "The same on a running server"),
        dataset.get().via(Via.AGENT).named("preview-agent", "The same through an agent"),
        flow.get().named("preview-flow-command", "A data flow on 10,000 rows of each source"),
        flow.get().via(Via.SERVER).named("preview-flow-server", "The same on a running server"));
  }

  private static Route revenue(Rows rows, FileEnd source) {
    return new Route(rows, source, CSV)
        .flow("revenue", REVENUE)
        .beside("DuckDB", "duckdb -c \"COPY ($(flow_query revenue)) TO 'out/rows.csv'\"");
  }
}
