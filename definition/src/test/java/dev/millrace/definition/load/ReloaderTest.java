package dev.millrace.definition.load;

import static dev.millrace.definition.load.FactoryFolder.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.definition.Entity.Kind;
import dev.millrace.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReloaderTest {
  private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");

  private final Reloader reloader = new Reloader();
  @TempDir Path root;

  @Test
  void parsesOnlyWhatHasChanged() throws IOException {
    write("Kept", "one", LONG_AGO);
    write("Changed", "one", LONG_AGO);
    JsonNode kept = properties("Kept");

    write("Changed", "two", LONG_AGO.plusSeconds(1));

    assertThat(properties("Kept")).isSameAs(kept);
    assertThat(Json.text(properties("Changed"), "description")).isEqualTo("two");
  }

  @Test
  void seesTwoChangesWithinOneTickOfTheClock() throws IOException {
    Instant notYetPast = Instant.now().plusSeconds(600);
    write("Nightly", "one", notYetPast);
    assertThat(Json.text(properties("Nightly"), "description")).isEqualTo("one");

    write("Nightly", "two", notYetPast);

    assertThat(Json.text(properties("Nightly"), "description")).isEqualTo("two");
  }

  @Test
  void seesACopyThatKeepsTheSizeAndTheTime() throws IOException {
    Path file = write("Nightly", "one", LONG_AGO);
    assertThat(Json.text(properties("Nightly"), "description")).isEqualTo("one");

    Object touched = Files.getAttribute(file, "unix:ctime");
    while (Files.getAttribute(file, "unix:ctime").equals(touched)) {
      write("Nightly", "two", LONG_AGO);
    }

    assertThat(Json.text(properties("Nightly"), "description")).isEqualTo("two");
  }

  @Test
  void followsFilesThatComeGoBreakAndAreMended() throws IOException {
    Path gone = write("Gone", "one", LONG_AGO);
    Path broken = write("Broken", "one", LONG_AGO);
    assertThat(names(load(), Kind.PIPELINE)).containsExactlyInAnyOrder("Gone", "Broken");

    Files.delete(gone);
    Files.writeString(broken, "{");
    write("New", "one", LONG_AGO);
    assertThat(names(load(), Kind.PIPELINE)).containsExactly("New");
    assertThat(load().problems()).hasSize(1);

    write("Broken", "mended", LONG_AGO);
    assertThat(Json.text(properties("Broken"), "description")).isEqualTo("mended");
  }

  private Path write(String name, String description, Instant time) throws IOException {
    Path file =
        new FactoryFolder(root)
            .write(
                "pipeline/" + name + ".json",
                "{`properties`: {`description`: `" + description + "`, `activities`: []}}");
    return Files.setLastModifiedTime(file, FileTime.from(time));
  }

  private LoadedFactory load() {
    return reloader.load(root, null);
  }

  private JsonNode properties(String pipeline) {
    return load().factory().get(Kind.PIPELINE, pipeline).properties();
  }
}
