package dev.millrace.connectors.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.file.Background;
import dev.millrace.connectors.http.WebService;
import dev.millrace.connectors.http.WebService.Request;
import dev.millrace.connectors.json.Outline;
import dev.millrace.connectors.json.ScratchText;
import dev.millrace.connectors.text.TextFile;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.http.HttpCaller;
import dev.millrace.spi.http.Reply;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The pages of one source. Each is fetched once, when it is first needed, and kept on disk as
 * UTF-8, one after another, since finding the columns takes a pass of its own. Thread-safe.
 */
final class Pages implements AutoCloseable {
  private static final Duration USUAL_INTERVAL = Duration.ofSeconds(1);

  private final Dataset dataset;
  private final WebService service;
  private final Pagination pagination;
  private final Duration interval;
  private final Cancellation cancellation;
  private final ScratchFile text;

  /** The latest page, as it was sent. */
  private final ScratchFile received;

  private final byte[] buffer = new byte[1 << 18];

  /** Where each page that has records ends. */
  private final List<Long> ends = new ArrayList<>();

  private @Nullable Request next;
  private long requests;

  /**
   * @param cancellation the service's, and no one else's: closing fires it, to end a fetch
   */
  Pages(Dataset dataset, WebService service, Settings source, Cancellation cancellation) {
    this.dataset = dataset;
    this.service = service;
    this.pagination =
        new Pagination(service, dataset.settings().get(RestSettings.RELATIVE_URL), source);
    this.interval = RestSettings.interval(source, USUAL_INTERVAL);
    this.cancellation = cancellation;
    this.next = pagination.first().orElse(null);
    this.text = new ScratchFile("an API's pages");
    this.received = new ScratchFile("an API's page");
  }

  String description() {
    return "the API of dataset '" + dataset.name() + "'";
  }

  /** Whether there is a page with this index, of those that have records. */
  synchronized boolean has(int index) {
    while (index >= ends.size() && next != null) {
      fetch(next);
    }
    return index < ends.size();
  }

  /** Negative until all have been fetched. */
  synchronized long size() {
    return next == null ? text.size() : -1;
  }

  /** Fetches them all. */
  synchronized int count() {
    has(Integer.MAX_VALUE);
    return ends.size();
  }

  /**
   * Gives each page to an action, on this thread, while another fetches those after it. A failure
   * to fetch one comes after the action has had all before it.
   */
  void forEach(Consumer<Part> action) {
    BlockingQueue<Optional<Part>> fetched = new LinkedBlockingQueue<>();
    CompletableFuture<Boolean> fetching =
        Background.start(() -> {
          try {
            for (int index = 0; has(index); index++) {
              fetched.add(Optional.of(part(index, index + 1)));
            }
            return true;
          } finally {
            fetched.add(Optional.empty());
          }
        });
    try {
      for (Optional<Part> page = fetched.take(); page.isPresent(); page = fetched.take()) {
        action.accept(page.get());
      }
      Background.await(fetching);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw MillraceException.user("Cancelled", "The activity was stopped.");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Fetched pages, from the first index up to the second, as one JSON file. */
  synchronized Part part(int from, int to) {
    return new ScratchText(description(), text, start(from), start(to)).part();
  }

  @Override
  public void close() {
    cancellation.cancel();
    synchronized (this) {
      try (received) {
        text.close();
      }
    }
  }

  private long start(int index) {
    return index == 0 ? 0 : ends.get(index - 1);
  }

  private void fetch(Request request) {
    if (requests++ > 0) {
      cancellation.pause(interval);
    }
    Pagination.Answer answer;
    try {
      Reply reply = service.send(request, this::receive);
      if (isCompressed(reply)) {
        try (ScratchFile body = unpacked()) {
          answer = keep(reply, body);
        }
      } else {
        answer = keep(reply, received);
      }
    } catch (MillraceException failure) {
      throw failure.at(dataset + ", page " + requests);
    }
    next = pagination.after(request, answer).orElse(null);
  }

  private void receive(HttpCaller.Answer answer) throws IOException {
    received.clear();
    for (int count; (count = answer.body().read(buffer)) >= 0; ) {
      received.append(buffer, 0, count);
    }
  }

  /** Some APIs compress whether they are asked to or not. */
  private boolean isCompressed(Reply reply) {
    String encoding = reply.headers().firstValue("Content-Encoding").orElse("");
    return received.size() > 0 && encoding.equalsIgnoreCase("gzip");
  }

  private ScratchFile unpacked() {
    try {
      return ScratchFile.copyOf(new GZIPInputStream(received.open()), "an API's page");
    } catch (IOException damaged) {
      throw invalid("The answer is not the gzip that its Content-Encoding says. Check the server.");
    }
  }

  /** Checks each page by itself, so that a fault is not found as one of the page after it. */
  private Pagination.Answer keep(Reply reply, ScratchFile body) {
    try {
      TextFile page = TextFile.of(new ScratchText(description(), body), reply.charset());
      JsonNode outline = Outline.of(page, pagination.paths(), line -> notJson(reply, line));
      if (outline.isValueNode()) {
        throw invalid(
            "The answer is a single value, and not a JSON object or an array of them. Use a Web"
                + " activity.");
      }
      long from = text.size();
      long checksum = outline.isEmpty() ? 0 : append(page);
      ScratchText kept = new ScratchText(description(), text, from, text.size());
      return new Pagination.Answer(
          reply,
          outline,
          checksum,
          () -> !outline.isEmpty() && Outline.hasElements(TextFile.of(kept, UTF_8)));
    } catch (MillraceException failure) {
      throw failure.code().equals(TextFile.ENCODING_ERROR)
          ? invalid(
              "The answer holds bytes that are not %s. Have the server name its charset, or read it with an HttpServer and a Json dataset's 'encodingName'."
                  .formatted(reply.charset()))
          : failure;
    }
  }

  /** Returns its checksum. */
  private long append(TextFile page) {
    CRC32C checksum = new CRC32C();
    try (InputStream stream = page.open(page.start())) {
      for (int count; (count = stream.read(buffer)) >= 0; ) {
        checksum.update(buffer, 0, count);
        text.append(buffer, 0, count);
      }
    } catch (IOException e) {
      throw page.file().unreadable(e);
    }
    text.append(new byte[] {'\n'}, 0, 1);
    ends.add(text.size());
    return checksum.getValue();
  }

  /** The scanner's own complaint would quote the answer, which may hold a secret. */
  private static MillraceException notJson(Reply reply, long line) {
    return invalid(
        "The answer is not valid JSON at line %d. Its Content-Type is '%s'. Check the URL; for other formats, use an HttpServer."
            .formatted(
                line, Messages.shorten(reply.headers().firstValue("Content-Type").orElse(""))));
  }

  private static MillraceException invalid(String message) {
    return MillraceException.user("JsonInvalidDataFormat", message);
  }
}
