package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.task.Cancellation;
import dev.millrace.testkit.WebServer;
import dev.millrace.testkit.WebServer.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
@Timeout(120)
class RestTest {
  private static final String BY_PATH =
      ", `translator`: {`collectionReference`: `$.data`, `mappings`: [{`source`: {`path`:"
          + " `$.page`}, `sink`: {`name`: `page`}}, {`source`: {`path`: `['id']`}, `sink`: {`name`:"
          + " `id`}}]}";

  @AutoClose private final WebServer server = new WebServer();
  private WebFactory factory;

  @BeforeEach
  void define(@TempDir Path root) {
    factory = new WebFactory(new Workspace(root), server);
    factory.service("Web", "RestService", "`url`: `MOCK/v1`");
    resource("items");
    factory.file("Json", "");
    read("", "");
  }

  private void resource(String relativeUrl) {
    factory.dataset("Api", "Web", "RestResource", "`relativeUrl`: `" + relativeUrl + "`");
  }

  private static String source(String rules) {
    return "`source`: {`type`: `RestSource`, `requestInterval`: `00:00:00`, `paginationRules`: {"
        + rules
        + "}}";
  }

  private void read(String rules, String more) {
    factory.copy("Api", "File", source(rules) + ", `sink`: {`type`: `JsonSink`}" + more);
  }

  private void write(String records, String sink) {
    factory.workspace().write("data", factory.json(records));
    factory.copy(
        "File",
        "Api",
        "`source`: {`type`: `JsonSource`}, `sink`: {`type`: `RestSink`" + sink + "}");
  }

  @Test
  void recordsReachAJsonFileAsTheyAre() throws IOException {
    server.answer(
        200,
        "[{`a`: {`b`: [1, 2.50]}}, {`a`: `text`}]",
        "Link: </v1/x>; rel=\"prev\", </v1/items?p=2,3>; rel=\"next\"");
    server.answer(200, "\uFEFF{`c`: 12345678901234567890.1}");
    assertThat(factory.run().path("rowsCopied").asInt()).isEqualTo(3);
    assertThat(factory.written())
        .isEqualTo("{`a`:{`b`:[1,2.50]}}\n{`a`:`text`}\n{`c`:12345678901234567890.1}\n");
    assertThat(server.targets()).containsExactly("/v1/items", "/v1/items?p=2,3");
  }

  /** Each page says where the next is in every way at once. The third is the last. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          items        | `AbsoluteUrl`: `$.['@next']`                                      | items items?p=2 items?p=3
          items        | `AbsoluteUrl`: `Headers.Next`, `supportRFC5988`: `true`           | items items?p=2 items?p=3
          items?c=&n=5 | `QueryParameters['c']`: `$.cursor`                                | items?c=&n=5 items?n=5&c=a%262 items?n=5&c=a%263
          items/{n}    | `AbsoluteUrl.{n}`: `RANGE:1:3:1`                                  | items/1 items/2 items/3
          items?o={o}  | `QueryParameters.{o}`: `RANGE:0::10`, `EndCondition:$.data`: `Empty` | items?o=0 items?o=10 items?o=20
          items        | `QueryParameters.o`: `RANGE:1::1`, `EndCondition:$.cursor`: `NonExist` | items?o=1 items?o=2 items?o=3
          items/{n}    | `AbsoluteUrl.{n}`: `RANGE:1::1`, `EndCondition:$.done`: `Const:true` | items/1 items/2 items/3
          items/{n}    | `AbsoluteUrl.{n}`: `RANGE:1::1`, `EndCondition:headers.End`: `Exist` | items/1 items/2 items/3
          items        | `AbsoluteUrl`: `$['@next']`, `MaxRequestNumber`: `2`              | items items?p=2
          """)
  void rulesFindEachPageOnce(String relativeUrl, String rules, String targets) throws IOException {
    for (int page = 1; page <= 2; page++) {
      server.answer(
          200,
          "{`page`: %d, `data`: [{`id`: %1$d1}], `done`: false, `@next`: `items?p=%d`, `cursor`: `a&%2$d`}"
              .formatted(page, page + 1),
          "Next: ?p=" + (page + 1));
    }
    server.answer(200, "{`page`: 3, `data`: [], `done`: true}", "End: 1");
    resource(relativeUrl);
    read(rules, BY_PATH);
    factory.run();
    assertThat(String.join(" ", server.targets()).replace("/v1/", "")).isEqualTo(targets);
    assertThat(factory.written()).isEqualTo("{`page`:1,`id`:11}\n{`page`:2,`id`:21}\n");
  }

  @Test
  void headersAndBodiesCarryValuesUntilThereIsNoContent() {
    server.answer(200, "{`id`: 1}", "Token: t1").answer(204, "", "Token: t2");
    factory.lookup(
        "Api",
        "`firstRowOnly`: false, `source`: {`type`: `RestSource`, `requestInterval`: 0,"
            + " `requestMethod`: `POST`, `requestBody`: `from {n}`, `additionalHeaders`: {`Page`:"
            + " `{n}`}, `paginationRules`: {`Headers.{n}`: `RANGE:0::5`, `Headers['Token']`:"
            + " `Headers.token`}}");
    assertThat(factory.run().path("count").asInt()).isOne();
    assertThat(server.requests())
        .extracting(each -> each.body() + "," + each.header("Page") + "," + each.header("Token"))
        .containsExactly("from 0,0,", "from 5,5,t1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `AbsoluteUrl`: `$.next`                                   | never end
          `AbsoluteUrl`: `$.next`, `EndCondition:$.data`: `Empty`   | never end
          `QueryParameters.ignored`: `RANGE:0::1`                   | never end
          `AbsoluteUrl`: `$.Next`                                   | another letter case
          `AbsoluteUrl`: `$.data`                                   | an object or an array
          `AbsoluteUrl.{offset}`: `RANGE:0:9:1`                     | hold no {offset}
          `QueryParameters.o`: `RANGE:0:9:0`                        | no range
          `NextPage`: `$.next`                                      | no rule
          """)
  void rulesThatWouldRepeatOrLoseRowsFail(String rules, String cause) {
    for (int i = 0; i < 3; i++) {
      server.answer(200, "{`data`: [1], `next`: `items`}");
    }
    read(rules, "");
    assertThat(factory.failure()).contains(cause);
    assertThat(factory.path()).doesNotExist();
  }

  @Test
  void firstRowAndPreviewFetchOnlyWhatTheyShow() {
    server
        .answer(200, "[{`id`: 1}]", "Link: <?p=2>; rel=next")
        .answer(200, "[{`id`: 2}]", "Link: <?p=2>; rel=next");
    factory.lookup("Api", source(""));
    assertThat(factory.run().at("/firstRow/id").asInt()).isOne();
    assertThat(factory.command("preview", "Api", "--rows", "1").json().at("/rows/0/id").asInt())
        .isEqualTo(2);
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void pageThatIsNoJsonIsNamedAndNothingIsWritten() {
    server
        .answer(200, "{`id`: 1}", "Link: <?p=2>; rel=next")
        .answer(200, "<html>", "Content-Type: text/html");
    assertThat(factory.failure()).contains("page 2", "text/html");
    assertThat(factory.path()).doesNotExist();
  }

  @Test
  void shortPageAfterALongOneHasNothingOfIt() throws IOException {
    String text = "x".repeat(600_000);
    server.answer(200, "{`a`: `" + text + "`}", "Link: </v1/2>; rel=\"next\"");
    server.answer(200, "{`a`: 1}");
    factory.run();
    assertThat(factory.written()).isEqualTo("{`a`:`" + text + "`}\n{`a`:1}\n");
  }

  @Test
  void sinkThatFailsEndsTheFetchThatIsUnderWay() {
    Cancellation woken = new Cancellation();
    server.answer(
        200, "{`a`: `\u20AC" + "x".repeat(2_000_000) + "`}", "Link: </v1/2>; rel=\"next\"");
    server.answer(exchange -> woken.pause(Duration.ofHours(1)));
    factory.file("Json", ", `encodingName`: `ISO-8859-1`");
    try {
      assertThat(factory.failure()).contains("ISO-8859-1");
    } finally {
      woken.cancel();
    }
  }

  @Test
  void textIsReadInTheStatedCharsetOrNotAtAll() throws IOException {
    byte[] latin = "{\"name\":\"Zoë\"}".getBytes(ISO_8859_1);
    server
        .answer(200, latin)
        .answer(200, latin, "Content-Type: application/json; charset=ISO-8859-1");
    assertThat(factory.failure()).contains("not UTF-8");
    factory.run();
    assertThat(factory.written()).contains("Zoë");
  }

  @Test
  void throttledRequestIsSentAgainUnlessThePauseIsTooLong() {
    server
        .answer(429, "", "Retry-After: 0")
        .answer(503, "", "Retry-After: Tue, 1 Jan 2019 00:00:00 GMT")
        .answer(200, "{`id`: 1}");
    assertThat(factory.run().path("rowsCopied").asInt()).isOne();
    server.answer(429, "", "Retry-After: 7200");
    assertThat(factory.failure()).contains("02:00:00", "429");
  }

  @Test
  void nextPageElsewhereGetsNoCredentialsAndIsNotCalledInALocalRun() {
    factory.service(
        "Web",
        "RestService",
        "`url`: `https://api.invalid`, `authHeaders`: {`x-key`: `canary-key`}");
    Path env = factory.env("`endpoints`: {`https://api.invalid`: `MOCK`}");
    try (WebServer other = new WebServer().answer(200, "{`id`: 2}")) {
      String link = "Link: <" + other.url() + ">; rel=next";
      server.answer(200, "{`id`: 1}", link).answer(200, "{`id`: 1}", link);
      assertThat(factory.failure("--env", env, "--local")).contains("was not called");
      assertThat(other.requests()).isEmpty();
      assertThat(factory.run("--env", env).path("rowsCopied").asInt()).isEqualTo(2);
      assertThat(other.requests().getFirst().header("x-key")).isEmpty();
    }
  }

  @Test
  void localRunCallsNeitherAnApiNorATokenServiceThatIsNotNamed() {
    factory.service(
        "Web",
        "RestService",
        "`url`: `MOCK/v1`, `authenticationType`: `OAuth2ClientCredential`, `tokenEndpoint`:"
            + " `MOCK/token`, `clientId`: `app`, `clientSecret`: `canary`");
    assertThat(factory.failure("--local")).contains("nothing reaches the network");
    assertThat(
            factory.failure(
                "--local", "--env", factory.env("`endpoints`: {`https://api.invalid`: `MOCK`}")))
        .contains("nothing reaches the network");
    server.answer(200, "{`id`: 1}");
    factory.run(
        "--local",
        "--env",
        factory.env("`linkedServices`: {`Web`: {`typeProperties`: {`url`: `MOCK/v2`}}}"));
    assertThat(server.targets()).containsExactly("/v2/items");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `OAuth2ClientCredential`, `tokenEndpoint`: `MOCK/token`, `clientId`: `app`, `clientSecret`: `canary&1`, `scope`: `read` | client_secret=canary%261&scope=read
          `AadServicePrincipal`, `authorityHost`: `MOCK`, `tenant`: `t`, `servicePrincipalId`: `app`, `servicePrincipalKey`: `canary`, `aadResourceId`: `api ` | scope=api%2F.default
          `ManagedServiceIdentity`, `aadResourceId`: `api` | resource=api
          """)
  void oneTokenServesEveryPageAndIsNeverShown(String signIn, String asked) {
    factory.service("Web", "RestService", "`url`: `MOCK`, `authenticationType`: " + signIn);
    server.answer(200, "{`access_token`: `canary.token`, `expires_in`: 3600}");
    server.answer(200, "{`id`: 1}", "Link: <?p=2>; rel=next").answer(403, "No canary.token here");
    Path env =
        factory.env(
            "`credentials`: {`factory`: {`type`: `ManagedIdentity`, `typeProperties`: {`endpoint`:"
                + " `MOCK/token`}}}");
    assertThat(factory.failure("--env", env)).contains("403", "No *** here");
    Request first = server.requests().getFirst();
    assertThat(first.target() + first.body()).contains(asked);
    assertThat(server.requests())
        .extracting(each -> each.header("Authorization"))
        .containsExactly("", "Bearer canary.token", "Bearer canary.token");
  }

  @Test
  void sinkSendsCompressedBatchesWithTheirNesting() {
    server.answer(429, "", "Retry-After: 0").answer(200, "").answer(201, "ok");
    write(
        "{`a`: {`b`: `x\\ny`}} {`c`: 2} {`c`: 3}",
        ", `requestMethod`: `PATCH`, `writeBatchSize`: 2, `httpCompressionType`: `gzip`,"
            + " `requestInterval`: 10");
    assertThat(factory.run().path("rowsCopied").asInt()).isEqualTo(3);
    assertThat(server.requests())
        .allMatch(each ->
            each.method().equals("PATCH") && each.header("Content-Encoding").equals("gzip"));
    assertThat(server.requests().subList(1, 3))
        .extracting(Request::body)
        .containsExactly(factory.json("[{`a`:{`b`:`x\\ny`}},{`c`:2}]"), factory.json("[{`c`:3}]"));
  }

  @Test
  void sinkSendsRecordsLargerThanItsBuffersWhole() {
    server.answer(200, "").answer(200, "");
    String record = "{`a`:`" + "é".repeat(200_000) + "`}";
    write(record.repeat(3), ", `writeBatchSize`: 2");
    factory.run();
    assertThat(server.requests())
        .extracting(Request::body)
        .containsExactly(
            factory.json("[" + record + "," + record + "]"), factory.json("[" + record + "]"));
  }

  @Test
  void pageThatIsCompressedUnaskedIsRead() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream stream = new GZIPOutputStream(packed)) {
      stream.write("{\"id\": 1}".getBytes(ISO_8859_1));
    }
    server.answer(200, packed.toByteArray(), "Content-Encoding: gzip");
    factory.run();
    assertThat(factory.written()).isEqualTo("{`id`:1}\n");
  }

  @Test
  void sinkSendsRowsOfText() {
    server.answer(200, "");
    factory.workspace().write("data", "id,name\n1,\n");
    factory.file("DelimitedText", ", `firstRowAsHeader`: true");
    factory.copy(
        "File", "Api", "`source`: {`type`: `DelimitedTextSource`}, `sink`: {`type`: `RestSink`}");
    factory.run();
    assertThat(server.requests())
        .extracting(Request::body)
        .containsExactly(factory.json("[{`id`:`1`,`name`:null}]"));
  }

  @Test
  void faultInTheSourceSendsNothing() {
    write("{`c`: 1} {`c`: 2} {`c`", ", `writeBatchSize`: 1");
    assertThat(factory.failure()).contains("not valid JSON");
    assertThat(server.requests()).isEmpty();
  }

  @Test
  void failedBatchIsNotRepeatedAndSaysWhatWentIn() {
    server.answer(200, "").answer(500, "full");
    write("{`c`: 1} {`c`: 2} {`c`: 3}", ", `writeBatchSize`: 2");
    assertThat(factory.failure()).contains("records 3 to 3", "keeps the 2 before", "500: full");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void batchThatMayBePartlyRefusedFails() {
    server.answer(200, "").answer(207, "[{`status`: 400}]");
    write("{`c`: 1} {`c`: 2} {`c`: 3}", ", `writeBatchSize`: 1");
    assertThat(factory.failure()).contains("records 2 to 2", "207 (Multi-Status)");
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void redirectThatWouldDropABatchFails() {
    server.answer(301, "", "Location: /v1/items/").answer(200, "[]");
    write("{`c`: 1}", "");
    assertThat(factory.failure()).contains("moved");
  }
}
