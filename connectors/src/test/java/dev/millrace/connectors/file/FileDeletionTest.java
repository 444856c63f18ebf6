package dev.millrace.connectors.file;

import static dev.millrace.connectors.file.Fixtures.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.task.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileDeletionTest {
  private Lake lake;

  @BeforeEach
  void fillLake(@TempDir Path root) throws IOException {
    lake = new Lake(root);
    lake.touch("box/in/a.csv", "box/in/b.txt", "box/in/s/c.txt", "box/keep");
    lake.age("box/in/s/c.txt", "2020-01-01T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
          'folderPath': 'in', 'fileName': 'a.csv' ! 'recursive': true                                ! in/b.txt in/s/c.txt keep
          'folderPath': 'in', 'fileName': 'none'  ! ``                                               ! in/a.csv in/b.txt in/s/c.txt keep
          'folderPath': 'in'                      ! ``                                               ! in/s/c.txt keep
          'folderPath': 'in'                      ! 'recursive': true                                ! keep
          'folderPath': 'in', 'fileName': ''      ! 'wildcardFileName': '*.txt'                      ! in/a.csv in/s/c.txt keep
          'folderPath': 'in'                      ! 'wildcardFileName': '*.txt', 'recursive': true   ! in/a.csv in/s/ keep
          'folderPath': 'in'  ! 'modifiedDatetimeEnd': '2021-01-01T00:00:00Z', 'recursive': true     ! in/a.csv in/b.txt in/s/ keep
          """)
  void deletesByAdfsRules(String location, String store, String left) throws IOException {
    delete(location, store);
    assertThat(String.join(" ", lake.contents()).replace("box/", "")).isEqualTo(left);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
          'folderPath': 'in', 'fileName': ''   ! 'recursive': true             ! 'fileName' is empty
          'folderPath': 'in', 'fileName': null ! ``                            ! 'fileName' is empty
          'folderPath': '/'                    ! 'wildcardFileName': '*'       ! 'folderPath' is empty
          'folderPath': 'in'                   ! 'wildcardFileName': ''        ! 'wildcardFileName' is empty
          'folderPath': 'in'                   ! 'modifiedDatetimeEnd': ''     ! 'modifiedDatetimeEnd' is empty
          'fileName': 'in'                     ! 'recursive': true             ! names the folder
          'folderPath': 'in/s'                 ! 'wildcardFolderPath': 'in'    ! outside the dataset's folder
          'folderPath': 'in', 'fileName': '*'  ! ``                            ! Wildcards belong
          'fileName': '*.csv'                  ! 'wildcardFolderPath': 'in'    ! Wildcards belong
          'folderPath': 'in/..'                ! ``                            ! holds '..'
          """)
  void neverDeletesMoreThanTheDatasetNames(String location, String store, String message)
      throws IOException {
    assertThatThrownBy(() -> delete(location, store)).hasMessageContaining(message);
    assertThat(lake.contents()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "out/link"})
  void removesALinkButNotWhatItPointsTo(String folder) throws IOException {
    Path out = Files.createDirectory(lake.root().resolve("box/out"));
    Files.createSymbolicLink(out.resolve("link"), lake.root().resolve("box/in"));
    delete("'folderPath': '" + folder + "'", "'recursive': true");
    assertThat(lake.contents())
        .contains("box/in/a.csv", "box/in/s/c.txt")
        .doesNotContain("box/out/link");
  }

  @Test
  void listedFilesMayBeGoneButTheListMayNot() throws IOException {
    assertThatThrownBy(() -> delete("", "'fileListPath': 'list'"))
        .hasMessageContaining("'fileListPath'");
    lake.put("box/list", "in/a.csv\ngone\nkeep\n");
    delete("", "'fileListPath': 'list'");
    assertThat(lake.contents()).containsExactly("box/in/b.txt", "box/in/s/c.txt", "box/list");
  }

  @Test
  void eachDeletedEntryIsReportedOnceWithFoldersAfterTheirContents() throws IOException {
    List<String> files =
        IntStream.range(100, 200).mapToObj(n -> "box/many/" + n + "/a.txt").toList();
    lake.touch(files.toArray(String[]::new));
    List<String> reported = new ArrayList<>();
    Lake.CONNECTOR.delete(
        lake.at("Binary", "'folderPath': 'many'"),
        settings("{'recursive': true}"),
        gone -> reported.add(gone.path()),
        new Cancellation());
    assertThat(reported)
        .hasSize(201)
        .doesNotHaveDuplicates()
        .startsWith(files.toArray(String[]::new))
        .endsWith("box/many");
    assertThat(lake.contents()).hasSize(4);
  }

  @Test
  void moveTakesALinkThoughItsTargetComesFirst() throws IOException {
    Files.createSymbolicLink(lake.root().resolve("box/in/s/d.txt"), Path.of("c.txt"));
    Lake.copyWhole(
        lake.at("Binary", "'folderPath': 'in/s'"),
        lake.at("Binary", "'folderPath': 'out'"),
        "{'source': {'storeSettings': {'deleteFilesAfterCompletion': true}}}");
    assertThat(lake.contents()).contains("box/in/s/", "box/out/c.txt", "box/out/d.txt");
  }

  private void delete(String location, String store) {
    Lake.CONNECTOR.delete(
        lake.at("Binary", location),
        settings("{'storeSettings': {" + store + "}}"),
        gone -> {},
        new Cancellation());
  }
}
