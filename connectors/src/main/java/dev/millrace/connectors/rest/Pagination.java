package dev.millrace.connectors.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.connectors.http.WebService;
import dev.millrace.connectors.http.WebService.Request;
import dev.millrace.connectors.json.JsonPath;
import dev.millrace.connectors.rest.Rules.Place;
import dev.millrace.connectors.rest.Rules.Slot;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.http.Address;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.setting.Settings;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes each request of a source from the answer before it. */
final class Pagination {
  private static final int NO_CONTENT = 204;
  private static final Pattern LINK = Pattern.compile("<([^>]*+)>([^<]*+)");
  private static final Pattern RELATION =
      Pattern.compile("(?i);\\s*+rel\\s*+=\\s*+(?:\"([^\"]*+)\"|([^\\s;,]++))");

  /**
   * @param body as much of it as the rules read
   * @param checksum of the body
   * @param hasElements whether the whole body has an array with something in it
   */
  record Answer(Reply reply, JsonNode body, long checksum, BooleanSupplier hasElements) {
    /** Whether it holds no record. */
    boolean isEmpty() {
      return body.isEmpty();
    }
  }

  private final WebService service;
  private final String relativeUrl;
  private final Settings source;
  private final Rules rules;
  private final Set<UUID> requests = new HashSet<>();
  private final Set<UUID> exchanges = new HashSet<>();
  private long pages;
  private long lastChecksum = -1;

  Pagination(WebService service, String relativeUrl, Settings source) {
    this.service = service;
    this.relativeUrl = relativeUrl;
    this.source = source;
    this.rules = Rules.of(source);
  }

  /** What {@link #after} reads in an answer's body. */
  List<JsonPath> paths() {
    return rules.paths();
  }

  /** Empty for a range with no values. */
  Optional<Request> first() {
    Map<Slot, String> values = new LinkedHashMap<>();
    rules.steps().stream()
        .map(Rules.Step::slot)
        .filter(slot -> slot.place() == Place.VARIABLE)
        .forEach(slot -> values.put(slot, ""));
    return count(values) ? Optional.of(request(values, null)) : Optional.empty();
  }

  /** Empty once the last page has come. */
  Optional<Request> after(Request request, Answer answer) {
    pages++;
    boolean isEndless = !rules.ranges().isEmpty() && !rules.isBounded();
    if (answer.reply().status() == NO_CONTENT
        || meetsAnEnd(answer)
        || (isEndless && answer.isEmpty())) {
      return Optional.empty();
    }
    // A server that keeps the place itself is asked the same each time, and answers differently.
    if (!exchanges.add(fingerprint(request, answer.checksum()))
        || (isEndless && answer.checksum() == lastChecksum)) {
      throw loop("the server gave the same page again");
    }
    lastChecksum = answer.checksum();
    requests.add(fingerprint(request, 0));
    Optional<Request> next = pages < rules.mostRequests() ? next(answer) : Optional.empty();
    if (rules.ends().isEmpty()
        && next.filter(again -> requests.contains(fingerprint(again, 0))).isPresent()) {
      throw loop("the next page is one that has been read");
    }
    return next;
  }

  private boolean meetsAnEnd(Answer answer) {
    List<Rules.End> met =
        rules.ends().stream().filter(end -> end.isMet().test(read(end.value(), answer))).toList();
    if (met.isEmpty()) {
      return false;
    }
    if (pages == 1
        && pages < rules.mostRequests()
        && met.stream().allMatch(end -> mayBeMisspelt(end, answer))
        && next(answer).isPresent()
        && answer.hasElements().getAsBoolean()) {
      throw invalid(
          "'%s' names nothing in the first page, which has records, so the pages after it would be lost. Correct it, or name the array of records with Empty.%s"
              .formatted(
                  met.getFirst().key(),
                  onlyCounts() ? " If the last page does lack that value, use NonExist." : ""));
    }
    return true;
  }

  /** An only page rightly lacks what NonExist names, unless that page itself points to another. */
  private boolean mayBeMisspelt(Rules.End end, Answer answer) {
    return read(end.value(), answer).isMissingNode() && !(end.awaitsAbsence() && onlyCounts());
  }

  /** Whether the next request takes nothing from the answer. */
  private boolean onlyCounts() {
    return rules.steps().isEmpty() && !rules.followsLinks();
  }

  private Optional<Request> next(Answer answer) {
    Map<Slot, String> values = new LinkedHashMap<>();
    if (rules.followsLinks()) {
      nextLink(answer.reply()).ifPresent(link -> values.put(new Slot(Place.URL, ""), link));
    }
    for (Rules.Step step : rules.steps()) {
      JsonNode value = read(step.value(), answer);
      if (value.isContainer()) {
        throw invalid(
            "A rule's path leads to an object or an array. Point it at one text or number.");
      }
      boolean isNoLink =
          step.slot().place() == Place.URL && value.equals(Json.NODES.booleanNode(false));
      if (isNoLink || Json.text(value).isEmpty()) {
        return Optional.empty();
      }
      values.put(step.slot(), Call.text(value));
    }
    return count(values) && !values.isEmpty()
        ? Optional.of(request(values, answer.reply().uri()))
        : Optional.empty();
  }

  /** Adds the ranges' values. False once one has run out. */
  private boolean count(Map<Slot, String> values) {
    for (Rules.Range range : rules.ranges()) {
      OptionalLong value = range.valueAt(pages);
      if (value.isEmpty()) {
        return false;
      }
      values.put(range.slot(), Long.toString(value.getAsLong()));
    }
    return true;
  }

  /**
   * @param last what a relative link starts from
   */
  private Request request(Map<Slot, String> values, @Nullable URI last) {
    Variables variables = new Variables(values);
    URI home = service.address(relativeUrl, url -> variables.fill(url, Pagination::encode));
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Call.headers(source, RestSettings.HEADERS)
        .forEach((name, value) ->
            Call.addHeader(headers, name, variables.fill(value, UnaryOperator.identity()), source));
    headers.put("Accept", "application/json");
    String method = source.get(RestSettings.READ_METHOD);
    String body =
        method.equals("GET")
            ? ""
            : variables.fill(
                source.find(RestSettings.BODY).map(Call::text).orElse(""),
                Pagination::insideJsonText);
    if (!variables.unused.isEmpty()) {
      throw invalid(
          "The URL, the headers and the body hold no "
              + variables.unused.iterator().next()
              + ". Put it where the value belongs.");
    }
    String link = values.get(new Slot(Place.URL, ""));
    URI address =
        link == null || last == null
            ? home
            : Address.resolve(last, link.strip())
                .orElseThrow(() ->
                    invalid(
                        "The next page's address is no HTTP URL. Check the 'AbsoluteUrl' rule."));
    for (Map.Entry<Slot, String> value : values.entrySet()) {
      if (value.getKey().place() == Place.QUERY) {
        address = withParameter(address, value.getKey().name(), value.getValue());
      } else if (value.getKey().place() == Place.HEADER) {
        Call.addHeader(headers, value.getKey().name(), value.getValue(), source);
      }
    }
    return new Request(method, home, address, headers, body);
  }

  private JsonNode read(Rules.Probe probe, Answer answer) {
    JsonPath path = probe.path();
    if (path == null) {
      return answer
          .reply()
          .headers()
          .firstValue(probe.header())
          .<JsonNode>map(Json.NODES::stringNode)
          .orElseGet(Json.NODES::missingNode);
    }
    JsonNode value = path.follow(answer.body());
    if (value.isMissingNode() && !path.followInAnyCase(answer.body()).isMissingNode()) {
      throw invalid(
          "The path "
              + path.text()
              + " matches only in another letter case. Spell it as the API does.");
    }
    return value;
  }

  private static Optional<String> nextLink(Reply reply) {
    return LINK.matcher(String.join(",", reply.headers().allValues("Link")))
        .results()
        .filter(link ->
            RELATION
                .matcher(link.group(2))
                .results()
                .flatMap(relation ->
                    Stream.of(
                        Objects.requireNonNullElse(relation.group(1), relation.group(2))
                            .split(" ", -1)))
                .anyMatch("next"::equalsIgnoreCase))
        .map(link -> link.group(1))
        .findFirst();
  }

  private static URI withParameter(URI address, String name, String value) {
    Stream<String> others =
        Stream.of(Objects.requireNonNullElse(address.getRawQuery(), "").split("&", -1))
            .filter(pair ->
                !pair.isEmpty() && !List.of(name, encode(name)).contains(pair.split("=", 2)[0]));
    String query =
        Stream.concat(others, Stream.of(encode(name).replace("%24", "$") + "=" + encode(value)))
            .collect(joining("&"));
    return URI.create(address.toString().split("\\?", 2)[0] + "?" + query);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static String insideJsonText(String text) {
    String quoted = Json.write(Json.NODES.stringNode(text));
    return quoted.substring(1, quoted.length() - 1);
  }

  private static UUID fingerprint(Request request, long checksum) {
    return UUID.nameUUIDFromBytes(
        List.of(request.address(), request.headers(), request.body(), checksum)
            .toString()
            .getBytes(UTF_8));
  }

  private MillraceException loop(String cause) {
    return MillraceException.user(
            "RestPaginationLoop",
            "The pages would never end: after %d requests, %s. Check that the rules name what the API reads, and add an 'EndCondition' that its last page meets."
                .formatted(pages, cause))
        .at(source.place() + ", paginationRules");
  }

  private MillraceException invalid(String message) {
    return new Settings(source.json(), source.place() + ", paginationRules").invalid(message);
  }

  /** The values of one request's {@code {variables}}. */
  private static final class Variables {
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Set<String> unused = new LinkedHashSet<>();

    Variables(Map<Slot, String> all) {
      all.forEach((slot, value) -> {
        if (slot.place() == Place.VARIABLE) {
          values.put(slot.name(), value);
          unused.add(slot.name());
        }
      });
    }

    String fill(String text, UnaryOperator<String> escape) {
      String filled = text;
      for (Map.Entry<String, String> variable : values.entrySet()) {
        if (text.contains(variable.getKey())) {
          unused.remove(variable.getKey());
          filled = filled.replace(variable.getKey(), escape.apply(variable.getValue()));
        }
      }
      return filled;
    }
  }
}
