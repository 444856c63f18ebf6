package dev.millrace.connectors.excel;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.ScratchFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.ContinueRecord;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FilePassRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.RecalcIdRecord;
import org.apache.poi.hssf.record.RecordInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.common.UnicodeString;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.poi.poifs.filesystem.DocumentInputStream;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.jspecify.annotations.Nullable;

/** A workbook of Excel 97 to 2003, read record by record from a copy on disk. */
final class XlsWorkbook implements Workbook {
  private static final String STREAM = "Workbook";
  private static final int EXCEL_97 = 0x600;
  private static final int MOST_SHEETS = 1 << 16;
  private static final String TOO_OLD = "It is from Excel 95 or earlier. Save it as xlsx.";

  private final ScratchFile copy;
  private final SharedStrings strings = new SharedStrings();
  private final Styles styles = new Styles();
  private final List<BoundSheetRecord> sheets = new ArrayList<>();
  private DateSystem dates = DateSystem.FROM_1900;
  private @Nullable DirectoryNode root;

  /** Whether a spreadsheet program saved it. A library may calculate nothing. */
  private boolean isCalculated;

  private XlsWorkbook(ScratchFile copy) {
    this.copy = copy;
  }

  static Workbook open(ScratchFile copy) {
    XlsWorkbook workbook = new XlsWorkbook(copy);
    try {
      workbook.readGlobals();
      return workbook;
    } catch (IOException | RuntimeException failure) {
      workbook.close();
      throw explain(failure);
    }
  }

  /** POI reports damage with exceptions of many kinds, and reads only the copy. */
  static MillraceException explain(Exception failure) {
    return failure instanceof MillraceException known
        ? known
        : Workbook.damaged("its records cannot be read");
  }

  /** Moves to the next record, past whatever is left of the present one, and gives its kind. */
  static short advance(RecordInputStream records) {
    if (records.remaining() > 0) {
      records.readRemainder();
    }
    if (!records.hasNextRecord()) {
      throw Workbook.damaged("its records end too soon");
    }
    records.nextRecord();
    return records.getSid();
  }

  @Override
  public List<String> sheetNames() {
    return sheets.stream().map(BoundSheetRecord::getSheetname).toList();
  }

  @Override
  public boolean isHidden(int index) {
    return sheets.get(index).isHidden() || sheets.get(index).isVeryHidden();
  }

  @Override
  public Optional<Sheet> open(int index) {
    try {
      DocumentInputStream stream = requireNonNull(root).createDocumentInputStream(STREAM);
      stream.skipNBytes(sheets.get(index).getPositionOfBof());
      RecordInputStream records = new RecordInputStream(stream);
      if (advance(records) != BOFRecord.sid) {
        throw Workbook.damaged("the sheet is not where the workbook says");
      }
      return new BOFRecord(records).getType() == BOFRecord.TYPE_WORKSHEET
          ? Optional.of(new XlsSheet(records, new Values(styles, dates), strings, isCalculated))
          : Optional.empty();
    } catch (IOException | RuntimeException failure) {
      throw explain(failure);
    }
  }

  @Override
  public void close() {
    try (copy) {
      strings.close();
    }
  }

  private void readGlobals() throws IOException {
    root = new POIFSFileSystem(copy.channel(), true, false).getRoot();
    if (root.hasEntryCaseInsensitive("EncryptedPackage")) {
      throw encrypted();
    }
    if (!root.hasEntryCaseInsensitive(STREAM)) {
      throw Workbook.otherKind(
          root.hasEntryCaseInsensitive("Book")
              ? TOO_OLD
              : "It is another kind of Office document.");
    }
    RecordInputStream records = new RecordInputStream(root.createDocumentInputStream(STREAM));
    if (advance(records) != BOFRecord.sid || new BOFRecord(records).getVersion() != EXCEL_97) {
      throw Workbook.otherKind(TOO_OLD);
    }
    for (short kind; (kind = advance(records)) != EOFRecord.sid; ) {
      switch (kind) {
        case FilePassRecord.sid -> throw encrypted();
        case DateWindow1904Record.sid ->
            dates = records.readShort() == 1 ? DateSystem.FROM_1904 : DateSystem.FROM_1900;
        case FormatRecord.sid -> {
          FormatRecord format = new FormatRecord(records);
          styles.defineFormat(format.getIndexCode(), format.getFormatString());
        }
        case ExtendedFormatRecord.sid ->
            styles.addStyle(
                Short.toUnsignedInt(new ExtendedFormatRecord(records).getFormatIndex()));
        case BoundSheetRecord.sid -> sheets.add(new BoundSheetRecord(records));
        case RecalcIdRecord.sid -> isCalculated = true;
        case SSTRecord.sid -> readStrings(records);
        default -> {}
      }
      if (sheets.size() > MOST_SHEETS) {
        throw Workbook.pastLimit(MOST_SHEETS + " sheets");
      }
    }
  }

  /** POI's own record would hold them all as objects. */
  private void readStrings(RecordInputStream records) {
    records.readInt();
    int count = records.readInt();
    CellText text = new CellText();
    for (int i = 0; i < count && (records.remaining() > 0 || isContinued(records)); i++) {
      strings.add(text.set(new UnicodeString(records).getString()));
    }
  }

  private static boolean isContinued(RecordInputStream records) {
    return records.hasNextRecord() && records.getNextSid() == ContinueRecord.sid;
  }

  private static MillraceException encrypted() {
    return MillraceException.user(
        "ExcelFileEncrypted",
        "The workbook is encrypted with a password or a sensitivity label, and no setting opens"
            + " it. Save a copy from Excel without that protection.");
  }
}
