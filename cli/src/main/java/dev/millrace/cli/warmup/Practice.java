package dev.millrace.cli.warmup;

import dev.millrace.cli.Main;
import dev.millrace.cli.Terminal;
import dev.millrace.cli.warmup.PracticeFactory.Dataset;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;

/** Runs commands, in a home of its own, so that the JVM can record what they load and link. */
final class Practice {
  private final Path folder;
  private final Path examples;
  private final PracticeFactory factory;
  private final String files;

  Practice(Path folder, Path examples) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.examples = examples;
    this.factory = new PracticeFactory(folder.resolve("factory"));
    this.files =
        factory.linkedService("FileServer", Json.write(Json.object().put("host", path(""))));
    writeOrders(Files.createDirectories(folder.resolve("raw")).resolve("orders.csv"));
  }

  /** Each class that these load is ready when a command starts, but makes every start slower. */
  void everyday() throws IOException {
    String landing =
        """
        {"linkedServices": {"Landing": {"type": "FileServer", "typeProperties": {"host": %s}}}}
        """
            .formatted(Json.write(Json.NODES.stringNode(path(""))));
    Files.writeString(folder.resolve("env.json"), landing);
    run("run", example("csv-to-parquet"), "ConvertOrders", "--env", path("env.json"));
    run("run", example("control-flow"), "PlanDays", "--json");
    Dataset orders = csv("raw", "orders.csv");
    Dataset parquet = file("Parquet", "orders.parquet", "");
    run(factory.copy(orders, parquet));
    run(factory.copy(parquet, csv("out", "orders.csv")));
    run(factory.copy(file("Binary", "orders.parquet", ""), file("Binary", "copy", "")));

    String database =
        factory.linkedService(
            "PostgreSqlV2",
            """
            {"server": "127.0.0.1", "port": %d, "database": "a", "username": "a", "password": "practice"}
            """
                .formatted(PracticeSignIn.listen()));
    Dataset table =
        factory.dataset(database, "PostgreSqlV2Table", "PostgreSqlV2", "{\"table\": \"a\"}");
    // It fails, since that server hangs up.
    execute(Writer.nullWriter(), factory.copy(orders, table));
  }

  /** What these load costs nothing until a command needs it. */
  void occasional() throws IOException, GeneralSecurityException {
    String export = example("export-all-tables");
    run("run", export, "ExportAsCsv", "--local");
    run("run", export, "ExportAsJson", "--local", "--json");
    run("run", example("scheduled-upsert"), "UpsertUsers", "--local");
    run("run", example("slowly-changing-dimension"), "LoadCustomers", "--local");
    run("sql", export, "Database", "SELECT * FROM Sales.Product", "--local");
    run("validate", example("slowly-changing-dimension"));
    run("validate", example("scheduled-upsert"));
    run("validate", example("control-flow"), "--json");
    run("preview", example("csv-to-parquet"), "RawOrders", "--local");
    run("eval", "@formatDateTime(utcNow(), 'yyyy-MM-dd')");
    run("runs", "list");
    run("copy", path("raw/orders.csv"), path("orders.json"));
    run("copy", path("orders.json"), path("orders.csv.gz"));
    for (String codec : List.of("zstd", "lz4")) {
      Dataset packed = file("Parquet", codec, ", \"compressionCodec\": \"" + codec + "\"");
      run(factory.copy(csv("raw", "orders.csv"), packed));
      run(factory.copy(packed, file("Avro", "orders.avro", "")));
    }
    run(factory.copy(file("Avro", "orders.avro", ""), csv("out", "orders.csv")));
    try (PracticeWeb web = new PracticeWeb();
        PracticeSftp sftp = new PracticeSftp(folder)) {
      useStores(web.url(), sftp.settings());
    }
  }

  private void useStores(String url, String sftp) throws IOException {
    String s3 =
        """
        {"serviceUrl": "%s", "accessKeyId": "practice", "secretAccessKey": "unchecked"}
        """
            .formatted(url);
    String blob =
        """
        {"connectionString": "AccountName=practice;AccountKey=cHJhY3RpY2U=;BlobEndpoint=%s/practice"}
        """
            .formatted(url);
    String web = "{\"url\": \"" + url + "\", \"authenticationType\": \"Anonymous\"}";
    for (Dataset file :
        List.of(
            inStore("AmazonS3Compatible", s3, "\"bucketName\": \"files\""),
            inStore("AzureBlobStorage", blob, "\"container\": \"files\""),
            inStore("Sftp", sftp, "\"folderPath\": \"raw\""))) {
      run(factory.copy(file, file));
    }
    Dataset page = inStore("HttpServer", web, "\"relativeUrl\": \"a\"");
    run(factory.copy(page, file("Binary", "page", "")));
    String api = factory.linkedService("RestService", web);
    run(factory.copy(factory.dataset(api, "RestResource", "Rest", "{}"), file("Json", "rows", "")));
  }

  private Dataset inStore(String type, String settings, String place) throws IOException {
    String location =
        "{\"location\": {\"type\": \"%sLocation\", \"fileName\": \"orders.csv\", %s}}"
            .formatted(type, place);
    return factory.dataset(factory.linkedService(type, settings), "Binary", "Binary", location);
  }

  private Dataset csv(String place, String name) throws IOException {
    return file("DelimitedText", place, name, ", \"firstRowAsHeader\": true");
  }

  private Dataset file(String format, String name, String more) throws IOException {
    return file(format, "out", name, more);
  }

  private Dataset file(String format, String place, String name, String more) throws IOException {
    String settings =
        """
        {"location": {"type": "FileServerLocation", "folderPath": "%s", "fileName": "%s"}%s}
        """
            .formatted(place, name, more);
    return factory.dataset(files, format, format, settings);
  }

  /** Large enough to be copied in several splits. */
  private static void writeOrders(Path file) throws IOException {
    String row = "1,\"" + "Gate, Yard ".repeat(20) + "\",9.50,2026-01-02 03:04:05,2026-01-02\n";
    Files.writeString(file, "id,customer,total,placed,shipped\n" + row.repeat(40_000));
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private String example(String name) {
    return examples.resolve(name).toString();
  }

  /** A failure only leaves less recorded, so it goes to the build's log. */
  private void run(String... arguments) {
    StringWriter said = new StringWriter();
    if (execute(said, arguments) != 0) {
      System.err.println("A practice failed: " + String.join(" ", arguments) + "\n" + said);
    }
  }

  private int execute(Writer output, String... arguments) {
    PrintWriter out = new PrintWriter(output);
    Map<String, String> variables = Map.of("MILLRACE_HOME", path("home"));
    return Main.execute(
        new Terminal(InputStream.nullInputStream(), out, out, false, variables), arguments);
  }
}
