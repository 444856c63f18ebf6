package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.definition.expression.ContextScope;
import dev.millrace.definition.expression.Expressions;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

final class EvalCommand extends Command {

  private final Supplier<@Nullable String> expression =
      syntax.optionalArgument(
          "EXPRESSION", String.class, "As it would stand in a pipeline, with its @.");

  private final Supplier<Boolean> lines =
      syntax.flag(
          "--lines",
          "Answer each line of standard input: {\"expression\": ..., \"context\": ...}.");

  private final ParameterOptions parameters = new ParameterOptions(syntax);
  private final CommonOptions options = new CommonOptions(syntax);

  EvalCommand(Terminal terminal) {
    super(terminal);
    syntax
        .description("Evaluate an expression.")
        .footer(
            "Example:",
            "  millrace eval \"@addDays(pipeline().parameters.day, 1)\" -p day=2026-03-01");
  }

  @Override
  public Integer call() throws IOException {
    if (expression.get() != null && !lines.get()) {
      return evaluateOne(StringNode.valueOf(expression.get()));
    }
    if (expression.get() != null || !lines.get() || !parameters.asText().isEmpty()) {
      throw InvalidCall.because(
          "Give either an expression, with any -p, or --lines. See 'millrace eval --help'.");
    }
    BufferedReader questions = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
    for (String line = questions.readLine(); line != null; line = questions.readLine()) {
      if (!line.isBlank()) {
        terminal.out().println(answerLine(line));
        terminal.out().flush();
      }
    }
    return Main.SUCCESS;
  }

  private int evaluateOne(JsonNode text) {
    ObjectNode values = Json.object();
    parameters.asText().forEachEntry((name, value) -> values.set(name, asJsonIfValid(value)));
    ObjectNode answer = answer(text, Json.object().set("parameters", values));
    if (options.json()) {
      terminal.printJson(answer);
    } else if (answer.has("error")) {
      terminal.note(answer.path("error").asString());
    } else if (answer.path("value").isString()) {
      terminal.print(answer.path("value").asString());
    } else {
      terminal.printJson(answer.path("value"));
    }
    if (!Expressions.isExpression(text)) {
      terminal.note("That is plain text. An expression starts with @.");
    }
    return answer.has("error") ? Main.FAILURE : Main.SUCCESS;
  }

  /** No pipeline declares these parameters, so their spelling has to give their types. */
  private static JsonNode asJsonIfValid(JsonNode text) {
    try {
      return Json.parse(text.asString()).asOptional().orElse(text);
    } catch (JacksonException _) {
      return text;
    }
  }

  private static String answerLine(String line) {
    try {
      JsonNode question = Json.parse(line);
      return Json.write(
          question.has("expression")
              ? answer(question.path("expression"), question.path("context"))
              : error("The line must be an object with an 'expression'."));
    } catch (JacksonException notJson) {
      return Json.write(error("Not valid JSON: " + notJson.getOriginalMessage()));
    }
  }

  private static ObjectNode answer(JsonNode expression, JsonNode context) {
    try {
      return Json.object()
          .set("value", Expressions.evaluate(expression, new ContextScope(context)));
    } catch (MillraceException failure) {
      return error(failure.getMessage());
    }
  }

  private static ObjectNode error(String message) {
    return Json.object().put("error", message);
  }
}
