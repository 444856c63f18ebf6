package dev.millrace.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** Stands in front of a server on the loopback address, and makes it seem a long way off. */
final class DelayLine {
  private static final Duration ROUND_TRIP = Duration.ofMillis(20);

  /** In each direction. Linux lets a socket have twice as much unconfirmed, over a round trip. */
  private static final int BYTES_ON_THEIR_WAY = 2 << 20;

  private static final int LARGEST_PACKET = 1 << 17;

  /** One without bytes is the last. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Packet(byte[] bytes, long due) {}

  private DelayLine() {}

  /** Returns its own port. It lasts as long as the process. */
  static int before(int serverPort) throws IOException {
    ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    start(() -> {
      while (true) {
        Socket client = listener.accept();
        start(() -> serve(client, serverPort));
      }
    });
    return listener.getLocalPort();
  }

  private static void serve(Socket client, int serverPort)
      throws IOException, InterruptedException {
    Thread.sleep(ROUND_TRIP); // TCP's handshake.
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      Thread requests = start(() -> forward(client, server));
      forward(server, client);
      requests.join();
    }
  }

  private static void forward(Socket from, Socket to) throws IOException, InterruptedException {
    to.setTcpNoDelay(true);
    BlockingQueue<Packet> line = new LinkedBlockingQueue<>();
    Semaphore room = new Semaphore(BYTES_ON_THEIR_WAY);
    start(() -> {
      try {
        byte[] buffer = new byte[LARGEST_PACKET];
        for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
          room.acquire(count);
          line.add(new Packet(Arrays.copyOf(buffer, count), arrival()));
        }
      } finally {
        line.add(new Packet(new byte[0], arrival()));
      }
    });
    while (!to.isOutputShutdown()) {
      Packet packet = line.take();
      Thread.sleep(Duration.ofNanos(packet.due() - System.nanoTime()));
      if (packet.bytes().length == 0) {
        to.shutdownOutput();
      } else {
        to.getOutputStream().write(packet.bytes());
        room.release(packet.bytes().length);
      }
    }
  }

  private static long arrival() {
    return System.nanoTime() + ROUND_TRIP.toNanos() / 2;
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static Thread start(Work work) {
    return Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            work.run();
          } catch (IOException | InterruptedException ended) {
            // One side has hung up.
          }
        });
  }
}
