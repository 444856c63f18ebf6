package dev.millrace.spi.convert;

import static dev.millrace.spi.convert.Cells.TRUNCATING;
import static dev.millrace.spi.convert.Cells.cast;
import static dev.millrace.spi.convert.Cells.culture;
import static dev.millrace.spi.convert.Cells.format;
import static dev.millrace.spi.convert.Cells.parse;
import static dev.millrace.spi.convert.Cells.read;
import static dev.millrace.spi.convert.ConversionOptions.EXACT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spi.convert.ConversionOptions.Spelling;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.TextStyle;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeConversionTest {
  private static final int LAST_DAY = 3_652_058;
  private static final DateTimeFormatter DELIMITED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS xxx", Locale.ROOT);

  @Property(seed = "1", tries = 5000)
  void timestampsAgreeWithJavaTime(
      @ForAll @IntRange(max = LAST_DAY) int day,
      @ForAll @LongRange(max = Ticks.PER_DAY - 1) long time,
      @ForAll @IntRange(min = -840, max = 840) int minutes) {
    OffsetDateTime value =
        Ticks.toDateTime(day * Ticks.PER_DAY + time)
            .atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
    Vector parsed = parse(value.toString(), DataType.DATE_TIME_OFFSET, EXACT);
    assertThat(((OffsetVector) parsed).values[0])
        .isEqualTo(Ticks.of(value.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()));
    assertThat(format(parsed, DataType.DATE_TIME_OFFSET, EXACT)).isEqualTo(DELIMITED.format(value));
    assertThat(OffsetDateTime.parse(read(DELIMITED.format(value), DataType.DATE_TIME_OFFSET)))
        .isEqualTo(value);
  }

  @Test
  void everyPlainDateIsReadAsItsDayOrRefused() {
    for (int year : new int[] {1, 1899, 1900, 2000, 2024, 2099, 2100, 9999}) {
      for (int month = 0; month <= 13; month++) {
        for (int day = 0; day <= 32; day++) {
          String text = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
          if (month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)) {
            assertThat(Cells.read(text, DataType.DATE, ConversionOptions.EXACT)).isEqualTo(text);
          } else {
            assertThatThrownBy(
                    () -> Cells.parse(text, DataType.DATE, ConversionOptions.EXACT), text)
                .isInstanceOf(BadRowException.class);
          }
        }
      }
    }
  }

  /**
   * The parser remembers months, so a later date of one must be checked as closely as the first.
   */
  @Property(seed = "1", tries = 5000)
  void dayOfAKnownMonthIsReadOrRefused(
      @ForAll @IntRange(min = 1, max = 9999) int year,
      @ForAll @IntRange(min = 1, max = 12) int month,
      @ForAll @Chars({'0', '1', '2', '3', '8', '9', 'a'}) @StringLength(2) String day) {
    String start = String.format(Locale.ROOT, "%04d-%02d-", year, month);
    Conversion parser = Conversion.between(Cells.TEXT, Column.of("d", DataType.DATE), EXACT);
    BytesVector texts = Cells.texts(start + "01", null, start + day);
    if (day.matches("\\d\\d") && YearMonth.of(year, month).isValidDay(Integer.parseInt(day))) {
      assertThat(((LongVector) parser.apply(texts, 3)).values[2])
          .isEqualTo(Ticks.of(LocalDate.parse(start + day).atStartOfDay()));
    } else {
      assertThatThrownBy(() -> parser.apply(texts, 3)).isInstanceOf(BadRowException.class);
    }
  }

  @Test
  void everyDayOfFourCenturiesAgreesWithJavaTime() {
    Column date = Column.of("d", DataType.DATE);
    Conversion parser = Conversion.between(Cells.TEXT, date, EXACT);
    JsonValues values = new JsonValues(date);
    BytesVector text = new BytesVector();
    for (LocalDate day = LocalDate.of(1799, 1, 1); day.getYear() < 2201; day = day.plusDays(1)) {
      text.clear();
      text.append(0, day.toString());
      LongVector parsed = (LongVector) parser.apply(text, 1);
      assertThat(parsed.values[0]).isEqualTo(Ticks.of(day.atStartOfDay()));
      assertThat(values.text(parsed, 0)).isEqualTo(day.toString());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2024-02-29 23:59:59.9996|2024-02-29T23:59:59.9996",
        "2024-02-29 10:00:00+00|2024-02-29T10:00:00",
        "2024-02-29T10:00:00.120000000Z|2024-02-29T10:00:00.12",
        "' 2024-02-29 '|2024-02-29T00:00:00",
        "2024/2/9 7:05|2024-02-09T07:05:00",
        "20240229|2024-02-29T00:00:00",
        "20240229T101112Z|2024-02-29T10:11:12",
        "29/02/2024|2024-02-29T00:00:00",
        "2/29/2024 12:30:00 AM|2024-02-29T00:30:00",
        "03.03.2024|2024-03-03T00:00:00",
        "02-JAN-2024|2024-01-02T00:00:00",
        "Jan  2 2024  3:04PM|2024-01-02T15:04:00",
        "March 1st, 2024|2024-03-01T00:00:00",
        "Tue, 02 Jan 2024 10:00:00 GMT|2024-01-02T10:00:00",
        "0044-03-15 BC|-00043-03-15T00:00:00",
        "-00043-03-15T00:00:00|-00043-03-15T00:00:00",
        "12345-01-02|+12345-01-02T00:00:00",
        "-infinity|-infinity"
      })
  void spellingsWithOneReadingJustWork(String text, String value) {
    assertThat(read(text, DataType.DATE_TIME)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2024", "1.2.2024", "01-02-2024 10:00", "13/01/24", "02-Jan-24"})
  void ambiguousDateNamesTheSettingThatMendsIt(String text) {
    assertThatThrownBy(() -> read(text, DataType.DATE_TIME, TRUNCATING))
        .hasMessageContaining("'dateTimeFormat'");
  }

  @Property(seed = "1", tries = 50)
  void valuesOfOneShapeAreEachReadForThemselves(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> patterns =
        List.of("M/d/yyyy h:mm:ss a", "yyyyMMddHHmmss", "EEE, d MMMM yyyy HH:mm:ss");
    LocalDateTime[] times = new LocalDateTime[Batch.CAPACITY];
    String[] texts = new String[times.length];
    for (int row = 0; row < times.length; row++) {
      times[row] = LocalDateTime.of(1900, 1, 1, 0, 0).plusSeconds(random.nextLong(1L << 32));
      String pattern = patterns.get(random.nextInt(patterns.size()));
      texts[row] = DateTimeFormatter.ofPattern(pattern, Locale.US).format(times[row]);
    }
    LongVector read =
        (LongVector)
            Conversion.between(Cells.TEXT, Column.of("c", DataType.DATE_TIME), culture("en-US"))
                .apply(Cells.texts(texts), texts.length);
    assertThat(read.values).isEqualTo(Stream.of(times).mapToLong(Ticks::of).toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 4000, 40_000})
  void datesThatComeAgainAreReadAlike(int different) {
    Random random = new Random(1);
    DateTimeFormatter american = DateTimeFormatter.ofPattern("M/d/yyyy");
    Conversion reading =
        Conversion.between(Cells.TEXT, Column.of("c", DataType.DATE), culture("en-US"));
    for (int batch = 0; batch < 40; batch++) {
      List<LocalDateTime> days =
          random
              .ints(Batch.CAPACITY, 0, different)
              .mapToObj(LocalDateTime.of(1950, 1, 1, 0, 0)::plusDays)
              .toList();
      String[] texts = days.stream().map(american::format).toArray(String[]::new);
      assertThat(((LongVector) reading.apply(Cells.texts(texts), texts.length)).values)
          .isEqualTo(days.stream().mapToLong(Ticks::of).toArray());
    }
  }

  @Test
  void aDateThatComesAgainIsCountedEachTimeThatItLosesItsHour() {
    Spelling hours = new Spelling(null, Map.of(DataType.Kind.DATE, "yyyyMMddHH"));
    Conversion reading =
        Conversion.between(
            Cells.TEXT,
            Column.of("c", DataType.DATE),
            new ConversionOptions(true, false, TextStyle.DELIMITED, hours, hours));
    for (int batch = 0; batch < 5000; batch++) {
      assertThat(reading.apply(Cells.texts("2024013107", " "), 2).nulls).startsWith(false, true);
    }
    assertThat(reading.truncated()).isEqualTo(5000);
  }

  @Test
  void cultureDecidesWhichComesFirst() {
    assertThat(read("01/02/2024", DataType.DATE, culture("en-GB"))).isEqualTo("2024-02-01");
    assertThat(read("01/02/2024", DataType.DATE, culture("en-US"))).isEqualTo("2024-01-02");
    assertThat(read("3. März 2024", DataType.DATE, culture("de-DE"))).isEqualTo("2024-03-03");
    assertThatThrownBy(() -> read("13/02/2024", DataType.DATE, culture("en-US")))
        .hasMessageContaining("en-US");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0000-00-00", "2023-02-29", "2024-04-31", "2024-13-01", "2024-01-01 25:00",
        "2024-01-01 10:61", "2024-01-01 10:00 PST", "2024-01-01x", "45000", "2 Foo 2024"
      })
  void noDateIsInvented(String text) {
    assertThatThrownBy(() -> read(text, DataType.DATE_TIME, TRUNCATING))
        .hasMessageContaining("not a valid date");
  }

  @Test
  void sqlServersCoarseTimesAreCutToTheirOwnSteps() {
    String last = "2025-06-30 23:59:59.999";
    assertThat(read("2025-06-30 23:59:59.997", DataType.THREE_HUNDREDTHS)).endsWith(":59.997");
    assertThat(read("2025-06-30 23:59:59.0069", DataType.THREE_HUNDREDTHS, TRUNCATING))
        .endsWith(":59.003");
    assertThat(cast(last, DataType.dateTime(3), DataType.THREE_HUNDREDTHS, TRUNCATING))
        .isEqualTo("2025-06-30T23:59:59.997");
    assertThat(read(last, DataType.WHOLE_MINUTES, TRUNCATING)).isEqualTo("2025-06-30T23:59:00");
    assertThatThrownBy(() -> cast(last, DataType.dateTime(3), DataType.THREE_HUNDREDTHS, EXACT))
        .hasMessageContaining("allowDataTruncation");
  }

  @Test
  void fractionIsCutOnlyOnRequestAndNeverRounded() {
    String last = "2025-06-30 23:59:59.9996";
    assertThatThrownBy(() -> cast(last, DataType.DATE_TIME, DataType.dateTime(3), EXACT))
        .hasMessageContaining("allowDataTruncation");
    assertThatThrownBy(() -> read("2025-06-30 23:59:59.000000001", DataType.DATE_TIME))
        .hasMessageContaining("allowDataTruncation");
    assertThat(cast(last, DataType.DATE_TIME, DataType.dateTime(3), TRUNCATING))
        .isEqualTo("2025-06-30T23:59:59.999");
    assertThat(cast(last, DataType.DATE_TIME, DataType.DATE, TRUNCATING)).isEqualTo("2025-06-30");
  }

  @Test
  void offsetIsDroppedOnlyOnRequestAndTheClockStays() {
    String text = "2025-01-01 00:30:00+0530";
    assertThatThrownBy(() -> read(text, DataType.DATE_TIME)).hasMessageContaining("its offset");
    assertThat(cast(text, DataType.DATE_TIME_OFFSET, DataType.DATE_TIME, TRUNCATING))
        .isEqualTo("2025-01-01T00:30:00");
  }

  @Test
  void givenFormatIsUsedBothWays() {
    ConversionOptions options =
        Cells.spelt(
            new ConversionOptions.Spelling(
                null, Map.of(DataType.Kind.DATE, "dd/MM/yy", DataType.Kind.TIME, "hh\\.mm")));
    assertThat(read("01/02/24", DataType.DATE, options)).isEqualTo("2024-02-01");
    assertThat(format(parse("2024-02-01", DataType.DATE, options), DataType.DATE, options))
        .isEqualTo("01/02/24");
    assertThat(read("19.05", DataType.TIME, options)).isEqualTo("19:05:00");
    assertThat(format(parse("19:05", DataType.TIME, EXACT), DataType.TIME, options))
        .isEqualTo("19.05");
    assertThatThrownBy(() -> read("02/13/24", DataType.DATE, options))
        .hasMessageContaining("'dd/MM/yy'");
  }

  @Test
  void timesOfDayAreReadAndWritten() {
    assertThat(read("7:05 pm", DataType.TIME)).isEqualTo("19:05:00");
    assertThat(read("24:00:00", DataType.TIME)).isEqualTo("24:00:00");
    assertThat(format(parse("01:02:03.5", DataType.TIME, EXACT), DataType.TIME, EXACT))
        .isEqualTo("01:02:03.5000000");
  }
}
