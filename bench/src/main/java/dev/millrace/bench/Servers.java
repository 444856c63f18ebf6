package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.millrace.spi.Json;
import dev.millrace.testkit.AzuriteServer;
import dev.millrace.testkit.FtpServer;
import dev.millrace.testkit.MariaDbServer;
import dev.millrace.testkit.MinioServer;
import dev.millrace.testkit.MongoDbServer;
import dev.millrace.testkit.PostgresServer;
import dev.millrace.testkit.SambaServer;
import dev.millrace.testkit.SftpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts each {@link Service}, on the loopback address. PostgreSQL and MariaDB have their default,
 * durable settings. The servers of SFTP, FTP, SMB and HTTP serve the workspace's own folder.
 */
final class Servers {
  private static final String HOST = "127.0.0.1";

  private Servers() {}

  static String folder(Workspace workspace) {
    return Json.write(Json.object().put("host", workspace.folder().toString()));
  }

  static String azurite(Workspace workspace) throws IOException {
    AzuriteServer server = AzuriteServer.shared();
    remote(
        workspace,
        Service.BLOB,
        object(
            "{'type': 'azureblob', 'account': '%s', 'key': '%s', 'endpoint': '%s'}",
            AzuriteServer.ACCOUNT, AzuriteServer.KEY, server.endpoint()));
    workspace.command("rclone mkdir blob:bench").run();
    return Json.write(object("{'connectionString': '%s'}", server.connectionString()));
  }

  static String minio(Workspace workspace) throws IOException {
    MinioServer server = MinioServer.shared();
    remote(
        workspace,
        Service.S3,
        object(
            "{'type': 's3', 'provider': 'Minio', 'endpoint': '%s', 'region': '%s',"
                + " 'access_key_id': '%s', 'secret_access_key': '%s'}",
            server.endpoint(), MinioServer.REGION, MinioServer.KEY_ID, server.secret()));
    workspace.command("rclone mkdir s3:bench").run();
    return server.typeProperties();
  }

  static String sftp(Workspace workspace) throws IOException {
    SftpServer server = new SftpServer(workspace.folder());
    remote(
        workspace,
        Service.SFTP,
        account(workspace, "sftp", server.port(), SftpServer.USER, SftpServer.PASSWORD)
            .put("shell_type", "none"));
    return Json.write(
        login(server.port(), SftpServer.USER, SftpServer.PASSWORD)
            .put("hostKeyFingerprint", server.fingerprint()));
  }

  static String ftp(Workspace workspace) throws IOException {
    FtpServer server = new FtpServer(workspace.folder(), false);
    workspace.define(
        "FTP",
        "ftp://%s:%s@%s:%d".formatted(FtpServer.USER, FtpServer.PASSWORD, HOST, server.port()));
    return Json.write(
        login(server.port(), FtpServer.USER, FtpServer.PASSWORD).put("enableSsl", false));
  }

  static String samba(Workspace workspace) throws IOException {
    SambaServer server = SambaServer.shared();
    String host = server.host(workspace.folder());
    URI share = URI.create(host);
    remote(
        workspace,
        Service.SMB,
        account(workspace, "smb", share.getPort(), SambaServer.USER, server.password()));
    workspace.define("SHARE", "smb:" + share.getPath().substring(1));
    return Json.write(
        Json.object()
            .put("host", host)
            .put("userId", SambaServer.USER)
            .put("password", server.password()));
  }

  static String web(Workspace workspace) {
    // Or it holds back the end of many an answer for 40 ms, on a connection that is used again.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            workspace.folder(),
            SimpleFileServer.OutputLevel.NONE);
    server.start();
    String url = "http://" + HOST + ":" + server.getAddress().getPort();
    workspace.define("WEB", url);
    return Json.write(object("{'url': '%s', 'authenticationType': 'Anonymous'}", url));
  }

  static String postgres(Workspace workspace) throws IOException {
    // Vacuuming what one run has loaded would slow down whichever run came next.
    PostgresServer server = PostgresServer.start("-c autovacuum=off");
    workspace.addToPath(server.program("psql"));
    workspace.define("PGHOST", PostgresServer.HOST);
    workspace.define("PGPORT", String.valueOf(server.port()));
    workspace.define("PGDATABASE", "postgres");
    workspace.define("PGUSER", PostgresServer.USER);
    workspace.define("PGPASSWORD", PostgresServer.PASSWORD);
    workspace.define("POSTGRES_JAR", jar("postgresql").toString());
    return server.typeProperties("postgres");
  }

  static String mariaDb(Workspace workspace) throws IOException {
    MariaDbServer server = MariaDbServer.start();
    workspace.define("MYSQL_TCP_PORT", String.valueOf(server.port()));
    workspace.define("MYSQL_USER", MariaDbServer.USER);
    workspace.define("MYSQL_PWD", MariaDbServer.PASSWORD);
    workspace.command("mariadb -e 'CREATE DATABASE bench'").run();
    return server.typeProperties("bench");
  }

  static String mongoDb(Workspace workspace) throws IOException {
    String address = MongoDbServer.shared().address();
    workspace.define("MONGODB", "mongodb://" + address + "/bench");
    workspace.command("peer mongodb initiate " + address).run();
    return Json.write(object("{'connectionString': 'mongodb://%s', 'database': 'bench'}", address));
  }

  static String sqlite(Workspace workspace) {
    workspace.define("MILLRACE_DRIVERS", String.valueOf(jar("sqlite-jdbc").getParent()));
    return Json.write(
        Json.object().put("url", "jdbc:sqlite:" + workspace.folder().resolve("rows.sqlite")));
  }

  /** Writes the environment that keeps the real folder under {@code --local}. */
  static String standIn(Workspace workspace) throws IOException {
    ObjectNode environment = Json.object();
    environment
        .withObject("/linkedServices/Files")
        .put("type", "FileServer")
        .set("typeProperties", Json.parse(folder(workspace)));
    Files.writeString(workspace.folder().resolve("local.json"), Json.write(environment));
    return Json.write(object("{'server': '%s', 'database': 'bench', 'username': 'bench'}", HOST));
  }

  private static Path jar(String artifact) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path", ""))
        .filter(jar -> jar.matches(".*/" + artifact + "-[\\d.]+jar"))
        .map(Path::of)
        .findFirst()
        .orElseThrow();
  }

  private static ObjectNode login(int port, String user, String password) {
    return object(
        "{'host': '%s', 'port': %d, 'userName': '%s', 'password': '%s'}",
        HOST, port, user, password);
  }

  private static ObjectNode account(
      Workspace workspace, String type, int port, String user, String password) throws IOException {
    String obscured = workspace.command("rclone obscure -- " + password).run();
    return object(
        "{'type': '%s', 'host': '%s', 'port': '%d', 'user': '%s', 'pass': '%s'}",
        type, HOST, port, user, obscured);
  }

  /** Sets up one of rclone's remotes, which is named after the service. */
  private static void remote(Workspace workspace, Service service, ObjectNode settings) {
    settings.forEachEntry((key, value) ->
        workspace.define(
            ("RCLONE_CONFIG_" + service + "_" + key).toUpperCase(Locale.ROOT), value.asString()));
  }
}
