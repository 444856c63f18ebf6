package dev.millrace.connectors.http;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.TimeSpans;
import dev.millrace.spi.entra.EntraTokens;
import dev.millrace.spi.entra.Identity;
import dev.millrace.spi.entra.ServicePrincipal;
import dev.millrace.spi.http.Address;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.http.CallFailure;
import dev.millrace.spi.http.HttpCaller;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.http.Retries;
import dev.millrace.spi.http.Tls;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.LinkedService;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP or REST linked service as one activity uses it, from one thread at a time. It signs
 * requests, and sends them again where that is safe.
 */
public final class WebService {
  /**
   * What to ask. Any part but the method may be secret.
   *
   * @param home the address that the linked service and the dataset give, whose origin alone gets
   *     the headers
   * @param address that same one, or one that the server has pointed to
   */
  public record Request(
      String method, URI home, URI address, Map<String, String> headers, String body) {
    @Override
    public String toString() {
      return method + " " + Address.origin(address);
    }
  }

  /** The server's answer was no success. */
  public static final class Refusal extends MillraceException {
    private static final long serialVersionUID = 1L;

    private final int status;

    private Refusal(String code, int status, String message) {
      super(code, Blame.USER, message, null);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  /**
   * What differs between the uses of a service.
   *
   * @param failureCode ADF's code for a failed request
   * @param timeoutName the setting that gave the timeout
   */
  public record Use(
      String failureCode, Duration timeout, String timeoutName, Set<Call.Option> options) {}

  private static final int ACCEPTED = 202;
  private static final int UNAUTHORIZED = 401;
  private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://.*", Pattern.DOTALL);

  private final HttpCaller http;
  private final EntraTokens entra;
  private final Settings service;
  private final Use use;
  private final Cancellation cancellation;
  private final String scheme;
  private final ClientCredentials oauth;
  private final @Nullable SSLContext tls;

  public WebService(
      HttpCaller http,
      EntraTokens entra,
      LinkedService linkedService,
      Use use,
      Cancellation cancellation) {
    this.http = http;
    this.entra = entra;
    this.service = linkedService.settings();
    this.use = use;
    this.cancellation = cancellation;
    this.scheme = ServiceSettings.authentication(linkedService);
    this.oauth = new ClientCredentials(http, service);
    boolean trustsAnyone = !service.get(ServiceSettings.CHECKS_CERTIFICATE);
    String certificate =
        scheme.equals(ServiceSettings.CERTIFICATE)
            ? ServiceSettings.secret(service, ServiceSettings.CERTIFICATE_DATA)
            : "";
    this.tls =
        certificate.isEmpty() && !trustsAnyone
            ? null
            : Tls.context(
                certificate, service.get(ServiceSettings.PASSWORD), trustsAnyone, service);
  }

  /**
   * Fails unless the server answers, and takes the credentials. What lies at its bare URL does not
   * matter.
   */
  public static void check(
      HttpCaller http, EntraTokens entra, LinkedService linkedService, Cancellation cancellation) {
    Use use = new Use(CallFailure.CODE, Duration.ofSeconds(30), "", Set.of());
    WebService service = new WebService(http, entra, linkedService, use, cancellation);
    URI home = service.address("", UnaryOperator.identity());
    try {
      service.send(new Request("HEAD", home, home, Map.of(), ""));
    } catch (Refusal refusal) {
      if (refusal.status() == UNAUTHORIZED || refusal.status() > 501) {
        throw refusal;
      }
    }
  }

  /**
   * The linked service's URL with a dataset's added.
   *
   * @param fill replaces the variables that either may hold
   */
  public URI address(String relativeUrl, UnaryOperator<String> fill) {
    String base = fill.apply(service.get(ServiceSettings.URL).strip());
    URI own = Call.uri(base, service, ServiceSettings.URL);
    // A fragment is never sent, so a '#' in a name or a filter would cut the request short.
    String relative = fill.apply(relativeUrl.strip()).replace("#", "%23");
    URI whole = Call.uri(join(base, relative), service, ServiceSettings.URL);
    if (!Address.origin(whole).equals(Address.origin(own))) {
      throw service.invalid(
          "The dataset's 'relativeUrl' names another host, %s. Give that host a linked service of its own."
              .formatted(Address.origin(whole)));
    }
    return whole;
  }

  private static String join(String base, String relative) {
    if (ABSOLUTE.matcher(relative).matches()) {
      return relative;
    }
    if (relative.isEmpty()) {
      return base;
    }
    String[] pathAndQuery = base.split("\\?", 2);
    if (pathAndQuery.length == 1) {
      return relative.startsWith("?")
          ? base + relative
          : base.replaceFirst("/$", "") + "/" + relative.replaceFirst("^/", "");
    }
    if (base.matches("(?s).*[?&=]") || relative.startsWith("&")) {
      return base + relative;
    }
    // The linked service's query, which may be a key, stays with each dataset's path.
    return join(pathAndQuery[0], relative) + (relative.contains("?") ? "&" : "?") + pathAndQuery[1];
  }

  /** Takes a successful answer, and is called again if its body breaks off. */
  public interface Receiver {
    void receive(HttpCaller.Answer answer) throws IOException;
  }

  /** As {@link #send(Request, Receiver)}, where the body is of no use. */
  public Reply send(Request request) {
    return send(request, answer -> answer.body().transferTo(OutputStream.nullOutputStream()));
  }

  /**
   * The successful answer, once its body has been received.
   *
   * @throws Refusal for any other
   */
  public Reply send(Request request, Receiver receiver) {
    Attempts attempts = new Attempts(request, receiver);
    try {
      Reply reply = Retries.send(request.method().equals("GET"), attempts::next, cancellation);
      if (!reply.isSuccess()) {
        throw new Refusal(use.failureCode(), reply.status(), explain(attempts.call, reply));
      }
      if (request.method().equals("GET") && isPutOff(reply)) {
        throw new Refusal(
            use.failureCode(),
            reply.status(),
            "The server has no data yet. Wait for it, or give the activity a 'retry'. "
                + reply.describe(attempts.call));
      }
      return reply;
    } catch (CallFailure failure) {
      boolean canWaitLonger =
          failure.kind() == CallFailure.Kind.LATE && !use.timeoutName().isEmpty();
      throw MillraceException.user(
          use.failureCode(),
          failure.getMessage()
              + (canWaitLonger ? " Check the server, or raise '" + use.timeoutName() + "'." : ""),
          failure);
    }
  }

  /**
   * As while an export is being made. Taken for data, it would replace a file with an empty one.
   */
  private static boolean isPutOff(Reply reply) {
    return reply.status() == ACCEPTED
        && reply.headers().firstValue("Content-Length").orElse("").equals("0");
  }

  private static String explain(Call call, Reply reply) {
    String said = reply.describe(call);
    if (!call.trusts(reply.uri())) {
      return "The server pointed to %s, which gets no credentials or headers, since it is not the linked service's host. %s"
          .formatted(Address.origin(reply.uri()), said);
    }
    if (reply.status() / 100 == 3) {
      return "The server has moved the address. Use the new URL. " + said;
    }
    return reply
            .retryAfter()
            .map(pause -> "The server asks for a pause of " + TimeSpans.format(pause) + ". ")
            .orElse("")
        + said;
  }

  private Call sign(Request request) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(request.headers());
    headers.putAll(Call.headers(service, ServiceSettings.HEADERS));
    switch (scheme) {
      case ServiceSettings.BASIC ->
          headers.put("Authorization", Call.basic(service.get(ServiceSettings.USER), password()));
      case ServiceSettings.OAUTH ->
          headers.put("Authorization", "Bearer " + oauth.token(cancellation));
      case ServiceSettings.PRINCIPAL, ServiceSettings.MANAGED ->
          headers.put("Authorization", "Bearer " + entraToken());
      default -> {}
    }
    Set<Call.Option> options = new HashSet<>(use.options());
    if (service.get(ServiceSettings.OWN_HOST_ONLY)) {
      options.add(Call.Option.OWN_ORIGIN_ONLY);
    }
    return new Call(
            request.method(),
            request.home(),
            headers,
            request.body(),
            use.timeout(),
            tls,
            List.of(service.get(ServiceSettings.PASSWORD)),
            options)
        .hiding(request.address());
  }

  private String password() {
    return ServiceSettings.secret(service, ServiceSettings.PASSWORD);
  }

  private String entraToken() {
    Identity identity =
        scheme.equals(ServiceSettings.MANAGED) || service.has(Identity.CREDENTIAL)
            ? Identity.of(service)
            : ServicePrincipal.of(service);
    return entra.token(identity, service.get(ServiceSettings.ENTRA_RESOURCE), cancellation);
  }

  /** The tries at one request. Each is signed anew, since a token may expire during a pause. */
  private final class Attempts {
    private final Request request;
    private final Receiver receiver;
    private Call call;

    Attempts(Request request, Receiver receiver) {
      this.request = request;
      this.receiver = receiver;
      this.call = sign(request);
    }

    Reply next() {
      call = sign(request);
      Reply reply = download(request.address());
      if (reply.status() != UNAUTHORIZED
          || !scheme.equals(ServiceSettings.DIGEST)
          || !call.trusts(reply.uri())) {
        return reply;
      }
      Digest digest = new Digest(service.get(ServiceSettings.USER), password());
      URI challenger = reply.uri();
      String target = challenger.toASCIIString().replaceFirst("^[^/]*//[^/?]*/?", "/");
      Optional<String> answer =
          reply.headers().allValues("WWW-Authenticate").stream()
              .flatMap(challenge ->
                  digest
                      .answer(challenge, request.method(), target, UUID.randomUUID().toString())
                      .stream())
              .findFirst();
      if (answer.isEmpty()) {
        return reply;
      }
      Map<String, String> checked = new HashMap<>();
      Call.addHeader(checked, "Authorization", answer.get(), service);
      call = call.withHeader("Authorization", answer.get());
      return download(challenger);
    }

    private Reply download(URI address) {
      HttpCaller.Answer answer = http.download(call, address, cancellation);
      try (InputStream body = answer.body()) {
        if (answer.reply().isSuccess()) {
          receiver.receive(answer);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      return answer.reply();
    }
  }
}
