package dev.millrace.connectors.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.connectors.text.Signatures;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import dev.millrace.spi.file.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An open workbook, for one thread and one of its sheets. Its failures do not name the file. */
interface Workbook extends AutoCloseable {
  /** The rows of a sheet, which is closed with its workbook. */
  interface Sheet {
    /** Reads the next row that the file records, which may have no cells. False at the end. */
    boolean next(Row row);

    /** Leaves the remaining rows unread, but makes sure that those read were not damaged. */
    default void finish() {}

    /** Roughly how many of the file's bytes have been read. */
    long bytesRead();
  }

  List<String> sheetNames();

  boolean isHidden(int index);

  /** Empty for a sheet with no cells of its own, such as a chart. */
  Optional<Sheet> open(int index);

  @Override
  void close();

  /**
   * Tells the kinds of workbook apart by content, since names mislead. Both kinds are read back and
   * forth, and so from a copy on disk.
   */
  static Workbook open(InputFile file) throws IOException {
    byte[] head;
    try (InputStream stream = file.open(0)) {
      head = stream.readNBytes(1024);
    }
    String start = new String(head, ISO_8859_1);
    if (start.startsWith("PK\3\4")) {
      return XlsxWorkbook.open(ScratchFile.copyOf(file.open(0), "a workbook"));
    }
    if (start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      return XlsWorkbook.open(ScratchFile.copyOf(file.open(0), "a workbook"));
    }
    throw otherKind(describe(head));
  }

  static MillraceException otherKind(String whatAndWayOut) {
    return MillraceException.user(
        "ExcelUnsupportedFormat", "It is not an xlsx or xls workbook. " + whatAndWayOut);
  }

  static MillraceException damaged(String how) {
    return MillraceException.user(
        "ExcelInvalidFile",
        "The workbook is damaged or cut short: %s. Fetch it again, or open it in Excel and save it."
            .formatted(how));
  }

  static MillraceException pastLimit(String limit) {
    return MillraceException.user(
        "ExcelFileTooLarge",
        "The workbook is past the limit of %s. Save the sheet as a workbook of its own, or as CSV."
            .formatted(limit));
  }

  private static String describe(byte[] head) {
    Optional<String> compression = Signatures.compressionOf(head);
    String text = new String(head, ISO_8859_1).replace("\0", "").toLowerCase(Locale.ROOT);
    if (head.length == 0) {
      return "It is empty. Fetch it again.";
    }
    if (compression.isPresent()) {
      return "It is compressed. Set the dataset's 'compression' to " + compression.get() + ".";
    }
    boolean isWebPage = text.contains("<html") || text.contains("<!doctype html");
    if (text.contains("<?xml") && !isWebPage) {
      return "It is XML. Read it with an Xml dataset, or save it from Excel as xlsx.";
    }
    if (isWebPage || text.contains("<table")) {
      return "It is a web page in HTML. Open it in Excel and save it as xlsx.";
    }
    return text.chars().allMatch(each -> each >= ' ' || Character.isWhitespace(each))
        ? "It is plain text, such as CSV. Read it with a DelimitedText dataset."
        : "Save it from Excel as xlsx, or use a dataset of its own format.";
  }
}
