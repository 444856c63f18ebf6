package dev.millrace.connectors.delimited;

import static dev.millrace.connectors.file.Fixtures.file;
import static dev.millrace.connectors.file.Fixtures.fill;
import static dev.millrace.connectors.file.Fixtures.rows;
import static dev.millrace.connectors.file.Fixtures.settings;
import static dev.millrace.connectors.file.Fixtures.textColumns;
import static dev.millrace.connectors.file.Fixtures.written;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spi.MillraceException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Vector;
import dev.millrace.spi.setting.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** Against Commons CSV, and against itself at any split size. */
class DelimitedPropertiesTest {
  private static final String SEED = "7";
  private static final int COLUMNS = 3;
  private static final Settings DEFAULTS = settings("{}");
  private static final Settings DOUBLING =
      settings("{'firstRowAsHeader': true, 'escapeChar': '\\u0022'}");
  private static final Settings ESCAPING = settings("{'firstRowAsHeader': true}");

  @Provide
  Arbitrary<List<List<String>>> tables() {
    return Arbitraries.of(
            "a",
            "longer words",
            ",",
            "\"",
            "\\",
            "\n",
            "\r",
            "\r\n",
            " ",
            "\t",
            "|",
            "é",
            "♥",
            "♠",
            "😀",
            "N",
            "\uFEFF")
        .list()
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces))
        .injectNull(0.1)
        .list()
        .ofSize(COLUMNS)
        .list()
        .ofMaxSize(25);
  }

  @Provide
  Arbitrary<String> dialects() {
    return Arbitraries.of(
        "'rowDelimiter': '\\n'",
        "'nullValue': 'N'",
        "'escapeChar': '\\u0022', 'columnDelimiter': '\\t'",
        "'columnDelimiter': '||', 'rowDelimiter': '\\r'",
        "'columnDelimiter': '♥', 'rowDelimiter': '♠'",
        "'quoteChar': '', 'nullValue': '\\\\N'",
        "'quoteChar': '', 'nullValue': '\\\\N', 'columnDelimiter': '♥|', 'rowDelimiter': '♠'",
        "'encodingName': 'UTF-16'");
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            "a", ",", "\"", "\\", "\n", "\r\n", ",\"", "\"\n", "x,y\n", "\"x\",\"y\"\n")
        .list()
        .ofMaxSize(14)
        .map(pieces -> "c0,c1\n1,2\n" + String.join("", pieces));
  }

  @Property(seed = SEED, tries = 2000)
  void whatIsWrittenReadsBack(
      @ForAll("tables") List<List<String>> rows,
      @ForAll("dialects") String dialect,
      @ForAll boolean quotesAll,
      @ForAll @IntRange(min = 1, max = 120) int splitSize) {
    Settings dataset = settings("{'firstRowAsHeader': true, " + dialect + "}");
    assertThat(read(write(rows, dataset, quotesAll), dataset, splitSize)).isEqualTo(rows);
  }

  @Property(seed = SEED, tries = 40)
  void manyRowsWithLongValuesReadBack(
      @ForAll("tables") List<List<String>> few,
      @ForAll("dialects") String dialect,
      @ForAll boolean quotesAll,
      @ForAll long seed) {
    Random random = new Random(seed);
    List<List<String>> rows = new ArrayList<>();
    while (!few.isEmpty() && rows.size() < 200) {
      rows.add(
          few.get(random.nextInt(few.size())).stream()
              .map(value -> value == null ? null : value.repeat(1 << random.nextInt(11)))
              .toList());
    }
    Settings dataset = settings("{'firstRowAsHeader': true, " + dialect + "}");
    assertThat(read(write(rows, dataset, quotesAll), dataset, 1 << 16)).isEqualTo(rows);
  }

  @Provide
  Arbitrary<List<String>> numerals() {
    return Arbitraries.strings()
        .withChars("0123456789+-.: TE")
        .ofMinLength(1)
        .ofMaxLength(40)
        .injectNull(0.1)
        .list()
        .ofMaxSize(20);
  }

  @Provide
  Arbitrary<String> dialectsThatMeetNumerals() {
    return Arbitraries.of(
        "{}",
        "{'columnDelimiter': ' '}",
        "{'columnDelimiter': ':'}",
        "{'nullValue': '-1'}",
        "{'quoteChar': '+'}",
        "{'rowDelimiter': '-'}",
        "{'nullValue': '0', 'columnDelimiter': '||'}");
  }

  @Property(seed = SEED, tries = 500)
  void numeralsAreWrittenAsTheSameTextWouldBe(
      @ForAll("numerals") List<String> values,
      @ForAll("dialectsThatMeetNumerals") String dialect,
      @ForAll boolean quotesAll) {
    BytesVector vector = new BytesVector();
    for (int row = 0; row < values.size(); row++) {
      vector.append(row, String.valueOf(values.get(row)));
      vector.nulls[row] = values.get(row) == null;
    }
    Batch batch = new Batch(new Vector[] {vector, vector});
    batch.size = values.size();
    Supplier<String> text =
        () -> {
          Bytes bytes = new Bytes();
          new DelimitedEncoder(new Dialect(settings(dialect)), textColumns(2), quotesAll)
              .encode(batch, bytes);
          return new String(bytes.array, 0, bytes.size, UTF_8);
        };
    String searched = text.get();

    vector.markAsNumerals();

    assertThat(text.get()).isEqualTo(searched);
  }

  @Property(seed = SEED, tries = 500)
  void readsWhatCommonsCsvWrites(
      @ForAll("tables") List<List<String>> rows,
      @ForAll @IntRange(min = 1, max = 120) int splitSize)
      throws IOException {
    assertThat(read(printed(rows), DOUBLING, splitSize)).isEqualTo(rows);
  }

  /** A backslash before a quote or another backslash is the only place where the two differ. */
  @Property(seed = SEED, tries = 500)
  void readsDoubledQuotesUnderTheBackslashEscape(
      @ForAll("tables") List<List<String>> any, @ForAll @IntRange(min = 1, max = 120) int splitSize)
      throws IOException {
    List<List<String>> rows =
        any.stream()
            .map(row ->
                row.stream()
                    .map(value ->
                        value == null ? null : value.replace("\\", "\\d\\").replace("\\\\", "\\"))
                    .toList())
            .toList();
    assertThat(read(printed(rows), ESCAPING, splitSize)).isEqualTo(rows);
  }

  @Property(seed = SEED, tries = 500)
  void commonsCsvReadsWhatIsWritten(
      @ForAll("tables") List<List<String>> rows, @ForAll boolean doubles) throws IOException {
    String text = new String(write(rows, doubles ? DOUBLING : ESCAPING, true), UTF_8);
    CSVFormat format =
        CSVFormat.RFC4180
            .builder()
            .setQuoteMode(QuoteMode.ALL_NON_NULL)
            .setEscape(doubles ? null : Character.valueOf('\\'))
            .get();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      assertThat(parser.stream().skip(1).map(CSVRecord::toList).toList()).isEqualTo(rows);
    }
  }

  @Property(seed = SEED, tries = 5000)
  void anyTextGivesTheSameRowsOrFailureAtAnySplitSize(
      @ForAll("noise") String text, @ForAll @IntRange(min = 1, max = 20) int splitSize) {
    assertThat(outcome(text, splitSize)).isEqualTo(outcome(text, 1 << 20));
  }

  private static Object outcome(String text, int splitSize) {
    try {
      return read(text.getBytes(UTF_8), ESCAPING, splitSize);
    } catch (MillraceException e) {
      return e.getMessage();
    }
  }

  private static byte[] printed(List<List<String>> rows) throws IOException {
    StringBuilder text = new StringBuilder("c0,c1,c2\r\n");
    try (CSVPrinter printer =
        CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get().print(text)) {
      printer.printRecords(rows);
    }
    return text.toString().getBytes(UTF_8);
  }

  private static List<List<String>> read(byte[] contents, Settings dataset, int splitSize) {
    return rows(new DelimitedFormat(splitSize).read(file(contents, true), dataset, DEFAULTS));
  }

  private static byte[] write(List<List<String>> rows, Settings dataset, boolean quotesAll) {
    Settings options = settings("{'quoteAllText': " + quotesAll + "}");
    return written(out ->
        fill(new DelimitedFormat().write(out, textColumns(COLUMNS), dataset, options), rows, 7));
  }
}
