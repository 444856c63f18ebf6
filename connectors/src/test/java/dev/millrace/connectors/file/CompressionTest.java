package dev.millrace.connectors.file;

import static dev.millrace.connectors.file.Fixtures.row;
import static dev.millrace.connectors.file.Fixtures.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Source;
import dev.millrace.spi.task.Dataset;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  private static final String MOVE =
      "{'source': {'storeSettings': {'deleteFilesAfterCompletion': true}}}";

  private Lake from;
  private Lake to;

  @BeforeEach
  void makeLakes(@TempDir Path source, @TempDir Path sink) {
    from = new Lake(source);
    to = new Lake(sink);
  }

  @ParameterizedTest
  @CsvSource({"ZipDeflate, Fastest", "Tar, Optimal", "TarGZip, Optimal"})
  void folderGoesIntoOneArchiveAndComesBack(String type, String level) throws IOException {
    String deep = "é/" + "long".repeat(40) + "/b.txt";
    from.touch("a.txt", deep);
    from.put("empty", "");
    Dataset archive =
        to.dataset(
            "Binary",
            "{'location': {'fileName': 'all'}, 'compression': {'type': '%s', 'level': '%s'}}"
                .formatted(type, level));
    Lake.copyWhole(packed(from, "Binary", "none"), archive, MOVE);
    Lake.copyWhole(archive, packed(from, "Binary", "none"), MOVE);
    assertThat(from.contents()).contains("all/a.txt", "all/empty", "all/" + deep);
    assertThat(from.root().resolve("all/" + deep)).usingCharset(UTF_8).hasContent(deep);
    assertThat(to.contents()).isEmpty();
  }

  @Test
  void eachFileGetsAnArchiveWhereTheSinkNamesNone() throws IOException {
    from.touch("s/a.txt");
    Lake.copyWhole(packed(from, "Binary", "none"), packed(to, "Binary", "ZipDeflate"), "{}");
    try (ZipFile zip = new ZipFile(to.root().resolve("s/a.txt.zip").toFile())) {
      assertThat(zip.getInputStream(zip.getEntry("a.txt"))).hasContent("s/a.txt");
    }
  }

  @Test
  void archivesNameIsNoFolderIfTheSourceSaysSo() throws IOException {
    put("in.zip", zip("s/a.txt", "1", "/b.txt", "2", "__MACOSX/._b.txt", "fork", "s/", ""));
    Lake.copyWhole(
        packed(from, "Binary", "ZipDeflate"),
        packed(to, "Binary", "none"),
        "{'source': {'formatSettings': {'compressionProperties': {'preserveZipFileNameAsFolder':"
            + " false}}}}");
    assertThat(to.contents()).containsExactly("b.txt", "s/a.txt");
  }

  @Test
  void eachFileOfAnArchiveIsAPartAndLitterIsNone() throws IOException {
    put("in.zip", zip("a.csv", "1\n", ".DS_Store", "\0\1", "._a.csv", "\0", "s/b.csv", "2,3\n"));
    try (Source source = Lake.source(packed(from, "DelimitedText", "ZipDeflate"), "{}")) {
      assertThat(source.parts())
          .extracting(part -> part.relativePath().orElseThrow() + rows(part))
          .containsExactly("in.zip/a.csv[[1]]", "in.zip/s/b.csv[[2, 3]]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out.txt", "a/../../out.txt", "..\\out.txt"})
  void noEntryLeavesItsFolder(String name) throws IOException {
    put("in.zip", zip("fine.txt", "1", name, "2"));
    assertThatThrownBy(() -> unpack("ZipDeflate")).hasMessageContainingAll("in.zip", "'..'");
    assertThat(to.contents()).isEmpty();
  }

  @Test
  void hardLinkIsACopyAndSymbolicLinkIsRefused() throws IOException {
    put("in.tar", tarWithSecond("b", TarConstants.LF_SYMLINK));
    assertThatThrownBy(() -> unpack("Tar")).hasMessageContainingAll("'b'", "link");
    put("in.tar", tarWithSecond("b", TarConstants.LF_LINK));
    unpack("Tar");
    assertThat(to.root().resolve("in.tar/b")).hasContent("x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "bzip2", "deflate", "ZipDeflate", "Tar", "TarGZip"})
  void fileThatIsCutShortAnywhereFails(String type) throws IOException {
    byte[] whole = pack(type, "1,2\n".repeat(20));
    // A tar is whole once its first empty block is there.
    int needed = type.equals("Tar") ? 3 * 512 : whole.length;
    for (int length = 0; length < needed; length += 1 + needed / 48) {
      put("in", Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> unpack(type), "%d bytes", length)
          .isInstanceOf(MillraceException.class)
          .hasMessageContainingAll("File 'in'", "compression");
      assertThatThrownBy(() -> read(type), "%d bytes", length).hasMessageContaining("compression");
    }
    assertThat(to.contents()).isEmpty();
  }

  @Test
  void tarIsListedPastItsLargeFilesAndFailsIfCutInOne() throws IOException {
    String large = "1,2\n".repeat(1_100_001);
    from.put("a", large);
    from.put("b", "3");
    from.put("c", large + "4");
    Lake.copyWhole(
        packed(from, "Binary", "none"),
        to.dataset("Binary", "{'location': {'fileName': 'in'}, 'compression': {'type': 'Tar'}}"),
        MOVE);
    Files.move(to.root().resolve("in"), from.root().resolve("in"));
    byte[] whole = Files.readAllBytes(from.root().resolve("in"));
    unpack("Tar");
    assertThat(to.root().resolve("in/b")).hasContent("3");
    assertThat(Files.readString(to.root().resolve("in/c")).equals(large + "4")).isTrue();
    for (int length : new int[] {large.length(), large.length() + 513, 2 * large.length()}) {
      put("in", Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> unpack("Tar")).hasMessageContaining("cut short");
    }
  }

  @Test
  void rowsOfANameThatAnArchiveHoldsTwiceAreNotDoubled() throws IOException {
    put("in", tarWithSecond("a", TarConstants.LF_LINK));
    assertThat(read("Tar")).containsExactly(row("x"));
    put("in", tarWithSecond("a", TarConstants.LF_NORMAL));
    assertThatThrownBy(() -> read("Tar")).hasMessageContaining("holds 'a' twice");
    put("in", zip("a", "1", "./a", "2"));
    assertThatThrownBy(() -> read("ZipDeflate")).hasMessageContaining("holds 'a' twice");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 120})
  void tarNameThatIsNotUtf8IsRefusedAndARealQuestionMarkIsNot(int padding) throws IOException {
    String name = "x".repeat(padding) + "é?.csv";
    put("in", tarOf(name, "ISO-8859-1", false));
    assertThatThrownBy(() -> unpack("Tar")).hasMessageContaining("in it is not UTF-8");

    byte[] pax = tarOf(name, "UTF-8", true);
    String raw = new String(pax, StandardCharsets.ISO_8859_1);
    pax[raw.indexOf("?.csv\n") - 1] = 'e';
    put("in", pax);
    assertThatThrownBy(() -> unpack("Tar")).hasMessageContaining("in it is not UTF-8");

    put("in", tarOf(name, "UTF-8", false));
    unpack("Tar");
    assertThat(to.contents()).containsExactly("in/" + name);
  }

  @Test
  void zipInAnotherCodePageIsNamedByItsUnicodeField() throws IOException {
    try (var zip = new ZipArchiveOutputStream(from.root().resolve("in"))) {
      zip.setEncoding("IBM866");
      zip.setCreateUnicodeExtraFields(ZipArchiveOutputStream.UnicodeExtraFieldPolicy.ALWAYS);
      zip.putArchiveEntry(new ZipArchiveEntry("Отчет.csv"));
      zip.closeArchiveEntry();
    }
    unpack("ZipDeflate");
    assertThat(to.contents()).containsExactly("in/Отчет.csv");
  }

  @ParameterizedTest
  @CsvSource({"8, 1, has a password", "10, 14, is not compressed by deflate"})
  void unreadableZipEntryNamesItsOneCause(int field, byte value, String cause) throws IOException {
    byte[] zip = zip("a", "1");
    zip[new String(zip, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + field] = value;
    put("in", zip);
    assertThatThrownBy(() -> read("ZipDeflate")).hasMessageContaining("'a' in it " + cause);
  }

  @Test
  void zipWithAChangedByteFails() throws IOException {
    byte[] zip = zip("a.csv", "1,2\n");
    zip[new String(zip, StandardCharsets.ISO_8859_1).indexOf("1,2")] = '7';
    put("in", zip);
    assertThatThrownBy(() -> read("ZipDeflate")).hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "ZipDeflate, gzip, Set that to ZipDeflate",
    "gzip, ZipDeflate, Set that to gzip",
    "TarGZip, Tar, Set that to TarGZip",
    "TarGZip, gzip, TarGZip",
    "Tar, TarGZip, Set that to Tar",
    "bzip2, none, packed as bzip2",
    "none, bzip2, not compressed as bzip2",
    "none, deflate, not compressed as deflate"
  })
  void wrongCompressionIsNamed(String actual, String declared, String message) throws IOException {
    put("in", pack(actual, "1,2\n"));
    assertThatThrownBy(() -> read(declared)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "bzip2"})
  void everyMemberIsReadAndABrokenOneFails(String type) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(pack(type, "1\n"));
    joined.write(pack(type, "2\n"));
    put("in", joined.toByteArray());
    assertThat(read(type)).containsExactly(row("1"), row("2"));
    joined.write(pack(type, "3\n"), 0, 2);
    put("in", joined.toByteArray());
    assertThatThrownBy(() -> read(type)).hasMessageContaining("cut short");
  }

  @Test
  void deflateMayHaveAZlibHeader() throws IOException {
    try (var zlib = new DeflaterOutputStream(Files.newOutputStream(from.root().resolve("in")))) {
      zlib.write("1\n".getBytes(UTF_8));
    }
    assertThat(read("deflate")).containsExactly(row("1"));
  }

  @Test
  void zipThatClaimsGigabytesIsRefusedUnread() throws IOException {
    byte[] zip = zip("a", "1");
    int directory = new String(zip, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(directory + 24, Integer.MAX_VALUE);
    put("in", zip);
    assertThatThrownBy(() -> unpack("ZipDeflate")).hasMessageContaining("2,000 times");
  }

  private static Dataset packed(Lake lake, String format, String type) {
    return lake.dataset(format, "{'location': {}, 'compression': {'type': '" + type + "'}}");
  }

  private void unpack(String type) {
    Lake.copyWhole(packed(from, "Binary", type), packed(to, "Binary", "none"), "{}");
  }

  private List<List<String>> read(String type) {
    try (Source source = Lake.source(packed(from, "DelimitedText", type), "{}")) {
      return rows(source.parts().getFirst());
    }
  }

  private byte[] pack(String type, String text) throws IOException {
    from.put("in", text);
    Lake.copyWhole(packed(from, "Binary", "none"), packed(to, "Binary", type), MOVE);
    Path file = to.root().resolve(to.contents().getFirst());
    byte[] bytes = Files.readAllBytes(file);
    Files.delete(file);
    return bytes;
  }

  private void put(String name, byte[] contents) throws IOException {
    Files.write(from.root().resolve(name), contents);
  }

  private static byte[] zip(String... namesAndContents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (int i = 0; i < namesAndContents.length; i += 2) {
        zip.putNextEntry(new ZipEntry(namesAndContents[i]));
        zip.write(namesAndContents[i + 1].getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] tarOf(String name, String encoding, boolean isPax) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, encoding)) {
      tar.setAddPaxHeadersForNonAsciiNames(isPax);
      tar.setLongFileMode(
          isPax ? TarArchiveOutputStream.LONGFILE_POSIX : TarArchiveOutputStream.LONGFILE_GNU);
      tar.putArchiveEntry(new TarArchiveEntry(name));
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }

  private static byte[] tarWithSecond(String name, byte kind) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      TarArchiveEntry file = new TarArchiveEntry("a");
      file.setSize(1);
      tar.putArchiveEntry(file);
      tar.write('x');
      tar.closeArchiveEntry();
      TarArchiveEntry link = new TarArchiveEntry(name, kind);
      link.setLinkName("a");
      tar.putArchiveEntry(link);
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }
}
