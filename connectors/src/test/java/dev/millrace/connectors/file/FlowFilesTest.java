package dev.millrace.connectors.file;

import static dev.millrace.connectors.file.Fixtures.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.file.PickedFiles;
import dev.millrace.spi.task.Cancellation;
import dev.millrace.spi.task.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowFilesTest {
  private Lake lake;
  private Dataset box;

  @BeforeEach
  void makeLake(@TempDir Path root) {
    lake = new Lake(root);
    box = lake.at("DelimitedText", "");
  }

  /** Each file is shown with the folders that count as its partitions. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          t             ! a.csv y=1/b.csv y=1/m=2/c.csv y=1/m=2/d=3/d.txt
          t/*           ! a.csv e.csv b.csv m=2/c.csv m=2/d=3/d.txt
          t/**          ! a.csv e.csv b.csv m=2/c.csv m=2/d=3/d.txt
          t/**/*.csv    ! a.csv e.csv b.csv c.csv
          **/{y,d}=*    ! b.csv m=2/c.csv m=2/d=3/d.txt
          t/*/m=2       ! c.csv d=3/d.txt
          */y=1/*/c.csv ! c.csv
          t/**/m=2/**   ! c.csv d.txt
          t/_x/*        ! f.csv
          t/a.csv/*     ! ''
          """)
  void patternsPickAsSparkDoes(String pattern, String picked) throws IOException {
    lake.touch("box/t/a.csv", "box/t/y=1/b.csv", "box/t/y=1/m=2/c.csv", "box/t/y=1/_SUCCESS");
    lake.touch("box/t/y=1/m=2/d=3/d.txt", "box/t/plain/e.csv", "box/t/_x/f.csv");
    try (FlowFiles files = pick(pattern)) {
      List<String> paths =
          files.source().selected().stream().map(StoredFile::relativePath).toList();
      assertThat(String.join(" ", paths)).isEqualTo(picked);
    }
  }

  @Test
  void everyOneOfManyFoldersIsSearched() throws IOException {
    List<String> paths =
        IntStream.range(0, 300).mapToObj(n -> "box/%d/%d/a.csv".formatted(n % 3, n)).toList();
    lake.touch(paths.toArray(String[]::new));
    try (FlowFiles files = pick("**/*.csv")) {
      assertThat(files.files()).extracting("path").containsExactlyInAnyOrderElementsOf(paths);
    }
  }

  @Test
  void purgeTakesALinkThoughItsTargetComesFirst() throws IOException {
    lake.touch("box/t/a.csv");
    Files.createSymbolicLink(lake.root().resolve("box/t/b.csv"), Path.of("a.csv"));
    try (FlowFiles picked = pick("t")) {
      List<PickedFiles.Disposal> disposals =
          picked.files().stream()
              .map(file ->
                  new PickedFiles.Disposal(file.path(), file.version(), file.isLink(), null))
              .toList();
      Lake.CONNECTOR.dispose(box, disposals, "run", new Cancellation());
    }
    assertThat(lake.contents()).containsExactly("box/t/");
  }

  private FlowFiles pick(String pattern) {
    var choice = new PickedFiles.Choice(List.of(pattern), false, true);
    return (FlowFiles) Lake.CONNECTOR.pick(box, settings("{}"), choice, new Cancellation());
  }
}
