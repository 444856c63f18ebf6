package dev.millrace.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.PackedArray;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** One call to the server. Text that is absent is empty. */
public final class Request {
  private static final int LARGEST_MIB = 16;

  /** Times the limit. Most clients read no answer until they have sent everything. */
  private static final int MOST_DISCARDED = 4;

  private static final int DEEPEST = 200;
  private static final String BEARER = "Bearer ";

  private final Context context;
  private int largestMib = LARGEST_MIB;
  private boolean holdsRows;
  private @Nullable Caller caller;
  private @Nullable ObjectNode body;

  Request(Context context) {
    this.context = context;
  }

  /** For what this class does not offer, such as cookies or a body that is not JSON. */
  public Context context() {
    return context;
  }

  /** Only a route that needs a role has one. */
  public Caller caller() {
    return requireNonNull(caller);
  }

  public Optional<Caller> callerIfKnown() {
    return Optional.ofNullable(caller);
  }

  /** For the audit log. An open route calls it once it has checked a key of its own. */
  public void identified(Caller identified) {
    caller = identified;
  }

  /** The decoded part of the path that the route names as <code>{name}</code>. */
  public String path(String name) {
    return context.pathParamMap().getOrDefault(name, "");
  }

  /** A query parameter, whose name may be in any letter case. */
  public String query(String name) {
    return context.queryParamMap().entrySet().stream()
        .filter(given -> given.getKey().equalsIgnoreCase(name))
        .flatMap(given -> given.getValue().stream())
        .findFirst()
        .orElse("");
  }

  public boolean flag(String name, boolean otherwise) {
    return switch (query(name).toLowerCase(Locale.ROOT)) {
      case "" -> otherwise;
      case "true" -> true;
      case "false" -> false;
      default ->
          throw Refusal.badRequest(
              "'%s' must be true or false, not '%s'."
                  .formatted(name, Messages.shorten(query(name))));
    };
  }

  public String header(String name) {
    return requireNonNullElse(context.header(name), "");
  }

  public String bearerToken() {
    String given = header("Authorization");
    return given.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? given.substring(BEARER.length()).strip()
        : "";
  }

  /** The body, which must be a JSON object. No body counts as an empty one. */
  public ObjectNode body() {
    if (body == null) {
      JsonNode json = json();
      if (!Json.isAbsent(json) && !json.isObject()) {
        throw invalid("The body must be a JSON object.");
      }
      body = Json.objectOrEmpty(json);
    }
    return body;
  }

  /** The body of a caller who is trusted with more than the usual limit. Its rows stay packed. */
  public ObjectNode body(int mostMib) {
    holdsRows = true;
    largestMib = mostMib;
    return body();
  }

  /**
   * Reads the body as any JSON value, or a missing node. Call it once, and in place of {@link
   * #body}.
   */
  public JsonNode json() {
    try {
      ObjectReader reader = Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
      JsonNode json =
          holdsRows ? PackedArray.readUnchecked(reader, bytes()) : reader.readTree(bytes());
      checkLimits(json, 1);
      return json;
    } catch (tools.jackson.core.exc.StreamConstraintsException tooMuch) {
      throw invalid(
          "The body is nested more than " + DEEPEST + " deep, or has an overlong name or number.");
    } catch (JacksonException malformed) {
      // The parser's own message quotes the body, which may hold a secret.
      TokenStreamLocation place =
          requireNonNullElse(malformed.getLocation(), TokenStreamLocation.NA);
      throw invalid(
          "The body is not valid JSON, or repeats a key, at line %s, column %s."
              .formatted(place.getLineNr(), place.getColumnNr()));
    }
  }

  private byte[] bytes() {
    int most = largestMib << 20;
    try {
      if (context.req().getContentLengthLong() <= (long) MOST_DISCARDED * most) {
        InputStream arriving = context.req().getInputStream();
        byte[] bytes = arriving.readNBytes(most + 1);
        if (bytes.length <= most) {
          return bytes;
        }
        var _ = arriving.skip((long) MOST_DISCARDED * most);
      }
    } catch (IOException cutShort) {
      throw invalid("The body did not arrive whole.");
    }
    throw new Refusal(
        413,
        "RequestEntityTooLarge",
        "The body is larger than the limit of " + largestMib + " MiB.");
  }

  private static void checkLimits(JsonNode json, int depth) {
    if (depth > DEEPEST) {
      throw invalid("The body is nested more than " + DEEPEST + " deep.");
    }
    // Numbers are stored with all their digits, which 1e999999999 has too many of.
    if (json.isBigDecimal() && Math.abs((long) json.decimalValue().scale()) > 400) {
      throw invalid("The body has a number with more than 400 places.");
    }
    if (!PackedArray.isPacked(json)) {
      json.forEach(inner -> checkLimits(inner, depth + 1));
    }
  }

  private static Refusal invalid(String message) {
    return new Refusal(400, "InvalidRequestContent", message);
  }
}
