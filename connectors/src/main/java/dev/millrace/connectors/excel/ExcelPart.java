package dev.millrace.connectors.excel;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Split;
import dev.millrace.spi.connector.SplitReader;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.file.FilePart;
import dev.millrace.spi.file.InputFile;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** One sheet of one workbook. */
final class ExcelPart extends FilePart {
  /**
   * @param sheetName empty if the sheet is chosen by its index
   * @param sheetIndex negative if there is none
   */
  record Options(
      String sheetName,
      int sheetIndex,
      boolean skipsHidden,
      Range range,
      boolean hasHeader,
      String nullValue) {}

  private final Options options;
  private @Nullable Layout layout;

  ExcelPart(InputFile file, Options options) {
    super(file);
    this.options = options;
  }

  @Override
  public List<Column> columns() {
    return layout().names().values().stream()
        .map(name -> Column.of(name, DataType.STRING))
        .toList();
  }

  @Override
  public boolean hasColumnNames() {
    return options.hasHeader();
  }

  @Override
  public List<String> valuesBelowLoneHeader() {
    return layout().belowLoneName();
  }

  @Override
  public Iterator<Split> splits() {
    return List.of(Split.WHOLE).iterator();
  }

  @Override
  public SplitReader open(Split split) {
    Layout known = layout();
    return new ExcelReader(new SheetRows(file, options), known, options.nullValue());
  }

  @Override
  public String locate(long row) {
    try (SheetRows rows = new SheetRows(file, options)) {
      for (long left = options.hasHeader() ? row + 1 : row; left > 0; left--) {
        if (!rows.next()) {
          return super.locate(row);
        }
      }
      NavigableMap<Integer, String> names = layout().names();
      return "%s, cells %s:%s"
          .formatted(
              rows.place(),
              Range.cell(rows.row.number, names.firstKey()),
              Range.cell(rows.row.number, names.lastKey()));
    } catch (MillraceException changedMeanwhile) {
      return super.locate(row);
    }
  }

  private synchronized Layout layout() {
    if (layout == null) {
      try (SheetRows rows = new SheetRows(file, options)) {
        layout =
            options.hasHeader()
                ? Layout.withHeader(rows, options.range())
                : Layout.withoutHeader(rows, options.range());
      }
    }
    return layout;
  }
}
