package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;
import static dev.millrace.bench.Service.BLOB;
import static dev.millrace.bench.Service.FTP;
import static dev.millrace.bench.Service.HTTP;
import static dev.millrace.bench.Service.S3;
import static dev.millrace.bench.Service.SFTP;
import static dev.millrace.bench.Service.SMB;
import static dev.millrace.bench.TableEnd.MARIADB;
import static dev.millrace.bench.TableEnd.MONGODB;
import static dev.millrace.bench.TableEnd.POSTGRES;
import static dev.millrace.bench.TableEnd.SQLITE;
import static dev.millrace.bench.TableEnd.STANDIN;

import dev.millrace.spi.Json;
import java.util.List;

/** The copies that are timed, by group. Each is sized so that its peer takes a few seconds. */
record Routes(Sizes sizes) {
  static final FileEnd CSV = FileEnd.of(Format.CSV);
  static final FileEnd PARQUET = FileEnd.of(Format.PARQUET);
  private static final FileEnd JSON = FileEnd.of(Format.JSON);
  private static final FileEnd AVRO = FileEnd.of(Format.AVRO).with("snappy");
  private static final FileEnd BINARY = FileEnd.of(Format.BINARY);
  private static final FileEnd SMALL_FILES = FileEnd.of(Format.BINARY_FILES);

  List<Job> main() {
    Rows rows = sizes.usual();
    return List.of(
        export(rows).atMost(1.3).named("main-export", "%s rows, PostgreSQL to CSV"),
        load(rows, POSTGRES).atMost(0.7).named("main-load", "%s rows, CSV to PostgreSQL"),
        exportParquet(rows)
            .atMost(0.75)
            .named("main-export-parquet", "%s rows, PostgreSQL to Parquet"),
        csvToParquet(rows).atMost(0.5).named("main-csv-parquet", "%s rows, CSV to typed Parquet"),
        new Route(rows, POSTGRES, POSTGRES)
            .beside("Two binary psql pipes", "in_two_streams pipe_half")
            .atMost(1.15)
            .named("main-transfer", "%s rows, PostgreSQL to PostgreSQL"));
  }

  List<Job> besideSpark() {
    Rows rows = sizes.usual();
    return List.of(
        export(rows).besideSpark("csv").named("spark-export", "As `main-export`"),
        load(rows, POSTGRES).besideSpark("loaded").named("spark-load", "As `main-load`"),
        exportParquet(rows)
            .besideSpark("parquet")
            .named("spark-export-parquet", "As `main-export-parquet`"),
        csvToParquet(rows)
            .besideSpark("parquet")
            .named("spark-csv-parquet", "As `main-csv-parquet`"),
        new Route(rows, POSTGRES, POSTGRES)
            .besideSpark("loaded")
            .named("spark-transfer", "As `main-transfer`"));
  }

  /** The routes that real factories have most often. */
  List<Job> common() {
    Rows rows = sizes.third();
    return List.of(
        new Route(rows, BINARY.on(BLOB), BINARY.on(BLOB))
            .beside("rclone", "rclone copy blob:bench/$IN blob:bench/out")
            .named("common-blob-blob", "A file of %s rows, Blob to Blob"),
        new Route(rows, CSV.on(BLOB), PARQUET.on(BLOB))
            .typed()
            .beside(
                "rclone and polars",
                "rclone copyto blob:bench/$IN out/rows.csv; peer convert out/rows.csv"
                    + " out/rows.parquet; rclone copy out/rows.parquet blob:bench/out")
            .named("common-blob-parquet", "%s rows, CSV to typed Parquet in Blob"),
        new Route(rows, POSTGRES, CSV.on(BLOB))
            .beside(
                "psql into rclone",
                "psql -c \"COPY $IN TO STDOUT (FORMAT csv, HEADER)\" | rclone rcat"
                    + " blob:bench/out/rows.csv")
            .named("common-export-blob", "%s rows, PostgreSQL to CSV in Blob"),
        new Route(rows, CSV.on(BLOB), POSTGRES)
            .beside(
                "rclone into psql", "rclone cat blob:bench/$IN | postgres_load loaded /dev/stdin")
            .named("common-blob-load", "%s rows, CSV in Blob to PostgreSQL"),
        new Route(sizes.sixth(), new RestEnd(), FileEnd.of(Format.PAGES))
            .set(
                "/source",
                object(
                    "{'paginationRules': {'AbsoluteUrl': '$.next'}, 'requestInterval':"
                        + " '00:00:00'}"))
            .beside("Python's urllib", "peer pages $WEB/$IN >out/rows.json")
            .named("common-rest-json", "%s records in linked pages, REST to JSON"),
        new Route(sizes.large(), BINARY.on(HTTP), BINARY)
            .beside("curl", "curl -sSf $WEB/$IN -o out/rows.csv")
            .named("common-http", "A file of %s rows, HTTP to a folder"));
  }

  List<Job> databases() {
    Rows documents = Shape.LINEITEM.rows(sizes.rows() / 40);
    return List.of(
        new Route(sizes.sixth(), CSV, POSTGRES.furnishedBy("postgres_half_fill"))
            .set(
                "/sink",
                object(
                    "{'writeMethod': 'Upsert', 'upsertSettings': {'keys': ['orderkey',"
                        + " 'linenumber']}}"))
            .beside("psql with `MERGE`", "copy_and_merge")
            .named("database-upsert", "%s rows, half of them new, CSV to PostgreSQL"),
        new Route(sizes.third(), MARIADB, CSV)
            .beside("`mariadb --quick`", "mariadb bench -e \"SELECT * FROM $IN\" >out/rows.tsv")
            .named("database-mariadb-export", "%s rows, MariaDB to CSV"),
        new Route(sizes.sixth(), CSV, MARIADB)
            .beside("`LOAD DATA LOCAL`", "mariadb_load loaded $IN")
            .named("database-mariadb-load", "%s rows, CSV to MariaDB"),
        new Route(documents, MONGODB, JSON)
            .beside("mongoexport", "mongodb_export $IN")
            .named("database-mongodb-export", "%s documents, MongoDB to JSON"),
        // mongoimport uses no transaction either.
        new Route(documents, JSON, MONGODB)
            .set("/sink", object("{'millrace': {'allOrNothing': false}}"))
            .beside("mongoimport", "mongodb_load loaded $IN")
            .named("database-mongodb-load", "%s documents, JSON to MongoDB"),
        new Route(sizes.third(), SQLITE, CSV)
            .beside("sqlite3", "sqlite_export $IN")
            .named("database-jdbc-export", "%s rows, SQLite by JDBC to CSV"),
        new Route(sizes.sixth(), CSV, SQLITE)
            .beside("sqlite3", "sqlite_load loaded $IN")
            .named("database-jdbc-load", "%s rows, CSV to SQLite by JDBC"),
        new Route(sizes.usual(), STANDIN, CSV)
            .beside("DuckDB", "duckdb_export $IN")
            .named("database-stand-in-export", "%s rows, the stand-in to CSV"),
        new Route(sizes.usual(), CSV, STANDIN)
            .beside("DuckDB", "duckdb_load loaded $IN")
            .named("database-stand-in-load", "%s rows, CSV to the stand-in"));
  }

  List<Job> formats() {
    return List.of(
        byPolars(sizes.usual(), PARQUET, CSV)
            .named("format-parquet-csv", "%s rows, Parquet to CSV"),
        new Route(sizes.usual(), JSON, PARQUET)
            .beside("DuckDB", "duckdb_json_to_parquet")
            .named("format-json-parquet", "%s rows, JSON to Parquet"),
        byPolars(sizes.third(), AVRO, PARQUET)
            .named("format-avro-parquet", "%s rows, snappy Avro to Parquet"),
        byPolars(sizes.third(), PARQUET, AVRO)
            .named("format-parquet-avro", "%s rows, Parquet to snappy Avro"),
        new Route(sizes.small(), FileEnd.of(Format.EXCEL), CSV)
            .beside("polars with calamine", "peer convert $IN out/rows.csv")
            .named("format-excel-csv", "%s rows, Excel to CSV"),
        new Route(sizes.small(), FileEnd.of(Format.XML), CSV)
            .unnested()
            .beside("lxml", "peer xml_to_csv $IN")
            .named("format-xml-csv", "%s rows, XML to CSV"));
  }

  List<Job> codecs() {
    Rows rows = sizes.third();
    Rows few = sizes.sixth();
    return List.of(
        byPolars(sizes.usual(), CSV.with("gzip"), JSON)
            .typed()
            .named("codec-gzip-read", "%s rows, gzip CSV to JSON"),
        new Route(few, PARQUET.with("brotli"), CSV.with("gzip"))
            .beside("polars into pigz", "peer convert $IN - | pigz >out/rows.csv.gz")
            .named("codec-gzip-write", "%s rows, brotli Parquet to gzip CSV"),
        unpack(rows, "bzip2", "lbzip2", "lbzip2 -dc $IN >out/rows")
            .named("codec-bzip2-read", "A file of %s rows, from bzip2"),
        pack(few, "bzip2", "lbzip2").named("codec-bzip2-write", "A file of %s rows, to bzip2"),
        unpack(sizes.usual(), "deflate", "pigz", "pigz -dc $IN >out/rows")
            .named("codec-deflate-read", "A file of %s rows, from deflate"),
        pack(few, "deflate", "pigz").named("codec-deflate-write", "A file of %s rows, to deflate"),
        unpack(sizes.usual(), "ZipDeflate", "pigz", "pigz -dc $IN >out/rows")
            .named("codec-zip-read", "A file of %s rows, from zip"),
        pack(few, "ZipDeflate", "pigz").named("codec-zip-write", "A file of %s rows, to zip"),
        unpack(sizes.usual(), "Tar", "tar", "tar -xf $IN -C out")
            .named("codec-tar-read", "A file of %s rows, from tar"),
        pack(sizes.usual(), "Tar", "tar").named("codec-tar-write", "A file of %s rows, to tar"),
        recompress(sizes.usual(), "gzip", "lz4"),
        recompress(sizes.usual(), "lz4", "zstd"),
        recompress(rows, "zstd", "gzip"));
  }

  List<Job> stores() {
    Rows rows = sizes.usual();
    return List.of(
        new Route(sizes.large(), BINARY, BINARY)
            .beside("cp", "cp $IN out")
            .named("store-folder", "A file of %s rows, folder to folder"),
        download(rows, S3, "rclone", "rclone copy s3:bench/$IN out"),
        new Route(rows, BINARY, BINARY.on(S3))
            .beside("rclone", "rclone copy $IN s3:bench/out")
            .atMost(1.2)
            .named("store-s3-write", "A file of %s rows, to S3"),
        new Route(sizes.sixth(), SMALL_FILES, SMALL_FILES.on(S3))
            .beside("rclone", "rclone copy $IN s3:bench/out")
            .atMost(1.2)
            .named("store-s3-files", "%s rows in files of 100, to S3"),
        download(sizes.third(), SFTP, "rclone", "rclone copy sftp:$IN out"),
        upload(sizes.third(), SFTP, "rclone", "rclone copy $IN sftp:out"),
        download(rows, FTP, "curl", "curl -sSf $FTP/$IN -o out/rows.csv"),
        upload(rows, FTP, "curl", "curl -sSf -T $IN $FTP/out/"),
        download(sizes.third(), SMB, "rclone", "rclone copy $SHARE/$IN out"),
        upload(sizes.third(), SMB, "rclone", "rclone copy $IN $SHARE/out"));
  }

  List<Job> shapes() {
    long third = sizes.third().count();
    Rows skewed = Shape.SKEWED.rows(third);
    String inRanges = "SELECT * FROM " + skewed.name() + " WHERE ?AdfRangePartitionCondition";
    String query = "SELECT * FROM " + sizes.usual().name() + " WHERE quantity > 25";
    return List.of(
        csvToParquet(Shape.WIDE.rows(third / 10))
            .named("shape-wide", "%s rows of 300 columns, CSV to typed Parquet"),
        csvToParquet(Shape.TEXT.rows(third / 4))
            .named(
                "shape-text-read",
                "%s long texts in five scripts, with quotes and line breaks, CSV to Parquet"),
        export(Shape.TEXT.rows(third / 4))
            .named("shape-text-write", "The same texts, PostgreSQL to CSV"),
        exportParquet(Shape.SPARSE.rows(third))
            .named("shape-nulls", "%s rows of 40 columns, 95%% NULL, PostgreSQL to Parquet"),
        csvToParquet(Shape.TYPED.rows(2 * third))
            .named(
                "shape-types-read",
                "%s rows of timestamps, UUIDs and wide decimals, CSV to Parquet"),
        export(Shape.TYPED.rows(2 * third))
            .named("shape-types-write", "The same rows, PostgreSQL to CSV"),
        load(Shape.TYPED.rows(third), POSTGRES)
            .named("shape-types-load", "%s such rows, CSV to PostgreSQL"),
        csvToParquet(Shape.FLOATS.rows(2 * third))
            .named("shape-floats-read", "%s rows of eight doubles, CSV to Parquet"),
        byPolars(Shape.FLOATS.rows(2 * third), PARQUET, CSV)
            .named("shape-floats-write", "The same rows, Parquet to CSV"),
        new Route(sizes.usual(), FileEnd.of(Format.AMERICAN_CSV), PARQUET)
            .typed()
            .set("/translator/typeConversionSettings", object("{'culture': 'en-US'}"))
            .beside("DuckDB", "duckdb_csv_to_parquet \"dateformat = '%m/%d/%Y'\"")
            .named("shape-dates", "%s rows with dates such as 1/31/1995, CSV to typed Parquet"),
        load(Shape.LINEITEM.rows(10), POSTGRES)
            .named("shape-ten-rows", "%s rows, CSV to PostgreSQL"),
        new Route(sizes.third(), SMALL_FILES, SMALL_FILES)
            .beside("cp", "cp -r $IN out")
            .named("shape-files", "%s rows in files of 100, folder to folder"),
        byPolars(sizes.third(), FileEnd.of(Format.CSV_FILES), PARQUET)
            .typed()
            .named("shape-files-merged", "The same files, CSV to one typed Parquet file"),
        export(skewed)
            .set("/source", Json.object().put("query", inRanges))
            .set(
                "/source",
                object(
                    "{'partitionOption': 'DynamicRange', 'partitionSettings':"
                        + " {'partitionColumnName': 'orderkey'}}"))
            .named("shape-skewed", "%s rows in ranges of a skewed key, PostgreSQL to CSV"),
        load(sizes.sixth(), POSTGRES.furnishedBy("postgres_index"))
            .named("shape-indexes", "%s rows, CSV to a PostgreSQL table with three indexes"),
        new Route(sizes.usual(), POSTGRES, CSV)
            .set("/source", Json.object().put("query", query))
            .beside(
                "One psql stream",
                "psql -c '\\copy (" + query + ") TO out/rows.csv (FORMAT csv, HEADER)'")
            .named("shape-query", "A query for half of %s rows, PostgreSQL to CSV"),
        new Route(sizes.usual(), FileEnd.of(Format.FLAWED_CSV), PARQUET)
            .typed()
            .set("", object("{'enableSkipIncompatibleRow': true}"))
            .beside("DuckDB", "duckdb_csv_to_parquet 'ignore_errors = true'")
            .named("shape-bad-rows", "%s rows, 1%% of them skipped, CSV to typed Parquet"));
  }

  /** These show that memory is flat. */
  List<Job> tenfold() {
    return List.of(
        csvToParquet(Shape.LINEITEM.rows(10 * sizes.usual().count()))
            .atMost(0.5)
            .once()
            .named("tenfold-csv-parquet", "%s rows, CSV to typed Parquet"),
        load(sizes.large(), POSTGRES)
            .atMost(0.7)
            .once()
            .named("tenfold-load", "%s rows, CSV to PostgreSQL"),
        export(sizes.large())
            .atMost(1.3)
            .once()
            .named("tenfold-export", "%s rows, PostgreSQL to CSV"));
  }

  static Route export(Rows rows) {
    return new Route(rows, POSTGRES, CSV).beside("Two psql streams", "in_two_streams export_half");
  }

  /** Two streams would be faster, but not atomic. */
  static Route load(Rows rows, TableEnd table) {
    return new Route(rows, CSV, table).beside("One psql stream", "postgres_load loaded $IN");
  }

  private static Route exportParquet(Rows rows) {
    return new Route(rows, POSTGRES, PARQUET).beside("ADBC", "adbc parquet $IN");
  }

  private static Route csvToParquet(Rows rows) {
    return byPolars(rows, CSV, PARQUET).typed();
  }

  private static Route byPolars(Rows rows, FileEnd source, FileEnd sink) {
    String script = "peer convert $IN out/rows." + sink.format().extension + " " + sink.codec();
    return new Route(rows, source, sink).beside("polars", script);
  }

  private static Job recompress(Rows rows, String from, String to) {
    return byPolars(rows, PARQUET.with(from), PARQUET.with(to))
        .named("codec-parquet-" + to, "%s rows, " + from + " Parquet to " + to);
  }

  private static Route unpack(Rows rows, String codec, String peer, String script) {
    return new Route(rows, BINARY.with(codec), BINARY).beside(peer, script);
  }

  private static Route pack(Rows rows, String codec, String peer) {
    return new Route(rows, BINARY, BINARY.with(codec))
        .beside(peer, "CODEC=" + codec + " pack $IN out/rows");
  }

  private static Job download(Rows rows, Service store, String peer, String script) {
    return new Route(rows, BINARY.on(store), BINARY)
        .beside(peer, script)
        .named("store-" + store.word() + "-read", "A file of %s rows, from " + store.title());
  }

  private static Job upload(Rows rows, Service store, String peer, String script) {
    return new Route(rows, BINARY, BINARY.on(store))
        .beside(peer, script)
        .named("store-" + store.word() + "-write", "A file of %s rows, to " + store.title());
  }
}
