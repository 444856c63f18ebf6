package dev.millrace.connectors.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.LargeValue;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows in the default format of LOAD DATA: a tab after each value but the last, which has a line
 * feed. Bytes are in hexadecimal. Apostrophes are escaped too, so that a value in quotes is a
 * constant of SQL. A row with large values has a chunk to itself.
 */
final class Chunk {
  private static final byte[] NULL = {'\\', 'N'};
  private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(UTF_8);

  /** The letter that follows a backslash in place of a byte; zero for a byte that stays. */
  private static final byte[] ESCAPES = new byte[256];

  static {
    ESCAPES['\\'] = '\\';
    ESCAPES['\''] = '\'';
    ESCAPES['\t'] = 't';
    ESCAPES['\n'] = 'n';
    ESCAPES['\0'] = '0';
  }

  private final Bytes bytes = new Bytes();
  private int[] starts = new int[Batch.CAPACITY];
  private int rows;
  private final List<LargeField> largeFields = new ArrayList<>();

  int rows() {
    return rows;
  }

  /** The bytes of the rows from one up to another. */
  int size(int from, int to) {
    return starts[to] - starts[from];
  }

  void clear() {
    bytes.size = 0;
    rows = 0;
    largeFields.clear();
  }

  /** Adds all of the batch, or nothing if it has a bad row. */
  void append(Batch batch, List<LoadedColumn> columns) {
    BytesVector[] texts = new BytesVector[columns.size()];
    boolean[] isBinary = new boolean[texts.length];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = columns.get(i).spell(batch.vectors[i], batch.size);
      isBinary[i] = columns.get(i).isBinary();
    }
    for (int i = 0; i < texts.length; i++) {
      LargeValue large = texts[i].large(0);
      if (large != null) {
        largeFields.add(new LargeField(i, large, isBinary[i]));
      }
    }
    for (int row = 0; row < batch.size; row++) {
      for (int i = 0; i < texts.length; i++) {
        if (texts[i].nulls[row]) {
          bytes.append(NULL);
        } else if (isBinary[i]) {
          appendHex(texts[i].data(), texts[i].starts[row], texts[i].ends[row]);
        } else {
          appendEscaped(texts[i].data(), texts[i].starts[row], texts[i].ends[row], bytes);
        }
        bytes.append((byte) (i == texts.length - 1 ? '\n' : '\t'));
      }
      endRow();
    }
  }

  /** Adds another chunk's rows, each after a further value: its number. */
  void appendNumbered(Chunk other, long first) {
    for (LargeField field : other.largeFields) {
      largeFields.add(new LargeField(field.column() + 1, field.value(), field.isBinary()));
    }
    for (int row = 0; row < other.rows; row++) {
      bytes.append((first + row + "\t").getBytes(UTF_8));
      appendRow(other, row);
    }
  }

  /** Adds the rows of another chunk, which has no large values. */
  void appendAll(Chunk other) {
    for (int row = 0; row < other.rows; row++) {
      appendRow(other, row);
    }
  }

  private void appendRow(Chunk other, int row) {
    bytes.append(other.bytes.array, other.starts[row], other.size(row, row + 1));
    endRow();
  }

  private void endRow() {
    if (++rows == starts.length) {
      starts = Arrays.copyOf(starts, 2 * rows);
    }
    starts[rows] = bytes.size;
  }

  static void appendEscaped(byte[] text, int start, int end, Bytes bytes) {
    int plainFrom = start;
    for (int at = start; at < end; at++) {
      byte letter = ESCAPES[text[at] & 0xFF];
      if (letter != 0) {
        bytes.append(text, plainFrom, at - plainFrom);
        bytes.append((byte) '\\');
        bytes.append(letter);
        plainFrom = at + 1;
      }
    }
    bytes.append(text, plainFrom, end - plainFrom);
  }

  private void appendHex(byte[] value, int start, int end) {
    for (int at = start; at < end; at++) {
      bytes.append(HEX_DIGITS[(value[at] >> 4) & 15]);
      bytes.append(HEX_DIGITS[value[at] & 15]);
    }
  }

  /** The values that are not in the chunk itself, where each is empty. */
  List<LargeField> largeFields() {
    return largeFields;
  }

  InputStream stream(int from, int to) {
    List<InputStream> pieces = new ArrayList<>();
    int start = starts[from];
    for (LargeField field : largeFields) {
      int end = startOfField(field.column());
      pieces.add(new ByteArrayInputStream(bytes.array, start, end - start));
      pieces.add(field.escaped());
      start = end;
    }
    pieces.add(new ByteArrayInputStream(bytes.array, start, starts[to] - start));
    return new SequenceInputStream(Collections.enumeration(pieces));
  }

  private int startOfField(int column) {
    int at = 0;
    for (int tabs = 0; tabs < column; at++) {
      tabs += bytes.array[at] == '\t' ? 1 : 0;
    }
    return at;
  }

  /** A row's values as constants of SQL. */
  List<String> constants(int row) {
    String line = new String(bytes.array, starts[row], size(row, row + 1) - 1, UTF_8);
    return Stream.of(line.split("\t", -1))
        .map(value -> value.equals("\\N") ? "NULL" : "'" + value + "'")
        .toList();
  }
}
