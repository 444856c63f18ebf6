package dev.millrace.bench;

import static dev.millrace.bench.Service.BLOB;
import static dev.millrace.bench.Service.SFTP;
import static dev.millrace.bench.Service.SMB;

import java.util.List;
import java.util.stream.Stream;

/** Jobs whose servers are behind a {@link DelayLine}, where each question and answer counts. */
record FarRoutes(Sizes sizes) {
  private static final FileEnd BINARY = FileEnd.of(Format.BINARY);
  private static final FileEnd DAYS = FileEnd.of(Format.BINARY_DAYS);

  List<Job> jobs() {
    Rows rows = sizes.usual();
    return Stream.of(
            List.of(
                Routes.export(rows).far().named("far-export", "As `main-export`"),
                Routes.load(rows, TableEnd.POSTGRES).far().named("far-load", "As `main-load`"),
                Tables.far()),
            store(BLOB, "blob:bench/", sizes.rows() / 30),
            store(SFTP, "sftp:", sizes.rows() / 300),
            store(SMB, "$SHARE/", sizes.rows() / 300))
        .flatMap(List::stream)
        .toList();
  }

  /**
   * @param remote what rclone's paths in it start with
   */
  private List<Job> store(Service store, String remote, long rowsInDays) {
    Rows rows = sizes.third();
    Rows days = Shape.LINEITEM.rows(rowsInDays);
    String name = "far-" + store.word();
    String title = store.title();
    String download = "rclone copy " + remote + "$IN out";
    String upload = "rclone copy $IN " + remote + "out";
    return List.of(
        far(new Route(rows, BINARY.on(store), BINARY), download)
            .named(name + "-read", "A file of %s rows, from " + title),
        far(new Route(rows, BINARY, BINARY.on(store)), upload)
            .named(name + "-write", "The same, to " + title),
        new Route(Shape.WIDE.rows(rows.count() / 10), Routes.PARQUET.on(store), Routes.CSV)
            .beside(
                "rclone and polars",
                "rclone copyto %s$IN out/in.parquet; peer convert out/in.parquet out/rows.csv"
                    .formatted(remote))
            .far()
            .named(name + "-wide", "%s rows of 300 columns, Parquet in " + title + " to CSV"),
        far(new Route(days, DAYS.on(store), DAYS), download)
            .named(name + "-days-read", "%s rows in files of 100, two to a folder, from " + title),
        far(new Route(days, DAYS, DAYS.on(store)), upload)
            .named(name + "-days-write", "The same, to " + title),
        far(
                new Route(days, DAYS, new Doomed(DAYS.on(store))).delete(),
                "rclone delete --rmdirs " + remote + "out")
            .named(name + "-days-delete", "A Delete of the same"));
  }

  private static Route far(Route route, String rclone) {
    return route.beside("rclone", rclone).far();
  }
}
