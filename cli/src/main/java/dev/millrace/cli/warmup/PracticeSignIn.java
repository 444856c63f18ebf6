package dev.millrace.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * Plays PostgreSQL on loopback as far as the password, and then hangs up. Signing in loads much of
 * the JDK, which the JVM can record only by seeing it happen.
 */
final class PracticeSignIn {
  private static final int PATIENCE_MILLISECONDS = 120_000;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;

  private PracticeSignIn() {}

  /** Returns the port, which takes one caller. */
  static int listen() throws IOException {
    ServerSocket listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try (listener;
              Socket caller = listener.accept()) {
            caller.setSoTimeout(PATIENCE_MILLISECONDS);
            converse(
                new DataInputStream(caller.getInputStream()),
                new DataOutputStream(caller.getOutputStream()));
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        });
    return listener.getLocalPort();
  }

  private static void converse(DataInputStream in, DataOutputStream out) throws IOException {
    receive(in); // It asks for TLS,
    out.write('N');
    receive(in); // names its user,
    ask(out, SASL, "SCRAM-SHA-256\0\0");
    in.skipNBytes(1);
    String nonce = receive(in).replaceFirst("(?s).*?,r=", "");
    ask(out, SASL_CONTINUE, "r=" + nonce + "x,s=c2FsdA==,i=4096");
    in.skipNBytes(1);
    receive(in); // and proves its password.
  }

  private static String receive(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt() - Integer.BYTES), UTF_8);
  }

  private static void ask(DataOutputStream out, int kind, String text) throws IOException {
    out.write('R');
    out.writeInt(2 * Integer.BYTES + text.length());
    out.writeInt(kind);
    out.write(text.getBytes(UTF_8));
  }
}
