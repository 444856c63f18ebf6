package dev.millrace.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Plays S3, Blob storage and a web server on loopback. Every file there holds the same JSON, and
 * whatever is sent is dropped.
 */
final class PracticeWeb implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String FILE = "[{\"id\": 1, \"name\": \"practice\"}]";

  private final HttpServer server;

  /** From now on this process uses no proxy of the user's. */
  PracticeWeb() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), 0), 0);
    server.createContext("/", PracticeWeb::answer);
    server.start();
    // The SDKs take a proxy from the environment unless these name one.
    System.setProperty("http.proxyHost", LOOPBACK);
    System.setProperty("http.proxyPort", Integer.toString(server.getAddress().getPort()));
    System.setProperty("http.nonProxyHosts", LOOPBACK);
  }

  String url() {
    return "http://" + LOOPBACK + ":" + server.getAddress().getPort();
  }

  private static void answer(HttpExchange call) throws IOException {
    try (call) {
      call.getRequestBody().transferTo(OutputStream.nullOutputStream());
      String method = call.getRequestMethod();
      String root =
          method.equals("GET") ? "ListMultipartUploadsResult" : "InitiateMultipartUploadResult";
      boolean isUpload = String.valueOf(call.getRequestURI().getQuery()).contains("upload");
      byte[] body =
          (isUpload ? "<" + root + "><UploadId>1</UploadId></" + root + ">" : FILE).getBytes(UTF_8);
      call.getResponseHeaders().set("ETag", "\"1\"");
      call.getResponseHeaders().set("Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT");
      call.getResponseHeaders().set("Content-Length", Integer.toString(body.length));
      call.sendResponseHeaders(200, method.equals("HEAD") ? -1 : body.length);
      if (!method.equals("HEAD")) {
        call.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
