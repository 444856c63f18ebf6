package dev.millrace.connectors.rest;

import static dev.millrace.connectors.file.Fixtures.json;
import static dev.millrace.connectors.file.Fixtures.row;
import static dev.millrace.connectors.file.Fixtures.rows;
import static dev.millrace.connectors.file.Fixtures.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import dev.millrace.spi.task.LinkedService;
import dev.millrace.testkit.WebServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.MissingNode;

class RestSourceTest {
  @AutoClose private final WebServer server = new WebServer();

  @Test
  void aNumberSignDoesNotCutTheQueryShort() {
    server.answer(200, "[{`id`: 1}]");
    assertThat(read("books?language=C#&year=2026", "{}")).containsExactly(row("1"));
    assertThat(server.targets()).containsExactly("/books?language=C%23&year=2026");
  }

  @Test
  void falseForTheNextLinkEndsThePages() {
    server.answer(200, "{`next`: `?page=2`}").answer(200, "{`next`: false}");
    assertThat(read("books", "{'AbsoluteUrl': '$.next'}")).hasSize(2);
    assertThat(server.targets()).containsExactly("/books", "/books?page=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'QueryParameters.p': 'RANGE:1::1' | Empty    | {`n`: 1, `in`: {`no`: [], `data`: [1]}}
          'QueryParameters.p': 'RANGE:1:9'  | Empty    | [{`id`: 1}]
          'AbsoluteUrl': '$.next'           | NonExist | {`next`: `?p=2`, `data`: [1]}
          """)
  void misspeltEndConditionDoesNotEndAtTheFirstPage(String rule, String condition, String page) {
    server.answer(200, page);
    assertThatThrownBy(
            () -> read("books", "{%s, 'EndCondition:$.dta': '%s'}".formatted(rule, condition)))
        .hasMessageContaining("'EndCondition:$.dta' names nothing in the first page");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'QueryParameters.p': 'RANGE:1::1' | Empty    | {`total`: 0, `errors`: []}
          'QueryParameters.p': 'RANGE:1::1' | Empty    | {`more`: null, `data`: [1]}
          'QueryParameters.p': 'RANGE:1::1' | NonExist | {`data`: [1]}
          'QueryParameters.p': 'RANGE:1:1'  | Empty    | {`data`: [1]}
          'AbsoluteUrl': '$.more'           | Empty    | {`data`: [1]}
          """)
  void onlyPageMayLackWhatTheEndConditionNames(String rule, String condition, String page) {
    server.answer(200, page);
    assertThat(read("books", "{%s, 'EndCondition:$.more': '%s'}".formatted(rule, condition)))
        .hasSize(1);
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"AbsoluteUrl, ?after=canary%2F1", "QueryParameters.after, canary/1"})
  void pageTokenThatAnErrorRepeatsIsMasked(String rule, String next) {
    server.answer(200, "{`next`: `" + next + "`}");
    server.answer(307, "", "Location: /moved?ticket=canary-2");
    server.answer(400, "No canary/1, canary%2F1 or canary-2 here");
    assertThatThrownBy(() -> read("books", "{'" + rule + "': '$.next'}"))
        .hasMessageContaining("No ***, *** or *** here");
  }

  @Test
  void dataThatIsNotReadyIsNotTakenForNone() {
    server.answer(202, "").answer(202, "{`state`: `running`}");
    assertThatThrownBy(() -> read("export", "{}")).hasMessageContainingAll("no data yet", "202");
    assertThat(read("status", "{}")).containsExactly(row("running"));
  }

  private List<List<String>> read(String relativeUrl, String rules) {
    var service =
        new LinkedService(
            "Api", "RestService", "RestService", json("{'url': '" + server.url() + "'}"));
    var dataset =
        new Dataset(
            "Books",
            "RestResource",
            json("{'relativeUrl': '" + relativeUrl + "'}"),
            MissingNode.getInstance(),
            MissingNode.getInstance(),
            service);
    var settings = settings("{'requestInterval': 0, 'paginationRules': " + rules + "}");
    try (var source = new RestConnector().source(dataset, settings, 1, new Cancellation())) {
      return rows(source.parts().getFirst());
    }
  }
}
