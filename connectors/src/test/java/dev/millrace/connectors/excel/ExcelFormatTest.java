package dev.millrace.connectors.excel;

import static dev.millrace.connectors.file.Fixtures.file;
import static dev.millrace.connectors.file.Fixtures.names;
import static dev.millrace.connectors.file.Fixtures.row;
import static dev.millrace.connectors.file.Fixtures.rows;
import static dev.millrace.connectors.file.Fixtures.settings;
import static dev.millrace.connectors.file.Fixtures.textColumns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.file.FormatContract;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.file.Format;
import dev.millrace.spi.setting.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExcelFormatTest extends FormatContract {
  private static final String HEADER = "'firstRowAsHeader': true";
  private static final List<List<String>> TITLED =
      List.of(
          row("Sales in March"),
          row(),
          row("sku", "qty", "note"),
          row("K1", "2"),
          row("K2", "3", "x"));

  @Override
  protected Format format() {
    return new ExcelFormat();
  }

  @Override
  protected Settings dataset() {
    return settings("{'sheetIndex': 0, 'firstRowAsHeader': true, 'nullValue': 'NIL'}");
  }

  @Override
  protected byte[] save(int columns, List<List<String>> rows) {
    List<List<String>> all = new ArrayList<>(rows);
    all.addFirst(textColumns(columns).stream().map(Column::name).toList());
    return new Xlsx().sheet("Data", Xlsx.grid(all)).bytes();
  }

  @Override
  protected boolean canHold(List<String> row) {
    return row.stream().anyMatch(text -> text != null && !text.isEmpty());
  }

  @Test
  void blankRowsAndColumnsMakeNoDifference() {
    String formatted = "<row r='900'><c r='H900' s='1'/><c t='str'><f>T(1)</f><v></v></c></row>";
    String grid =
        Xlsx.grid(
            List.of(row(), row(null, "sku", null, "qty"), row(), row(null, "K1", "", "2"), row()));
    Part part =
        read(new Xlsx().sheet("Data", grid + formatted).bytes(), "'sheetIndex': 0, " + HEADER);
    assertThat(names(part)).containsExactly("sku", "qty");
    assertThat(rows(part)).containsExactly(row("K1", "2"));
  }

  @Test
  void withoutHeaderTheWidestRowDecidesTheColumns() {
    Part part = read(List.of(row(null, null, "a"), row(null, "b", null, "c")), "'range': ''");
    assertThat(names(part)).containsExactly("Prop_0", "Prop_1", "Prop_2");
    assertThat(rows(part)).containsExactly(row(null, "a", null), row("b", null, "c"));
  }

  @Test
  void rangeChoosesTheCells() {
    assertThat(rows(read(TITLED, "'range': 'A3', " + HEADER)))
        .containsExactly(row("K1", "2", null), row("K2", "3", "x"));
    assertThat(rows(read(TITLED, "'range': '$b$3:c4', " + HEADER))).containsExactly(row("2", null));
    assertThat(rows(read(TITLED, "'range': 'B5:B5'"))).containsExactly(row("3"));
    assertThat(rows(read(TITLED, "'range': 'C:D'")))
        .containsExactly(row("note", null), row("x", null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "A", "B2:A1", "A0", "A1:ZZZ2", "Data!A1"})
  void wrongRangeIsRefused(String range) {
    assertThatThrownBy(() -> read(TITLED, "'range': '" + range + "'"))
        .hasMessageContaining("'range' must be cells such as A3:H5");
  }

  @Test
  void titleAboveTheHeaderNamesTheRangeThatMendsIt() {
    assertThatThrownBy(() -> read(TITLED, HEADER).columns())
        .hasMessageStartingWith("File 'in', sheet 'Data': ")
        .hasMessageEndingWith("If row 1 is a title above the header, set 'range' to A3.");
  }

  @Test
  void headerBesideRowLabelsIsNotTakenForATitle() {
    assertThatThrownBy(
            () -> read(List.of(row(null, "a", "b"), row("0", "x", "y")), HEADER).columns())
        .hasMessageEndingWith("'range'. The named columns start at B1.");
  }

  @Test
  void nameTwiceInTheHeaderFails() {
    assertThatThrownBy(() -> read(List.of(row("a", "b", "a")), HEADER).columns())
        .hasMessageContaining("'a' twice, in cells A1 and C1");
  }

  @Test
  void lateValueUnderNoNameFailsByCellOrIsSkipped() {
    List<List<String>> rows = new ArrayList<>(Collections.nCopies(99, row("a")));
    rows.addAll(List.of(row("b", null, "stray"), row("c")));
    Part part = read(rows, HEADER);
    assertThatThrownBy(() -> rows(part))
        .hasMessageContaining("sheet 'Data', cells A100:A100")
        .hasMessageContaining("Cell C100 holds a value, but its column has no name");

    List<List<String>> skipped = new ArrayList<>();
    Batch batch = Batch.of(part.columns());
    try (SplitReader reader = part.open(Split.WHOLE)) {
      reader.read(batch, (bad, fields) -> skipped.add(fields));
    }
    assertThat(batch.size).isEqualTo(100);
    assertThat(skipped).containsExactly(row("b", "stray"));
  }

  @Test
  void nullValueIsNull() {
    assertThat(rows(read(List.of(row("NIL", "", "x")), "'nullValue': 'NIL', 'range': 'A1'")))
        .containsExactly(row(null, "", "x"));
  }

  @Test
  void hiddenSheetsCountUnlessTheyAreSkipped() {
    byte[] book =
        new Xlsx()
            .hiddenSheet("Lists", "hidden", Xlsx.grid(List.of(row("l"))))
            .hiddenSheet("Macros", "veryHidden", Xlsx.grid(List.of(row("m"))))
            .sheet("Data", Xlsx.grid(List.of(row("d"))))
            .bytes();
    assertThat(rows(read(book, "'sheetIndex': 0"))).containsExactly(row("l"));
    assertThat(rows(read(book, "'sheetIndex': 0, 'millrace': {'skipHiddenSheets': true}")))
        .containsExactly(row("d"));
  }

  @Test
  void sheetIsChosenByNameOrPlace() {
    byte[] book =
        new Xlsx()
            .sheet("Notes", Xlsx.grid(List.of(row("n"))))
            .sheet("Data", Xlsx.grid(List.of(row("d"))))
            .bytes();
    assertThat(rows(read(book, "'sheetName': 'data'"))).containsExactly(row("d"));
    assertThat(rows(read(book, "'sheetName': '', 'sheetIndex': 1"))).containsExactly(row("d"));
    for (String wrong : List.of("'sheetName': 'Sheet1'", "'sheetIndex': 2", "")) {
      assertThatThrownBy(() -> read(book, wrong).columns())
          .hasMessageContaining("Its sheets are 'Notes', 'Data'.");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sku,qty|DelimitedText",
        "<html><table>|web page",
        "<?xml version=\"1.0\"?><Workbook><Table>|Xml dataset",
        "''|empty",
        "PK\3\4 and no more|cut short"
      })
  void otherKindOfFileIsNamed(String contents, String named) {
    assertThatThrownBy(() -> read(contents.getBytes(UTF_8), "'sheetIndex': 0").columns())
        .hasMessageStartingWith("File 'in': ")
        .hasMessageContaining(named);
  }

  @Test
  void otherKindOfArchiveIsNamed() {
    assertThatThrownBy(() -> read(Xlsx.zip(Map.of("content.xml", "")), "").columns())
        .hasMessageContaining("OpenDocument");
    assertThatThrownBy(() -> read(Xlsx.zip(Map.of("a.xlsx", "")), "").columns())
        .hasMessageContaining("ZipDeflate");
  }

  @Test
  void damagedWorkbookFailsOrReadsRightly() {
    List<List<String>> rows = List.of(row("a", "b"), row("c", "d"));
    byte[] whole = save(2, rows);
    for (int at = 0; at < whole.length; at += 3) {
      byte[] damaged = whole.clone();
      damaged[at] ^= 0x11;
      try {
        assertThat(rows(read(file(damaged, true), 2))).isEqualTo(rows);
      } catch (MillraceException refused) {
        assertThat(refused).hasMessageStartingWith("File 'in'");
      }
    }
  }

  @Test
  void archiveOfTooManyFilesIsRefused() {
    Map<String, String> files = new HashMap<>();
    IntStream.range(0, 300).forEach(i -> files.put(i + "n".repeat(60_000), ""));
    assertThatThrownBy(() -> read(Xlsx.zip(files), "").columns())
        .hasMessageContaining("past the limit of 16 MiB in its list of contents");
  }

  @Test
  void sheetThatClaimsToUnpackEnormouslyIsRefused() {
    byte[] book = save(1, List.of());
    int directory = new String(book, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer.wrap(book).order(ByteOrder.LITTLE_ENDIAN).putInt(directory + 24, 1 << 30);
    assertThatThrownBy(() -> read(file(book, true), 1).columns())
        .hasMessageContaining("past the limit of unpacking to 200 times its size");
  }

  private Part read(List<List<String>> rows, String dataset) {
    return read(new Xlsx().sheet("Data", Xlsx.grid(rows)).bytes(), "'sheetIndex': 0, " + dataset);
  }

  private Part read(byte[] book, String dataset) {
    return format().read(file(book, true), settings("{" + dataset + "}"), settings("{}"));
  }
}
