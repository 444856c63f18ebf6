package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code copy} and {@code verify} between files. */
class CopyCommandTest {
  private static final String RAGGED = "n\n1\n2,3\n";

  @TempDir Path root;
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace() {
    workspace = new Workspace(root);
  }

  @Test
  void goingOnAfterAFailureAlsoCopiesWhatIsNewOrHasGone() throws IOException {
    Path in = root.resolve("in");
    Path out = root.resolve("out");
    workspace.write("in/gone.csv", "n\n1\n");
    workspace.write("in/bad.csv", RAGGED);
    assertThat(workspace.call("copy", in, out, "--format", "json").status()).isEqualTo(1);
    Files.delete(out.resolve("gone.json"));
    workspace.write("in/bad.csv", "n\n2\n");
    workspace.write("in/new.csv", "n\n3\n");

    workspace.call("copy", in, out, "--format", "json").succeeded();

    assertThat(workspace.call("verify", in, out).succeeded().out()).contains("3 of 3");
  }

  @Test
  void goingOnAfterAFailureLeavesOutWhatHasLeftTheSource() throws IOException {
    Path in = root.resolve("in");
    Path out = root.resolve("out");
    workspace.write("in/good.csv", "n\n1\n");
    Path bad = workspace.write("in/bad.csv", RAGGED);
    assertThat(workspace.call("copy", in, out, "--format", "json").status()).isEqualTo(1);
    Files.delete(bad);

    assertThat(workspace.call("copy", in, out, "--format", "json").succeeded().err())
        .contains("no longer in the source: 'bad.csv'");

    workspace.call("verify", in, out).succeeded();
  }

  @Test
  void goingOnAfterAFailureOverwritesNoFileThatHasComeSince() {
    Path in = workspace.write("in.csv", RAGGED);
    assertThat(workspace.call("copy", in, root.resolve("out.json")).status()).isEqualTo(1);
    workspace.write("in.csv", "n\n1\n");
    Path out = workspace.write("out.json", "precious");

    assertThat(workspace.call("copy", in, out).err()).contains("already has data in 'out.json'");
    assertThat(out).hasContent("precious");
  }

  @Test
  void titleAboveTheHeaderIsPassedOverWithTheOptionThatTheFailureNames() {
    Path in = workspace.write("in.csv", "Sales in March\nid,name\n1,a\n");
    Path out = root.resolve("out.json");

    assertThat(workspace.call("copy", in, out).err()).contains("--from-setting skipLineCount=");

    workspace.call("copy", in, out, "--from-setting", "skipLineCount=1").succeeded();
    assertThat(out).content().containsIgnoringWhitespaces("{\"id\":\"1\",\"name\":\"a\"}");
    workspace.call("verify", in, out, "--from-setting", "skipLineCount=1").succeeded();
  }

  @Test
  void firstVisibleSheetIsCopiedUnlessOneIsChosen() throws IOException {
    Path in = root.resolve("in.xls");
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      for (String name : List.of("hidden", "shown")) {
        HSSFSheet sheet = book.createSheet(name);
        sheet.createRow(0).createCell(0).setCellValue("name");
        sheet.createRow(1).createCell(0).setCellValue(name);
      }
      book.setSheetHidden(0, true);
      book.write(in.toFile());
    }

    workspace.call("copy", in, root.resolve("a.csv")).succeeded();
    workspace.call("copy", in, root.resolve("b.csv"), "--from-setting", "sheetIndex=0").succeeded();

    assertThat(root.resolve("a.csv")).content().contains("shown");
    assertThat(root.resolve("b.csv")).content().contains("hidden");
  }

  @Test
  void adviceFollowsTheKindOfFailureAndNotItsWords() {
    Path spaced = workspace.write("spaced.csv", "a b\n1\n");
    Path ragged = workspace.write("in the mapping.csv", RAGGED);

    assertThat(workspace.call("copy", spaced, root.resolve("a.avro")).err())
        .contains("--into renames");
    assertThat(workspace.call("copy", ragged, root.resolve("b.json")).err())
        .doesNotContain("--into renames");
  }

  @Test
  void columnThatOnlyALaterFileHasIsNotPassedOver() {
    workspace.write("in/1.csv", "a\n1\n");
    workspace.write("in/2.csv", "a,b\n2,x\n");
    Path out = workspace.write("out.csv", "a\n1\n2\n");

    Call verify = workspace.call("verify", root.resolve("in") + "/*.csv", out);

    assertThat(verify.status()).isEqualTo(1);
    assertThat(verify.out()).contains("lacks the columns [\"b\"]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | it is empty
          out.txt | must end in
          out.xlsx | must end in
          jdbc:postgresql://127.0.0.1/d?password=Secret9 | scheme://user@host
          postgresql:/u:Secret9@127.0.0.1/d | scheme://user@host
          u:Secret9@127.0.0.1:5432/d | scheme://user@host
          Server=127.0.0.1;Password=Secret9 | scheme://user@host
          sqlserver://127.0.0.1;password=Secret9 | scheme://user@host
          postgresql://127.0.0.1:1/Secret9@127.0.0.1/d | %2F
          postgresql://u@127.0.0.1/d?pasword=Secret9 | Did you mean 'password'?
          """)
  void addressInAnotherSpellingIsRefusedWithoutItsPassword(String address, String message) {
    Path in = workspace.write("in.csv", "n\n1\n");

    Call call = workspace.call("copy", in, address, "--emit", workspace.factory());

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains(message).doesNotContain("Secret9");
  }

  @Test
  void sourceOfAnUnknownEndingIsRefusedWithTheKnownOnes() {
    Path in = workspace.write("in.xml", "<a/>");

    Call call = workspace.call("copy", in, in.resolveSibling("out.csv"));

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains("must end in", ".xlsx");
  }
}
