package dev.millrace.connectors.excel;

import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.InputFile;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of the chosen sheet and range that are not blank. Its failures name their place. */
final class SheetRows implements AutoCloseable {
  final Row row;

  private final InputFile file;
  private final Range range;
  private final Workbook workbook;
  private final Workbook.Sheet sheet;
  private String place;
  private boolean isDone;

  SheetRows(InputFile file, ExcelPart.Options options) {
    this.file = file;
    this.range = options.range();
    this.row = new Row(range);
    this.place = file.description();
    try {
      workbook = Workbook.open(file);
    } catch (IOException failure) {
      throw file.unreadable(failure);
    } catch (MillraceException failure) {
      throw explain(failure);
    }
    try {
      int index = choose(workbook, options);
      place += ", sheet '" + workbook.sheetNames().get(index) + "'";
      sheet =
          workbook
              .open(index)
              .orElseThrow(() ->
                  invalidSheet("It is a chart or a dialog, with no cells. Choose another sheet."));
    } catch (MillraceException failure) {
      close();
      throw explain(failure);
    }
  }

  /** The file and the sheet, in lower case. */
  String place() {
    return place;
  }

  /** Fills {@link #row}; false at the end. */
  boolean next() {
    try {
      while (!isDone && sheet.next(row)) {
        if (row.number > range.lastRow()) {
          sheet.finish();
          break;
        }
        if (!row.isBlank()) {
          return true;
        }
      }
      isDone = true;
      return false;
    } catch (MillraceException failure) {
      throw explain(failure);
    }
  }

  long bytesRead() {
    return isDone ? file.storedSize() : Math.min(file.storedSize(), sheet.bytesRead());
  }

  MillraceException failure(String code, String message) {
    return explain(MillraceException.user(code, message));
  }

  @Override
  public void close() {
    workbook.close();
  }

  private MillraceException explain(MillraceException failure) {
    return failure.getMessage().contains(file.description())
        ? failure
        : failure.at(Messages.capitalize(place));
  }

  private static int choose(Workbook workbook, ExcelPart.Options options) {
    List<String> names = workbook.sheetNames();
    String all = " Its sheets are " + Messages.list(names) + ".";
    String name = options.sheetName();
    if (!name.isEmpty()) {
      return names.contains(name)
          ? names.indexOf(name)
          : IntStream.range(0, names.size())
              .filter(index -> names.get(index).equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(() ->
                  invalidSheet(
                      "It has no sheet '%s'.%s Correct the dataset's 'sheetName'."
                          .formatted(Messages.shorten(name), all)));
    }
    int index = options.sheetIndex();
    if (index < 0) {
      throw invalidSheet("The dataset needs a 'sheetName' or a 'sheetIndex'." + all);
    }
    return IntStream.range(0, names.size())
        .filter(each -> !options.skipsHidden() || !workbook.isHidden(each))
        .skip(index)
        .findFirst()
        .orElseThrow(() ->
            invalidSheet(
                "It has no %ssheet %d.%s Correct the dataset's 'sheetIndex', which counts from 0."
                    .formatted(options.skipsHidden() ? "visible " : "", index, all)));
  }

  private static MillraceException invalidSheet(String message) {
    return MillraceException.user("ExcelInvalidSheet", message);
  }
}
