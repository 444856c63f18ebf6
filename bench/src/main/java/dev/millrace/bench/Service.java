package dev.millrace.bench;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** A linked service, with the server behind it, which is started on first use. */
@SuppressWarnings("ImmutableEnumChecker") // The starters are static methods.
enum Service {
  FILES("Files", "FileServer", Servers::folder),
  BLOB("Blob", "AzureBlobStorage", Servers::azurite),
  S3("S3", "AmazonS3Compatible", Servers::minio),
  SFTP("Sftp", "Sftp", Servers::sftp),
  FTP("Ftp", "FtpServer", Servers::ftp),
  SMB("Smb", "FileServer", Servers::samba),
  HTTP("Http", "HttpServer", Servers::web),
  REST("Rest", "RestService", Servers::web),
  POSTGRES("Postgres", "PostgreSqlV2", Servers::postgres),
  MARIADB("MariaDb", "AzureMySql", Servers::mariaDb),
  MONGODB("MongoDb", "MongoDbV2", Servers::mongoDb),
  SQLITE("Sqlite", "Jdbc", Servers::sqlite),
  STANDIN("StandIn", "PostgreSqlV2", Servers::standIn);

  interface Starter {
    /** Defines the variables that the peers need, and returns the {@code typeProperties}. */
    String start(Workspace workspace) throws IOException;
  }

  private static final Pattern PORT = Pattern.compile("(?:127\\.0\\.0\\.1:|\"port\":)(\\d+)");

  private final String linkedService;
  private final String type;
  private final Starter starter;

  Service(String linkedService, String type, Starter starter) {
    this.linkedService = linkedService;
    this.type = type;
    this.starter = starter;
  }

  ObjectNode reference() {
    return Definitions.reference("LinkedService", linkedService);
  }

  /** The name of its functions in {@code ends.sh}, or of its remote in rclone. */
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A store's name in the description of a job. All but one are initials. */
  String title() {
    return this == BLOB ? "Blob" : name();
  }

  /** Starts it if need be, and adds it to the factory. */
  void link(Workspace workspace) throws IOException {
    workspace.write("linkedService", linkedService, properties(workspace));
  }

  /** As {@link #link}, but only an agent may connect to it. */
  void linkThroughAgent(Workspace workspace) throws IOException {
    ObjectNode runtime = Definitions.reference("IntegrationRuntime", "Nodes");
    workspace.write(
        "linkedService", linkedService, properties(workspace).set("connectVia", runtime));
  }

  /** As {@link #link}, by way of a {@link DelayLine}. Returns the peer, sent the same way. */
  Command linkFar(Workspace workspace, Command peer) throws IOException {
    String properties = Json.write(properties(workspace));
    Matcher address = PORT.matcher(properties);
    if (!address.find()) {
      return peer;
    }
    String near = "\\b" + address.group(1) + "\\b";
    String far = String.valueOf(DelayLine.before(Integer.parseInt(address.group(1))));
    workspace.write("linkedService", linkedService, Json.parse(properties.replaceAll(near, far)));
    return peer.withEachVariable(value -> value.replaceAll(near, far));
  }

  private ObjectNode properties(Workspace workspace) throws IOException {
    Path saved = workspace.folder().resolveSibling(linkedService + ".json");
    workspace.once(this, () -> Files.writeString(saved, starter.start(workspace)));
    return Json.object()
        .put("type", type)
        .set("typeProperties", Json.parse(Files.readString(saved)));
  }
}
