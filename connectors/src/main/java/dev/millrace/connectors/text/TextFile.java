package dev.millrace.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.file.OverlappedInput;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A file's text as UTF-8, whatever it was saved in. Offsets count those UTF-8 bytes. Its reader
 * must check them: bytes that are not in the file's encoding arrive as invalid UTF-8.
 *
 * @param start the offset after any byte-order mark
 */
public record TextFile(InputFile file, Charset charset, int start) {
  public static final String ENCODING_ERROR = "InvalidEncoding";

  private static final int SAMPLE = 1 << 16;

  /** Longest first, since UTF-32LE's mark begins as UTF-16LE's does. */
  private static final List<Map.Entry<String, byte[]>> MARKS =
      List.of(
          mark("UTF-32LE", "FFFE0000"),
          mark("UTF-32BE", "0000FEFF"),
          mark("UTF-8", "EFBBBF"),
          mark("UTF-16LE", "FFFE"),
          mark("UTF-16BE", "FEFF"));

  private static Map.Entry<String, byte[]> mark(String charset, String bytes) {
    return Map.entry(charset, HexFormat.of().parseHex(bytes));
  }

  public static TextFile of(InputFile file, Charset declared) {
    byte[] head;
    try (InputStream stream = file.open(0)) {
      head = stream.readNBytes(SAMPLE);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    Optional<String> compression = Signatures.compressionOf(head);
    if (compression.isPresent()) {
      throw MillraceException.user(
              ENCODING_ERROR,
              ("It is not text, but is packed as %s. Set the dataset's compression to that, or to"
                      + " TarGZip for a compressed tar. An Excel workbook needs an Excel dataset.")
                  .formatted(compression.get()))
          .at(Messages.capitalize(file.description()));
    }
    for (Map.Entry<String, byte[]> each : MARKS) {
      byte[] mark = each.getValue();
      if (Arrays.equals(head, 0, Math.min(head.length, mark.length), mark, 0, mark.length)) {
        Charset marked = Charset.forName(each.getKey());
        // Some decoders drop the mark themselves.
        return new TextFile(file, marked, new String(mark, marked).getBytes(UTF_8).length);
      }
    }
    if (!Encodings.isWide(declared) && looksWide(head)) {
      throw mismatch(file, declared, "UTF-16");
    }
    if (Encodings.isWide(declared) && looksLikeUtf8(head, declared)) {
      throw mismatch(file, declared, "UTF-8");
    }
    return new TextFile(file, declared, 0);
  }

  /** Whether offsets are the stored file's own, and cheap to open at. */
  public boolean isSeekable() {
    return file.isSeekable() && charset.equals(UTF_8);
  }

  public InputStream open(long offset) {
    if (isSeekable()) {
      return file.open(offset);
    }
    InputStream stream =
        charset.equals(UTF_8)
            ? file.open(0)
            : new OverlappedInput(
                new TranscodingStream(
                    file.open(0), charset, () -> mismatch(file, charset, "UTF-8")));
    try {
      stream.skipNBytes(offset);
      return stream;
    } catch (IOException e) {
      try {
        stream.close();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw file.unreadable(e);
    }
  }

  /** The line, from 1, that holds an offset. It reads the file again, so it is for failures. */
  public long lineAt(long offset) {
    long line = 1;
    byte previous = 0;
    try (InputStream stream = open(0)) {
      for (long left = offset; left > 0; left -= SAMPLE) {
        for (byte each : stream.readNBytes((int) Math.min(left, SAMPLE))) {
          if (each == '\r' || (each == '\n' && previous != '\r')) {
            line++;
          }
          previous = each;
        }
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    return line;
  }

  /** The cause and the way out, for bytes that are not in the file's encoding. */
  public String encodingComplaint() {
    return ("It holds bytes that are not %s. Set the dataset's 'encodingName' to the encoding that"
            + " the file was saved in, such as WINDOWS-1252, or its compression if it is"
            + " compressed.")
        .formatted(charset.name());
  }

  /** UTF-16 text in a Latin script is valid in most encodings, with every other byte zero. */
  private static boolean looksWide(byte[] head) {
    int moreEvenThanOdd = 0;
    for (int i = 0; i < head.length; i++) {
      if (head[i] == 0) {
        moreEvenThanOdd += i % 2 == 0 ? 1 : -1;
      }
    }
    return Math.abs(moreEvenThanOdd) > Math.max(1, head.length / 4);
  }

  /** Read as UTF-16 or UTF-32, such text would be one long line of rare characters. */
  private static boolean looksLikeUtf8(byte[] head, Charset wide) {
    String text = new String(head, wide);
    return text.indexOf('\n') < 0
        && text.indexOf('\r') < 0
        && new String(head, UTF_8).chars().noneMatch(each -> each == 0 || each == 0xFFFD)
        && head.length > 0;
  }

  private static MillraceException mismatch(InputFile file, Charset declared, String found) {
    return MillraceException.user(
            ENCODING_ERROR,
            "It looks like %s, but the dataset reads it as %s. Set 'encodingName' to the encoding that the file was saved in."
                .formatted(found, declared.name()))
        .at(Messages.capitalize(file.description()));
  }
}
