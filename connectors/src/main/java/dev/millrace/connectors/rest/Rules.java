package dev.millrace.connectors.rest;

import dev.millrace.connectors.json.JsonPath;
import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A source's {@code paginationRules}, parsed. */
record Rules(
    List<Step> steps, List<Range> ranges, List<End> ends, long mostRequests, boolean followsLinks) {
  /** The part of a request that a rule changes. */
  enum Place {
    URL,
    QUERY,
    HEADER,
    /** Each {@code {name}} in the URL, the headers and the body. */
    VARIABLE
  }

  record Slot(Place place, String name) {}

  /** Gives the next request a value from the last answer. */
  record Step(Slot slot, Probe value) {}

  /** Counts, from the first request on. The last value is included. */
  record Range(Slot slot, long first, OptionalLong last, long step) {
    OptionalLong valueAt(long page) {
      long value = first + page * step;
      boolean isPast =
          last.isPresent() && (step > 0 ? value > last.getAsLong() : value < last.getAsLong());
      return isPast ? OptionalLong.empty() : OptionalLong.of(value);
    }
  }

  /**
   * @param key as the user wrote it
   * @param awaitsAbsence whether it is {@code NonExist}
   */
  record End(String key, Probe value, Predicate<JsonNode> isMet, boolean awaitsAbsence) {}

  /** A path in an answer's body, or else the name of one of its headers. */
  record Probe(@Nullable JsonPath path, String header) {}

  private static final Pattern KEY =
      Pattern.compile(
          "(?i)(AbsoluteUrl|QueryParameters|Headers)(?:\\.?\\[\\s*['\"](.+)['\"]\\s*]|\\.(.*))?");
  private static final Pattern END_KEY = Pattern.compile("(?i)EndCondition:\\s*(.+)");
  private static final Pattern RANGE =
      Pattern.compile(
          "(?i)RANGE:\\s*(-?\\d{1,17})\\s*:\\s*(-?\\d{1,17})?\\s*(?::\\s*(-?\\d{1,12})?)?");
  private static final Pattern CONSTANT = Pattern.compile("(?is)Const:(.*)");

  static Rules of(Settings source) {
    Settings place = new Settings(Json.object(), source.place() + ", paginationRules");
    JsonNode given = source.find(RestSettings.RULES).orElseGet(Json::object);
    if (!given.isObject() && !Call.text(given).isEmpty()) {
      throw place.invalid("It must be an object, such as {\"AbsoluteUrl\": \"$.next\"}.");
    }
    List<Step> steps = new ArrayList<>();
    List<Range> ranges = new ArrayList<>();
    List<End> ends = new ArrayList<>();
    long mostRequests = Long.MAX_VALUE;
    boolean followsLinks = true;
    for (Map.Entry<String, JsonNode> rule : given.properties()) {
      String key = rule.getKey().strip();
      String value = Call.text(rule.getValue()).strip();
      Matcher end = END_KEY.matcher(key);
      if (value.isEmpty()) {
        continue; // The designer leaves rows that were never filled in.
      }
      if (key.equalsIgnoreCase("SupportRFC5988")) {
        followsLinks =
            new Settings(given, place.place()).get(Setting.flag(rule.getKey(), true, ""));
      } else if (key.equalsIgnoreCase("MaxRequestNumber")) {
        mostRequests =
            new Settings(given, place.place())
                .get(Setting.integer(rule.getKey(), 1, Long.MAX_VALUE, ""));
      } else if (end.matches()) {
        ends.add(
            new End(
                key,
                probe(end.group(1), key, place),
                condition(value, key, place),
                value.equalsIgnoreCase("NonExist")));
      } else if (value.toUpperCase(Locale.ROOT).startsWith("RANGE")) {
        ranges.add(range(slot(key, place), value, place));
      } else {
        steps.add(new Step(slot(key, place), probe(value, key, place)));
      }
    }
    return new Rules(
        steps, ranges, ends, mostRequests, followsLinks && steps.isEmpty() && ranges.isEmpty());
  }

  /** Those that are read in an answer's body. */
  List<JsonPath> paths() {
    return Stream.concat(steps.stream().map(Step::value), ends.stream().map(End::value))
        .flatMap(probe -> Stream.ofNullable(probe.path()))
        .toList();
  }

  /** Whether the requests are counted out in advance. */
  boolean isBounded() {
    return ranges.stream().anyMatch(range -> range.last().isPresent());
  }

  private static Slot slot(String key, Settings place) {
    Matcher parts = KEY.matcher(key);
    if (parts.matches()) {
      String name = name(parts);
      String kind = parts.group(1).toLowerCase(Locale.ROOT);
      if (name.matches("\\{.+}")) {
        return new Slot(Place.VARIABLE, name);
      }
      if (kind.equals("absoluteurl") == name.isEmpty()) {
        return new Slot(
            name.isEmpty() ? Place.URL : kind.equals("headers") ? Place.HEADER : Place.QUERY, name);
      }
    }
    throw place.invalid(
        "'%s' is no rule. Use AbsoluteUrl, AbsoluteUrl.{variable}, QueryParameters.name, Headers.name, EndCondition:$.path, MaxRequestNumber or SupportRFC5988."
            .formatted(Messages.shorten(key)));
  }

  private static String name(Matcher key) {
    return key.group(2) != null ? key.group(2) : Objects.requireNonNullElse(key.group(3), "");
  }

  private static Probe probe(String text, String key, Settings place) {
    if (text.startsWith("$")) {
      return new Probe(JsonPath.parse(text), "");
    }
    Matcher header = KEY.matcher(text);
    if (header.matches()
        && header.group(1).equalsIgnoreCase("Headers")
        && !name(header).isEmpty()) {
      return new Probe(null, name(header));
    }
    throw place.invalid(
        "The rule '%s' must name a value of the answer, as $.path or Headers.name, or count, as RANGE:first:last:step."
            .formatted(key));
  }

  private static Range range(Slot slot, String text, Settings place) {
    Matcher parts = RANGE.matcher(text);
    if (parts.matches() && slot.place() != Place.URL) {
      long step = parts.group(3) == null ? 1 : Long.parseLong(parts.group(3));
      OptionalLong last =
          parts.group(2) == null
              ? OptionalLong.empty()
              : OptionalLong.of(Long.parseLong(parts.group(2)));
      if (step != 0) {
        return new Range(slot, Long.parseLong(parts.group(1)), last, step);
      }
    }
    throw place.invalid(
        "'%s' is no range. Write whole numbers, as in \"AbsoluteUrl.{offset}\": \"RANGE:0:1000:100\". The last value may be left out, and the step cannot be 0."
            .formatted(Messages.shorten(text)));
  }

  private static Predicate<JsonNode> condition(String text, String key, Settings place) {
    Matcher constant = CONSTANT.matcher(text);
    if (constant.matches()) {
      String wanted = constant.group(1).strip();
      return value ->
          value.isValueNode()
              && (value.isString()
                  ? value.asString().equals(wanted)
                  : Json.write(value).equalsIgnoreCase(wanted));
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "empty" -> value -> value.isContainer() ? value.isEmpty() : Json.text(value).isEmpty();
      case "exist" -> value -> !Json.isAbsent(value);
      case "nonexist" -> Json::isAbsent;
      default ->
          throw place.invalid("'" + key + "' must be Empty, NonExist, Exist or Const:value.");
    };
  }
}
