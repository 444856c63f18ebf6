package dev.millrace.connectors.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.http.WebService;
import dev.millrace.connectors.json.JsonLinesSink;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.http.Call;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Records as JSON arrays. An API has no transaction, so they wait on disk until the commit: a fault
 * in the source or in a value then sends nothing.
 */
final class RestSink extends JsonLinesSink {
  private static final Duration USUAL_INTERVAL = Duration.ofMillis(10);

  private static final int MULTI_STATUS = 207;

  /** A batch ends early rather than fill the memory. */
  private static final int LONGEST_BATCH = 16 << 20;

  private final Dataset dataset;
  private final WebService service;
  private final Settings settings;
  private final Cancellation cancellation;
  private final URI address;
  private final Map<String, String> headers;
  private final Duration interval;

  private long accepted;

  RestSink(Dataset dataset, WebService service, Settings settings, Cancellation cancellation) {
    this.dataset = dataset;
    this.service = service;
    this.settings = settings;
    this.cancellation = cancellation;
    this.address =
        service.address(
            dataset.settings().get(RestSettings.RELATIVE_URL), UnaryOperator.identity());
    this.headers = Call.headers(settings, RestSettings.HEADERS);
    this.interval = RestSettings.interval(settings, USUAL_INTERVAL);
  }

  @Override
  public String description() {
    return "the API of dataset '" + dataset.name() + "'";
  }

  @Override
  public JsonNode prepareCommit() {
    return Json.object();
  }

  @Override
  public void commit() {
    forEachBatch(settings.get(RestSettings.BATCH_SIZE), LONGEST_BATCH, this::send);
  }

  private void send(Bytes batch, int count) {
    String body = new String(batch.array, 0, batch.size, UTF_8);
    try {
      if (accepted > 0) {
        cancellation.pause(interval);
      }
      WebService.Request request =
          new WebService.Request(
              settings.get(RestSettings.WRITE_METHOD), address, address, headers, body);
      // Each API has its own way to say which records it refused, so none can be counted as taken.
      if (service.send(request).status() == MULTI_STATUS) {
        throw MillraceException.user(
            "RestPartialSuccess",
            "The API answered with HTTP status 207 (Multi-Status), so it may have kept some of"
                + " these records and refused others. Check which it has. To act on its answer for"
                + " each record, send them with a Web activity.");
      }
      accepted += count;
    } catch (MillraceException failure) {
      throw failure.at(
          "%s, sending records %d to %d%s"
              .formatted(
                  dataset,
                  accepted + 1,
                  accepted + count,
                  accepted == 0 ? "" : " (the API keeps the " + accepted + " before them)"));
    }
  }
}
