package dev.millrace.connectors.s3;

import static java.util.Objects.requireNonNullElse;
import static software.amazon.awssdk.http.SdkHttpMethod.DELETE;
import static software.amazon.awssdk.http.SdkHttpMethod.GET;
import static software.amazon.awssdk.http.SdkHttpMethod.HEAD;

import dev.millrace.connectors.objects.Metadata;
import dev.millrace.connectors.objects.ObjectClient;
import dev.millrace.connectors.objects.ObjectPath;
import dev.millrace.connectors.objects.RequestFailure;
import dev.millrace.connectors.objects.Uploader;
import dev.millrace.spi.file.FileEntry;
import java.io.OutputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Finds, reads and deletes objects. A key that ends in a slash marks a folder. */
record S3Objects(S3Connection connection) implements ObjectClient {

  private Page buckets(@Nullable String page) {
    Element listed =
        connection
            .onBucket(GET, "")
            .parameter("continuation-token", requireNonNullElse(page, ""))
            .ask("ListAllMyBucketsResult");
    List<FileEntry> entries = new ArrayList<>();
    for (Element group : listed.all("Buckets")) {
      for (Element bucket : group.all("Bucket")) {
        String created = bucket.find("CreationDate");
        entries.add(
            ObjectPath.of(bucket.require("Name")).folder(created.isEmpty() ? null : time(created)));
      }
    }
    String next = listed.find("ContinuationToken");
    return new Page(entries, next.isEmpty() ? null : next);
  }

  @Override
  public FileEntry describe(ObjectPath path) {
    UnaryOperator<String> headers = connection.request(HEAD, path).send();
    return path.file(
        size(headers.apply("Content-Length")),
        time(headers.apply("Last-Modified"), DateTimeFormatter.RFC_1123_DATE_TIME),
        null,
        headers.apply("ETag"));
  }

  @Override
  public Page list(Query query, @Nullable String page) {
    if (query.folder().isRoot()) {
      return buckets(page);
    }
    String bucket = query.folder().container();
    Element listed =
        connection
            .onBucket(GET, bucket)
            .parameter("list-type", "2")
            .parameter("prefix", query.prefix())
            .parameter("delimiter", query.isDeep() ? "" : "/")
            .parameter("max-keys", Integer.toString(query.pageSize()))
            .parameter("continuation-token", requireNonNullElse(page, ""))
            .parameter("encoding-type", "url")
            .ask("ListBucketResult");
    // Not every store encodes names when it is asked to.
    UnaryOperator<String> decode =
        listed.find("EncodingType").equals("url") ? SdkHttpUtils::urlDecode : name -> name;
    List<FileEntry> entries = new ArrayList<>();
    for (Element folder : listed.all("CommonPrefixes")) {
      entries.add(query.folder().prefix(decode.apply(folder.require("Prefix"))));
    }
    for (Element object : listed.all("Contents")) {
      String key = decode.apply(object.require("Key"));
      entries.add(
          key.endsWith("/")
              ? query.folder().prefix(key)
              : new ObjectPath(bucket, key)
                  .file(
                      size(object.find("Size")),
                      time(object.find("LastModified")),
                      null,
                      object.find("ETag")));
    }
    boolean hasMore = Boolean.parseBoolean(listed.find("IsTruncated").strip());
    String next = listed.find("NextContinuationToken");
    if (hasMore && next.isEmpty()) {
      throw new RequestFailure(
          RequestFailure.Kind.REFUSED,
          "",
          "The store gave part of the listing and no way to go on. It must support ListObjectsV2.");
    }
    return new Page(entries, hasMore ? next : null);
  }

  @Override
  public void read(FileEntry file, long offset, int length, OutputStream into) {
    connection
        .request(GET, ObjectPath.of(file.path()))
        .header("If-Match", '"' + file.version() + '"')
        .header("Range", "bytes=" + offset + "-" + (offset + length - 1))
        .send(into);
  }

  @Override
  public void makeFolder(ObjectPath path) {
    connection.makeBucket(path.containerToMake());
  }

  @Override
  public boolean delete(FileEntry entry) {
    ObjectPath path = ObjectPath.of(entry.path());
    String key = entry.isFolder() ? path.key() + "/" : path.key();
    connection.request(DELETE, new ObjectPath(path.container(), key)).send();
    return true;
  }

  @Override
  public boolean noticesMissing() {
    return false;
  }

  static Instant time(String text) {
    return time(text, DateTimeFormatter.ISO_OFFSET_DATE_TIME);
  }

  private static Instant time(String text, DateTimeFormatter format) {
    try {
      return format.parse(text.strip(), Instant::from);
    } catch (DateTimeParseException malformed) {
      throw Element.malformed();
    }
  }

  private static long size(String text) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException malformed) {
      throw Element.malformed();
    }
  }

  @Override
  public Uploader uploader(ObjectPath folder, String name, Metadata metadata) {
    return new S3Uploader(connection, folder.child(name), metadata);
  }

  @Override
  public String adviceOnAccess() {
    return "Check 'accessKeyId' and 'secretAccessKey', that a 'sessionToken' has not expired, and"
        + " that the key's policy allows this.";
  }
}
