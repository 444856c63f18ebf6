package dev.millrace.runtime.web;

import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.task.TaskResult;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** A server's answer as the result of an activity. */
final class WebResults {
  private static final Pattern WORD_START = Pattern.compile("(?:^|-)[a-z]");

  private WebResults() {}

  /**
   * ADF's output for any 2xx, and else its error.
   *
   * @param errorCode ADF's number for a failed call of this activity
   */
  static TaskResult of(Call call, Reply reply, String errorCode) {
    if (reply.isSuccess()) {
      return new TaskResult.Succeeded(output(reply, UnaryOperator.identity()));
    }
    return TaskResult.Failed.of(
        MillraceException.user(errorCode, reply.describe(call)),
        output(reply, call.hiding(reply.uri())::mask));
  }

  private static ObjectNode output(Reply reply, UnaryOperator<String> mask) {
    String text = mask.apply(reply.body());
    ObjectNode output = asObject(text).orElseGet(() -> Json.object().put("Response", text));
    ObjectNode shown = output.putObject("ADFWebActivityResponseHeaders");
    reply
        .headers()
        .map()
        .forEach((name, values) -> shown.put(spelling(name), mask.apply(String.join(";", values))));
    return output.put("ADFHttpStatusCodeInResponse", Integer.toString(reply.status()));
  }

  /** The client gives names in lower case, and ADF as servers commonly write them. */
  private static String spelling(String header) {
    return header.startsWith("x-ms-")
        ? header
        : WORD_START.matcher(header).replaceAll(start -> start.group().toUpperCase(Locale.ROOT));
  }

  static Optional<ObjectNode> asObject(String text) {
    try {
      return Json.parse(text) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }
}
