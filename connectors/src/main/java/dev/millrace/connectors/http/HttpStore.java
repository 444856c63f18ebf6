package dev.millrace.connectors.http;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.database.Staging;
import dev.millrace.connectors.http.WebService.Request;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import dev.millrace.spi.file.FileStore;
import dev.millrace.spi.file.ReadSettings;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The files that one activity reads from a web server. Each is fetched once and whole, and set
 * aside on disk: formats open a file several times and at any offset, which a request cannot be
 * trusted to repeat.
 */
final class HttpStore implements FileStore {
  private static final Set<Integer> MISSING = Set.of(404, 410);
  private static final String UNNAMED = "index";

  private record Fetched(FileEntry entry, Fetch body) {}

  private final LinkedService linkedService;
  private final Function<Cancellation, WebService> services;
  private final Cancellation cancellation;
  private final WebService service;
  private final Settings settings;
  private final String relativeUrl;
  private final Map<String, Fetched> fetched = new HashMap<>();
  private @Nullable MillraceException missing;

  HttpStore(
      LinkedService linkedService, Function<Cancellation, WebService> services, Access access) {
    this.linkedService = linkedService;
    this.services = services;
    this.cancellation = access.cancellation();
    this.service = services.apply(cancellation);
    this.settings = access.storeSettings();
    this.relativeUrl = Json.text(access.location().json(), "relativeUrl");
  }

  static MillraceException readOnly(LinkedService service) {
    return MillraceException.unsupported(
            "Files on an HTTP server can only be read. To send rows to an API, use a RestService.")
        .at(service.toString());
  }

  @Override
  public synchronized Optional<FileEntry> find(String path) {
    if (missing == null && !fetched.containsKey(path)) {
      Request request = request(path);
      String place = linkedService + (path.isEmpty() ? "" : ", file '" + path + "'");
      Fetch body = new Fetch(services, request, place, cancellation);
      try {
        Fetch.Head head = body.head();
        String name = path.isEmpty() ? nameIn(request.address()) : path;
        Fetched file = new Fetched(describe(name, head.reply(), head.size()), body);
        fetched.put(path, file);
        fetched.put(file.entry().path(), file);
      } catch (MillraceException failure) {
        body.close();
        MillraceException placed = failure.at(place);
        if (!(failure instanceof WebService.Refusal refusal
            && MISSING.contains(refusal.status()))) {
          throw placed;
        }
        missing = placed;
      }
    }
    return Optional.ofNullable(fetched.get(path)).map(Fetched::entry);
  }

  /**
   * It is asked for names to suggest once a file is missing, where the server's own words say more.
   */
  @Override
  public synchronized List<FileEntry> list(String folder) {
    throw missing != null
        ? missing
        : MillraceException.unsupported(
                "An HTTP server has no folders to list. Name one file with 'relativeUrl'.")
            .at(linkedService.toString());
  }

  @Override
  public synchronized void expectOneRead(FileEntry file) {
    requireNonNull(fetched.get(file.path())).body().stopKeeping();
  }

  @Override
  public synchronized InputStream read(FileEntry file, long offset) {
    return requireNonNull(fetched.get(file.path())).body().open(offset);
  }

  @Override
  public Staging stage(String folder, String id) {
    throw readOnly(linkedService);
  }

  @Override
  public boolean settle(JsonNode prepared) {
    return false;
  }

  @Override
  public boolean delete(String path) {
    throw readOnly(linkedService);
  }

  @Override
  public synchronized void release() {
    fetched.values().forEach(file -> file.body().close());
    fetched.clear();
  }

  private Request request(String path) {
    if (settings.get(ReadSettings.DELETE_AFTER)) {
      throw settings.invalid(
          "Files on an HTTP server cannot be deleted. Remove 'deleteFilesAfterCompletion'.");
    }
    // Another store's dataset names a file by its path, in which these characters are plain text.
    String relative =
        relativeUrl.isEmpty() ? path.replace("%", "%25").replace("?", "%3F") : relativeUrl;
    URI address = service.address(relative, UnaryOperator.identity());
    String method = settings.get(ReadSettings.REQUEST_METHOD);
    String body =
        method.equals("GET")
            ? ""
            : settings.find(ReadSettings.REQUEST_BODY).map(Call::text).orElse("");
    return new Request(method, address, address, headers(), body);
  }

  /** ADF takes lines of text here, where its other connectors take an object. */
  private Map<String, String> headers() {
    JsonNode given = settings.find(ReadSettings.REQUEST_HEADERS).orElseGet(Json::object);
    if (!given.isString()) {
      return Call.headers(settings, ReadSettings.REQUEST_HEADERS);
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line : given.asString().lines().filter(each -> !each.isBlank()).toList()) {
      String[] sides = line.split(":", 2);
      if (sides.length < 2) {
        throw settings.invalid("Each line of 'additionalHeaders' must be 'Name: value'.");
      }
      Call.addHeader(headers, sides[0].strip(), sides[1], settings);
    }
    return headers;
  }

  private static FileEntry describe(String path, Reply reply, long size) {
    Instant modified = reply.time("Last-Modified").orElseGet(Instant::now);
    return new FileEntry(path, false, size, modified, null, modified.toString(), false);
  }

  private static String nameIn(URI address) {
    String name = address.getPath().replaceFirst("(?s).*[/\\\\]", "");
    return name.matches("\\.*") ? UNNAMED : name;
  }
}
