package dev.millrace.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.file.OutputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;

/** Writes UTF-8 text to a file in the file's own encoding. */
public final class TextOutput {
  private final OutputFile file;
  private final Charset charset;
  private final boolean isUtf8;

  public TextOutput(OutputFile file, Charset charset) {
    if (!charset.canEncode()) {
      throw MillraceException.unsupported("Text cannot be written as " + charset.name() + ".");
    }
    this.file = file;
    this.charset = charset;
    this.isUtf8 = charset.equals(UTF_8);
    if (Encodings.isWide(charset)) {
      write("\uFEFF");
    }
  }

  public String description() {
    return file.description();
  }

  boolean isUtf8() {
    return isUtf8;
  }

  public void write(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    write(bytes, 0, bytes.length);
  }

  /** Only for a file in UTF-8. */
  void writeAll(InputStream utf8) throws IOException {
    file.writeAll(utf8);
  }

  /** Takes whole characters only. */
  public void write(byte[] utf8, int offset, int length) {
    if (isUtf8) {
      file.write(utf8, offset, length);
      return;
    }
    String text = new String(utf8, offset, length, UTF_8);
    try {
      ByteBuffer encoded = charset.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
      file.write(encoded.array(), encoded.arrayOffset(), encoded.limit());
    } catch (CharacterCodingException e) {
      throw MillraceException.user(TextFile.ENCODING_ERROR, complaint(text), e)
          .at(Messages.capitalize(description()));
    }
  }

  /** Fails, while the row and column are still known, for text that the encoding cannot hold. */
  void check(Batch batch, List<Column> columns) {
    if (isUtf8) {
      return;
    }
    CharsetEncoder encoder = charset.newEncoder();
    for (int row = 0; row < batch.size; row++) {
      for (int column = 0; column < columns.size(); column++) {
        BytesVector values = (BytesVector) batch.vectors[column];
        if (!values.nulls[row]
            && !Words.isAscii(values.data(), values.starts[row], values.ends[row])
            && !encoder.canEncode(values.string(row))) {
          String name = columns.get(column).name();
          throw new BadRowException(
              TextFile.ENCODING_ERROR, row, name, complaint(values.string(row)));
        }
      }
    }
  }

  private String complaint(String text) {
    CharsetEncoder encoder = charset.newEncoder();
    String character =
        text.codePoints()
            .mapToObj(Character::toString)
            .filter(each -> !encoder.canEncode(each))
            .findFirst()
            .orElse("");
    return "%s has no character '%s'. Set the sink dataset's 'encodingName' to UTF-8."
        .formatted(charset.name(), character);
  }
}
