package dev.millrace.connectors.http;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.file.Background;
import dev.millrace.spi.BulkInput;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.http.HttpCaller;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One file on its way to a temporary one, which is read meanwhile, or straight to its only reader.
 * Thread-safe.
 */
final class Fetch implements AutoCloseable {
  /** A smaller one is awaited, so that another try may bring other contents. */
  private static final long SMALLEST_READ_EARLY = 16 << 20;

  private static final int BUFFER_SIZE = 1 << 18;

  record Head(Reply reply, long size) {}

  private final String place;
  private final Cancellation own = new Cancellation();
  private final ScratchFile body;
  private final Cancellation.Registration passingOn;
  private @Nullable Head head;
  private @Nullable Throwable failure;
  private long arrived;
  private long kept;
  private boolean isKeeping = true;
  private boolean isEnded;
  private boolean isClosed;

  /** Where the only reader wants the next bytes, while it waits for them. */
  private @Nullable ByteBuffer wanted;

  /** Of all that has arrived. Only the receiving thread uses it. */
  private final CRC32C checksum = new CRC32C();

  /**
   * @param place for the message of a failure that only a reader meets
   */
  Fetch(
      Function<Cancellation, WebService> services,
      WebService.Request request,
      String place,
      Cancellation cancellation) {
    this.place = place;
    WebService service = services.apply(own);
    this.passingOn = cancellation.onCancel(own::cancel);
    this.body = new ScratchFile("a server's answer");
    Background.THREADS.execute(() -> {
      try {
        end(service.send(request, this::receive), null);
      } catch (RuntimeException | Error thrown) {
        end(null, thrown);
      }
    });
  }

  /** Waits until the size is known. */
  synchronized Head head() {
    await(() -> head != null);
    if (head == null) {
      throw rethrown();
    }
    return head;
  }

  /** What has not arrived yet goes to whoever asks for it first, and can be read only once. */
  synchronized void stopKeeping() {
    isKeeping = false;
  }

  /** Each read waits for its bytes. */
  InputStream open(long offset) {
    long size = head().size();
    return new BulkInput() {
      private long position = offset;

      @Override
      protected int readSome(byte[] target, int start, int length) {
        if (position >= size) {
          return -1;
        }
        ByteBuffer room = ByteBuffer.wrap(target, start, length);
        int count = (int) Math.min(length, awaitBytes(position, room) - position);
        if (room.position() == start) {
          body.read(position, target, start, count);
        }
        position += count;
        return count;
      }
    };
  }

  @Override
  public void close() {
    passingOn.close();
    own.cancel();
    synchronized (this) {
      isClosed = true;
      notifyAll();
    }
    try (body) {
      await(() -> false);
    }
  }

  /** Returns where the bytes end that are to be had: in the room if it was used, else on disk. */
  private synchronized long awaitBytes(long position, ByteBuffer room) {
    if (position < kept) {
      return kept;
    }
    if (!isKeeping && position != arrived) {
      throw new IllegalStateException("A file that was to be read once is read again");
    }
    wanted = isKeeping ? null : room;
    notifyAll();
    await(() -> arrived > position);
    wanted = null;
    if (arrived <= position) {
      RuntimeException cause = rethrown();
      throw cause instanceof MillraceException known ? known.at(place) : cause;
    }
    return arrived;
  }

  private void receive(HttpCaller.Answer answer) throws IOException {
    Reply reply = answer.reply();
    boolean isChunked = reply.headers().firstValue("Transfer-Encoding").isPresent();
    long stated = isChunked ? -1 : reply.headers().firstValueAsLong("Content-Length").orElse(-1);
    byte[] buffer = new byte[BUFFER_SIZE];
    passOver(answer.body(), begin(reply, stated), buffer);
    for (int count; (count = answer.body().read(buffer)) >= 0; ) {
      checksum.update(buffer, 0, count);
      if (isKeeping()) {
        body.append(buffer, 0, count);
        advance();
      } else {
        handOver(buffer, count);
      }
    }
  }

  /** Returns how much of an earlier try may have been read, and so must come again as it was. */
  private synchronized long begin(Reply reply, long stated) {
    if (head == null) {
      body.clear();
      checksum.reset();
      arrived = 0;
      kept = 0;
      head = stated < SMALLEST_READ_EARLY ? null : new Head(reply, stated);
      notifyAll();
    } else if (stated != head.size()) {
      throw changed();
    }
    return arrived;
  }

  private void passOver(InputStream again, long length, byte[] buffer) throws IOException {
    CRC32C found = new CRC32C();
    for (long left = length; left > 0; ) {
      int count = again.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        throw changed();
      }
      found.update(buffer, 0, count);
      left -= count;
    }
    if (found.getValue() != checksum.getValue()) {
      throw changed();
    }
  }

  private synchronized boolean isKeeping() {
    return isKeeping;
  }

  private synchronized void advance() {
    kept = body.size();
    arrived = kept;
    wanted = null;
    notifyAll();
  }

  private synchronized void handOver(byte[] bytes, int length) {
    for (int done = 0; done < length; ) {
      await(() -> wanted != null || isClosed);
      own.check();
      ByteBuffer room = requireNonNull(wanted);
      int count = Math.min(room.remaining(), length - done);
      room.put(bytes, done, count);
      done += count;
      arrived += count;
      wanted = null;
      notifyAll();
    }
  }

  private synchronized void end(@Nullable Reply reply, @Nullable Throwable thrown) {
    if (head == null && reply != null) {
      head = new Head(reply, arrived);
    }
    failure = thrown;
    isEnded = true;
    notifyAll();
  }

  /** That ends, since a cancellation or the server's silence ends the request. */
  private synchronized void await(BooleanSupplier isReady) {
    try {
      while (!isEnded && !isReady.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw MillraceException.user("Cancelled", "The activity was stopped.");
    }
  }

  private RuntimeException rethrown() {
    return switch (failure) {
      case null -> changed();
      case Error error -> throw error;
      default -> (RuntimeException) failure;
    };
  }

  private static MillraceException changed() {
    return MillraceException.user(
        HttpProvider.FAILURE_CODE,
        "The download broke off, and the server then sent other contents. Run again.");
  }
}
