package dev.millrace.connectors.excel;

import dev.millrace.spi.Messages;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.file.InputFile;
import dev.millrace.spi.file.ReadOnlyFormat;
import dev.millrace.spi.setting.Setting;
import dev.millrace.spi.setting.Settings;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** ADF's Excel: one sheet of an xlsx or xls workbook, with every column as text. */
public final class ExcelFormat implements ReadOnlyFormat {
  private static final Setting<String> SHEET_NAME =
      Setting.text("sheetName", "The sheet to read, in any letter case.");
  private static final Setting<Long> SHEET_INDEX =
      Setting.integer(
          "sheetIndex", 0, Integer.MAX_VALUE, "The sheet's place from 0, if it is not named.");
  private static final Setting<String> RANGE =
      Setting.text("range", "The cells to read, as A3:H5, or the first of them, as A3.").orElse("");
  private static final Setting<Boolean> HEADER =
      Setting.flag("firstRowAsHeader", false, "The first row holds the names of the columns.");
  private static final Setting<String> NULL_VALUE =
      Setting.text("nullValue", "The text that stands for NULL, as an empty cell does.").orElse("");
  private static final Setting<Boolean> SKIP_HIDDEN =
      Setting.flag("skipHiddenSheets", false, "'sheetIndex' counts only the visible sheets.");
  private static final Setting<JsonNode> OWN =
      Setting.group("millrace", "Millrace's own.", SKIP_HIDDEN);

  @Override
  public String name() {
    return "Excel";
  }

  @Override
  public String description() {
    return "One sheet of an xlsx or xls workbook.";
  }

  @Override
  public List<Setting<?>> datasetSettings() {
    return List.of(SHEET_NAME, SHEET_INDEX, RANGE, HEADER, NULL_VALUE, OWN);
  }

  @Override
  public List<Setting<?>> readSettings() {
    return List.of();
  }

  @Override
  public String extension() {
    return ".xlsx";
  }

  @Override
  public Part read(InputFile file, Settings dataset, Settings formatSettings) {
    String range = dataset.get(RANGE);
    return new ExcelPart(
        file,
        new ExcelPart.Options(
            dataset.find(SHEET_NAME).orElse(""),
            dataset.find(SHEET_INDEX).orElse(-1L).intValue(),
            dataset.group(OWN).get(SKIP_HIDDEN),
            Range.parse(range)
                .orElseThrow(() ->
                    dataset.invalid(
                        "'range' must be cells such as A3:H5, or the first cell such as A3, not '%s'."
                            .formatted(Messages.shorten(range)))),
            dataset.get(HEADER),
            dataset.get(NULL_VALUE)));
  }
}
