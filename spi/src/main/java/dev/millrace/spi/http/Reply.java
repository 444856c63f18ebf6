package dev.millrace.spi.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpHeaders;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's answer.
 *
 * @param uri what answered, after any redirects
 * @param body empty for a successful download, whose bytes went elsewhere
 */
public record Reply(URI uri, int status, HttpHeaders headers, String body) {
  private static final int LONGEST_QUOTED = 4000;
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([a-z0-9][-\\w]*)");

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  public Optional<URI> location() {
    return headers.firstValue("Location").flatMap(location -> Address.resolve(uri, location));
  }

  public Charset charset() {
    return charset(headers);
  }

  static Charset charset(HttpHeaders headers) {
    Matcher named = CHARSET.matcher(headers.firstValue("Content-Type").orElse(""));
    return named.find() ? Charset.forName(named.group(1), UTF_8) : UTF_8;
  }

  /** The time in a header such as Last-Modified. */
  public Optional<Instant> time(String header) {
    try {
      return headers
          .firstValue(header)
          .map(text -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(text.strip(), Instant::from));
    } catch (DateTimeParseException malformed) {
      return Optional.empty();
    }
  }

  /** How long the server asks to be left alone. A date is read by the server's own clock. */
  public Optional<Duration> retryAfter() {
    String asked = headers.firstValue("Retry-After").orElse("").strip();
    if (asked.isEmpty()) {
      return Optional.empty();
    }
    if (asked.matches("\\d{1,9}")) {
      return Optional.of(Duration.ofSeconds(Long.parseLong(asked)));
    }
    Instant now = time("Date").orElseGet(Instant::now);
    return time("Retry-After")
        .map(at -> at.isAfter(now) ? Duration.between(now, at) : Duration.ZERO);
  }

  /** A sentence that gives the status and what the server said, less the call's secrets. */
  public String describe(Call call) {
    String said = call.hiding(uri).mask(body);
    String quoted = said.substring(0, Math.min(said.length(), LONGEST_QUOTED)).strip();
    return call
        + " was answered with HTTP status "
        + status
        + (quoted.isEmpty() ? "." : ": " + quoted);
  }

  /** The same answer, less a token that the server has repeated. */
  public Reply without(String token) {
    Map<String, List<String>> masked = new LinkedHashMap<>();
    headers
        .map()
        .forEach((name, values) ->
            masked.put(name, values.stream().map(value -> value.replace(token, "***")).toList()));
    return new Reply(
        uri, status, HttpHeaders.of(masked, (name, value) -> true), body.replace(token, "***"));
  }

  @Override
  public String toString() {
    return "HTTP status " + status;
  }
}
