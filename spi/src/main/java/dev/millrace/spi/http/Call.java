package dev.millrace.spi.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.Json;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request as an activity defines it. Any part but the method may be secret.
 *
 * @param headers credentials included
 * @param tls a client certificate or a trust of the call's own; null for the usual
 * @param secrets texts, beside those in the URL and the headers, that no message may show
 */
public record Call(
    String method,
    URI uri,
    Map<String, String> headers,
    String body,
    Duration timeout,
    @Nullable SSLContext tls,
    List<String> secrets,
    Set<Option> options) {

  /** What few calls ask for. */
  public enum Option {
    /** The body is sent compressed. */
    GZIP_BODY,
    /** A redirect that would turn the POST into a GET, and so drop its body, is the answer. */
    MUST_DELIVER,
    /** No redirect or link is followed to another origin. */
    OWN_ORIGIN_ONLY
  }

  public static final Setting<JsonNode> HEADERS =
      Setting.json("headers", "An object of names and values.");
  public static final Setting<JsonNode> BODY =
      Setting.json("body", "Text, or JSON to send as text. A GET has none.");

  /** The client sets these to match what it really sends and can read. */
  private static final Set<String> CLIENTS_OWN =
      Set.of("content-length", "transfer-encoding", "connection", "expect", "accept-encoding");

  private static final Pattern HEADER_NAME = Pattern.compile("[-\\w!#$%&'*+.^`|~]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7E]*");
  private static final int SHORTEST_SECRET = 6;

  public Call(
      String method,
      URI uri,
      Map<String, String> headers,
      String body,
      Duration timeout,
      @Nullable SSLContext tls,
      List<String> secrets) {
    this(method, uri, headers, body, timeout, tls, secrets, Set.of());
  }

  /** The activity's headers, in a map that ignores letter case. */
  public static Map<String, String> headers(Settings activity) {
    return headers(activity, HEADERS);
  }

  public static Map<String, String> headers(Settings activity, Setting<JsonNode> setting) {
    JsonNode given = activity.find(setting).orElseGet(Json::object);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (given.isObject()) {
      given.forEachEntry((name, value) -> addHeader(headers, name, text(value), activity));
    } else if (!text(given).isEmpty() && !text(given).equals("[]")) {
      throw activity.invalid("'" + setting.name() + "' must be an object of names and values.");
    }
    return headers;
  }

  public static void addHeader(
      Map<String, String> headers, String name, String value, Settings place) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (!HEADER_NAME.matcher(name).matches()) {
      throw place.invalid("A header's name may hold only letters, digits and hyphens. Correct it.");
    }
    if (lowerCase.equals("host") || lowerCase.equals("upgrade")) {
      throw place.invalid("The header '" + name + "' cannot be set. Remove it.");
    }
    if (!HEADER_VALUE.matcher(value.strip()).matches()) {
      throw place.invalid(
          "The value of header '%s' holds a line break or another character that is not printable ASCII. Remove or encode it."
              .formatted(name));
    }
    if (!CLIENTS_OWN.contains(lowerCase)) {
      headers.put(name, value.strip());
    }
  }

  public static String body(Settings activity, String method) {
    boolean hasNone = method.equals("GET") || method.equals("HEAD");
    return hasNone ? "" : activity.find(BODY).map(Call::text).orElse("");
  }

  public static URI uri(String url, Settings place, Setting<String> setting) {
    return Address.parse(url)
        .orElseThrow(() ->
            place.invalid(
                "'%s' must be a URL that starts with http:// or https:// and a host's name, with no user name or password in it."
                    .formatted(setting.name())));
  }

  /** A header or a body, which may be given as text or as any JSON. */
  public static String text(JsonNode value) {
    return value.isString() ? value.asString() : value.isNull() ? "" : Json.write(value);
  }

  /** A server's text, less any secret of this call's that it repeats. */
  public String mask(String text) {
    Stream<String> headerWords =
        headers.entrySet().stream()
            .filter(header -> !header.getKey().matches("(?i)accept.*|content-.*"))
            .flatMap(header -> Stream.of(header.getValue().split(" ", -1)));
    Stream<String> likely =
        Stream.concat(secretsIn(uri), headerWords.filter(word -> word.length() >= SHORTEST_SECRET));
    String masked = text;
    // A short one inside a long one would otherwise leave the rest of that to be seen.
    for (String secret :
        Stream.concat(likely, secrets.stream())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList()) {
      masked = secret.isEmpty() ? masked : masked.replace(secret, "***");
    }
    return masked;
  }

  /** The same call, which also masks the query of an address that a server has pointed to. */
  public Call hiding(URI address) {
    List<String> more = Stream.concat(secrets.stream(), secretsIn(address)).toList();
    return new Call(method, uri, headers, body, timeout, tls, more, options);
  }

  private static Stream<String> secretsIn(URI address) {
    return Stream.of(address.getRawQuery(), address.getQuery())
        .filter(Objects::nonNull)
        .flatMap(query -> Stream.concat(Stream.of(query), Stream.of(query.split("[&=]", -1))))
        .filter(word -> word.length() >= SHORTEST_SECRET);
  }

  public Call withHeader(String name, String value) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put(name, value);
    return new Call(method, uri, more, body, timeout, tls, secrets, options);
  }

  /** Whether an address may be sent this call's headers, body and certificate. */
  public boolean trusts(URI address) {
    return Address.origin(address).equals(Address.origin(uri));
  }

  /** The value of an Authorization header for Basic authentication. */
  public static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return method + " " + Address.origin(uri);
  }
}
