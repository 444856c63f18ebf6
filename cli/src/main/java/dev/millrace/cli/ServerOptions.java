package dev.millrace.cli;

import dev.millrace.engine.store.Home;
import dev.millrace.server.access.OidcProvider;
import dev.millrace.server.access.SelfSigned;
import dev.millrace.server.access.ServerCertificate;
import dev.millrace.server.http.Endpoint;
import dev.millrace.server.http.Role;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.http.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a server listens, and how people sign in to it. */
final class ServerOptions extends OptionGroup {
  /** A shorter token could be guessed, once other machines may try. */
  private static final int SHORTEST_PUBLIC_TOKEN = 20;

  private final Supplier<Integer> port =
      syntax.option(
          "--port", "N", Integer.class, 8080, "The port; 0 for any free one. Default: 8080.");

  private final Supplier<String> host =
      syntax.option(
          "--host",
          "ADDRESS",
          String.class,
          "127.0.0.1",
          "The address to listen on. Default: 127.0.0.1. Any but loopback uses HTTPS.");

  private final Supplier<@Nullable String> publicUrl =
      syntax.option(
          "--public-url",
          "URL",
          String.class,
          "Where other machines reach the server, perhaps through a proxy.");

  private final Supplier<Boolean> wantsTls = syntax.flag("--tls", "Use HTTPS on loopback too.");

  private final Supplier<@Nullable Path> certificate =
      syntax.option(
          "--tls-certificate",
          "FILE",
          Path.class,
          "PEM certificates for HTTPS. Default: one that the server signs itself.");

  private final Supplier<@Nullable Path> key =
      syntax.option("--tls-key", "FILE", Path.class, "The PEM key of --tls-certificate.");

  private final Supplier<String> oidcIssuer =
      syntax.text("--oidc-issuer", "URL", "The OIDC provider at which people sign in.");

  private final Supplier<String> oidcClient =
      syntax.text(
          "--oidc-client",
          "ID",
          "The server's client id there. Its secret goes in MILLRACE_OIDC_SECRET.");

  private final Supplier<Map<String, Role>> oidcRoles =
      syntax.map(
          "--oidc-role",
          "WHO=ROLE",
          Role.class,
          "Gives a group, an app role or an e-mail address the role reader, operator or author.");

  private final Supplier<Integer> agentLease =
      syntax.option(
          "--agent-lease",
          "SECONDS",
          Integer.class,
          20,
          "How long an agent may be silent before others take its work. Default: 20.");

  ServerOptions(Syntax syntax) {
    super(syntax);
  }

  Duration agentLease() {
    if (agentLease.get() < 2 || agentLease.get() > 3600) {
      throw InvalidCall.because("--agent-lease takes from 2 to 3600 seconds.");
    }
    return Duration.ofSeconds(agentLease.get());
  }

  /** In PEM, if the server signed it itself and so clients need a copy; else empty. */
  String ownCertificate(Endpoint endpoint, Home home) {
    try {
      return endpoint.tls() == null || certificate.get() != null
          ? ""
          : Files.readString(home.folder().resolve(SelfSigned.CERTIFICATE));
    } catch (IOException failure) {
      throw InvalidCall.because(
          "The server's own certificate cannot be read: " + failure.getMessage() + ".");
    }
  }

  Endpoint endpoint(Home home, Terminal terminal) {
    URI url = publicUrl();
    List<String> names =
        new ArrayList<>(List.of(address().isAnyLocalAddress() ? machineName() : host.get()));
    if (url != null) {
      names.add(url.getHost());
    }
    if ((certificate.get() == null) != (key.get() == null)) {
      throw InvalidCall.because("--tls-certificate and --tls-key go together.");
    }
    ServerCertificate identity;
    if (certificate.get() != null && key.get() != null) {
      identity = ServerCertificate.read(certificate.get(), key.get());
    } else if (wantsTls.get() || !address().isLoopbackAddress()) {
      identity = SelfSigned.of(home, names, Instant.now());
      terminal.note(
          "Clients must trust the certificate " + home.folder().resolve(SelfSigned.CERTIFICATE));
    } else {
      return new Endpoint(host.get(), port.get(), null, names, url);
    }
    names.addAll(identity.names());
    return new Endpoint(host.get(), port.get(), identity.context(), names, url);
  }

  /** Empty if the operator has none of their own. */
  String token(Terminal terminal) {
    String token = terminal.variables().getOrDefault("MILLRACE_TOKEN", "").strip();
    boolean isPublic = publicUrl.get() != null || !address().isLoopbackAddress();
    if (isPublic && !token.isEmpty() && token.length() < SHORTEST_PUBLIC_TOKEN) {
      throw InvalidCall.because(
          "MILLRACE_TOKEN must have at least %s characters where other machines can call. Unset it to have one made."
              .formatted(SHORTEST_PUBLIC_TOKEN));
    }
    return token;
  }

  @Nullable OidcProvider oidc(Terminal terminal) {
    return oidcIssuer.get().isEmpty() && oidcClient.get().isEmpty() && oidcRoles.get().isEmpty()
        ? null
        : new OidcProvider(
            oidcIssuer.get(),
            oidcClient.get(),
            terminal.variables().getOrDefault("MILLRACE_OIDC_SECRET", ""),
            oidcRoles.get());
  }

  private @Nullable URI publicUrl() {
    return publicUrl.get() == null
        ? null
        : Address.parse(publicUrl.get())
            .filter(address -> address.getQuery() == null && address.getFragment() == null)
            .orElseThrow(
                () -> InvalidCall.because("--public-url takes a URL such as https://etl.example."));
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(host.get());
    } catch (UnknownHostException _) {
      throw MillraceException.user(
          "CannotListen",
          "Cannot listen on " + host.get() + ": there is no such address. Choose another --host.");
    }
  }

  private static String machineName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException _) {
      return "localhost";
    }
  }
}
