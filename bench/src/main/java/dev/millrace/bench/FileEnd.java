package dev.millrace.bench;

import static dev.millrace.bench.Definitions.object;

import dev.millrace.spi.Json;
import java.io.IOException;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Files in a store.
 *
 * @param codec as ADF names it, or empty
 */
record FileEnd(Service service, Format format, String codec) implements End {
  private static final Map<String, String> PACKED_EXTENSIONS =
      Map.of("gzip", ".gz", "bzip2", ".bz2", "deflate", ".zz", "ZipDeflate", ".zip", "Tar", ".tar");

  /** In the workspace's folder, with the format's default compression. */
  static FileEnd of(Format format) {
    return new FileEnd(Service.FILES, format, "");
  }

  FileEnd on(Service store) {
    return new FileEnd(store, format, codec);
  }

  FileEnd with(String compression) {
    return new FileEnd(service, format, compression);
  }

  @Override
  public String fill(Workspace workspace, Rows rows) throws IOException {
    String variant = format.compressesInside() && !codec.isEmpty() ? "." + codec : "";
    String path = "in/" + rows.name() + variant + "." + extension();
    String script =
        isPacked()
            ? "pack " + of(format).fill(workspace, rows) + " " + path
            : format.maker + " " + path;
    workspace.once(path, rows.command(workspace, script).with("CODEC", codec)::run);
    if (isCloud()) {
      String upload = "rclone copyto %s %s/%1$s".formatted(path, bucket());
      workspace.once(upload, workspace.command(upload)::run);
    }
    return path;
  }

  @Override
  public ObjectNode source(String input) {
    if (service == Service.HTTP) {
      return dataset(object("{'type': 'HttpServerLocation', 'relativeUrl': '%s'}", input));
    }
    return format.isMany() ? dataset(input, "") : dataset("in", input.substring("in/".length()));
  }

  @Override
  public ObjectNode sink() {
    boolean keepsNames = format.type.equals("Binary") && !isPacked();
    return dataset("out", keepsNames ? "" : "rows." + extension());
  }

  @Override
  public String kind() {
    return format.type;
  }

  @Override
  public void clear(Workspace workspace, Rows rows) throws IOException {
    if (isCloud()) {
      workspace.command("rclone delete " + out()).run();
    }
    workspace.clearOutput();
  }

  @Override
  public Command check(Workspace workspace, Rows rows) throws IOException {
    String download = isCloud() ? "rm -r out; rclone copy " + out() + " out; " : "";
    return rows.command(workspace, download + format.checker).with("CODEC", codec);
  }

  /** The folder that it writes to, as rclone reaches it quickest. */
  String out() {
    return isCloud() ? bucket() + "/out/" : "out";
  }

  private boolean isPacked() {
    return !codec.isEmpty() && !format.compressesInside();
  }

  private String extension() {
    return format.extension + (isPacked() ? PACKED_EXTENSIONS.get(codec) : "");
  }

  /** Whether its files are elsewhere than in the workspace's folder. */
  private boolean isCloud() {
    return service == Service.BLOB || service == Service.S3;
  }

  private String bucket() {
    return service.word() + ":bench";
  }

  private ObjectNode dataset(String folder, String file) {
    ObjectNode location =
        switch (service) {
          case BLOB -> object("{'type': 'AzureBlobStorageLocation', 'container': 'bench'}");
          case S3 -> object("{'type': 'AmazonS3CompatibleLocation', 'bucketName': 'bench'}");
          case SFTP -> object("{'type': 'SftpLocation'}");
          case FTP -> object("{'type': 'FtpServerLocation'}");
          default -> object("{'type': 'FileServerLocation'}");
        };
    location.put("folderPath", folder);
    return dataset(file.isEmpty() ? location : location.put("fileName", file));
  }

  private ObjectNode dataset(ObjectNode location) {
    return Json.object()
        .put("type", format.type)
        .set("typeProperties", format.settings(codec).set("location", location));
  }
}
