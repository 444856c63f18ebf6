package dev.millrace.cli;

import dev.millrace.server.operations.Alert;
import dev.millrace.server.operations.MailChannel;
import dev.millrace.server.operations.WebhookChannel;
import dev.millrace.spi.http.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whom a server tells of failures. */
final class AlertOptions extends OptionGroup {
  private static final int SUBMISSION_PORT = 587;

  private final Supplier<@Nullable String> webhook =
      syntax.option(
          "--alert-webhook",
          "URL",
          String.class,
          "Where failures are posted. Default: MILLRACE_ALERT_WEBHOOK.");

  private final Supplier<List<String>> recipients =
      syntax.list("--alert-email", "ADDRESS", String.class, "Who is sent failures.");

  private final Supplier<@Nullable String> sender =
      syntax.option(
          "--alert-from", "ADDRESS", String.class, "The sender. Default: the first --alert-email.");

  private final Supplier<Integer> minutes =
      syntax.option(
          "--alert-minutes",
          "N",
          Integer.class,
          5,
          "The least time between two alerts. Default: 5.");

  private final Supplier<String> smtp =
      syntax.text("--smtp", "HOST[:PORT]", "The mail server. Default port: 587.");

  private final Supplier<String> user =
      syntax.text(
          "--smtp-user",
          "NAME",
          "Who signs in there. The password goes in MILLRACE_SMTP_PASSWORD.");

  private final Supplier<@Nullable Path> certificate =
      syntax.option(
          "--smtp-certificate",
          "FILE",
          Path.class,
          "The mail server's PEM certificate, if Java does not trust it.");

  AlertOptions(Syntax syntax) {
    super(syntax);
  }

  Duration quietTime() {
    if (minutes.get() < 1) {
      throw InvalidCall.because("--alert-minutes must be at least 1.");
    }
    return Duration.ofMinutes(minutes.get());
  }

  List<Alert.Channel> channels(Map<String, String> variables) {
    List<Alert.Channel> channels = new ArrayList<>();
    String url =
        webhook.get() == null
            ? variables.getOrDefault("MILLRACE_ALERT_WEBHOOK", "")
            : webhook.get();
    if (webhook.get() != null || !url.isBlank()) {
      channels.add(
          new WebhookChannel(
              Address.parse(url)
                  .orElseThrow(() ->
                      InvalidCall.because(
                          "--alert-webhook takes a URL such as https://chat.example/a."))));
    }
    if (recipients.get().isEmpty() != smtp.get().isEmpty()) {
      throw InvalidCall.because("--alert-email and --smtp go together.");
    }
    if (!recipients.get().isEmpty()) {
      channels.add(
          new MailChannel(
              relay(variables),
              sender.get() == null ? recipients.get().getFirst() : sender.get(),
              recipients.get()));
    }
    return channels;
  }

  private MailChannel.Relay relay(Map<String, String> variables) {
    Matcher server = Pattern.compile("([\\w.-]+)(?::(\\d{1,5}))?").matcher(smtp.get());
    if (!server.matches()) {
      throw InvalidCall.because("--smtp takes a host's name, with nothing but :port after it.");
    }
    String password = variables.getOrDefault("MILLRACE_SMTP_PASSWORD", "");
    if (!user.get().isEmpty() && password.isEmpty()) {
      throw InvalidCall.because("--smtp-user needs its password in MILLRACE_SMTP_PASSWORD.");
    }
    return new MailChannel.Relay(
        server.group(1),
        server.group(2) == null ? SUBMISSION_PORT : Integer.parseInt(server.group(2)),
        user.get(),
        password,
        certificate.get() == null ? null : Trust.context(certificate.get()));
  }
}
