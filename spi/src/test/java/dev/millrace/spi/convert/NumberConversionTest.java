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

import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.Batch;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberConversionTest {
  @Property(seed = "1")
  void everyGuidSurvivesText(@ForAll long high, @ForAll long low) {
    String guid = new UUID(high, low).toString();
    assertThat(format(parse(guid, DataType.GUID, EXACT), DataType.GUID, EXACT)).isEqualTo(guid);
  }

  @Property(seed = "1")
  void everyLongSurvivesText(@ForAll long value) {
    Vector parsed = parse(Long.toString(value), DataType.INT64, EXACT);
    assertThat(((LongVector) parsed).values[0]).isEqualTo(value);
    assertThat(format(parsed, DataType.INT64, EXACT)).isEqualTo(Long.toString(value));
  }

  @Property(seed = "1")
  void decimalsKeepEveryDigitAndTheirScale(
      @ForAll BigInteger digits, @ForAll @IntRange(max = 25) int scale) {
    BigDecimal value = new BigDecimal(digits, scale);
    Vector parsed = parse(value.toPlainString(), DataType.DECIMAL, EXACT);
    assertThat(((DecimalVector) parsed).get(0)).isEqualTo(value);
    assertThat(format(parsed, DataType.DECIMAL, EXACT)).isEqualTo(value.toPlainString());
  }

  @Property(seed = "1")
  void wideDecimalsSurviveText(
      @ForAll @NumericChars @StringLength(min = 17, max = 104) String digits,
      @ForAll boolean isNegative,
      @ForAll @IntRange(max = 40) int scale) {
    BigDecimal value = new BigDecimal(new BigInteger((isNegative ? "-" : "") + digits), scale);
    Vector parsed = parse(value.toPlainString(), DataType.DECIMAL, EXACT);
    assertThat(((DecimalVector) parsed).get(0)).isEqualTo(value);
  }

  @Property(seed = "1", tries = 5000)
  void decimalsInTwoLongsAreSpeltAsBigDecimalDoes(
      @ForAll long high,
      @ForAll long low,
      @ForAll @IntRange(min = 1, max = 127) int shift,
      @ForAll @IntRange(max = 38) int scale) {
    BigInteger digits =
        BigInteger.valueOf(high).shiftLeft(64).add(BigInteger.valueOf(low)).shiftRight(shift);
    for (BigInteger each : List.of(digits, BigInteger.TEN.pow(38).subtract(BigInteger.ONE))) {
      BigDecimal value = new BigDecimal(each, scale);
      DecimalVector vector = new DecimalVector();
      vector.set(0, each.shiftRight(64).longValue(), each.longValue(), scale);
      vector.set(1, vector, 0);
      assertThat(vector.get(1)).isEqualTo(value);
      assertThat(vector.scales[0] == DecimalVector.WIDE)
          .isEqualTo(value.precision() > 18 || scale > 18);
      assertThat(format(vector, DataType.DECIMAL, EXACT)).isEqualTo(value.toPlainString());
    }
  }

  @Property(seed = "1", tries = 5000)
  void decimalFitsExactlyWhenBigDecimalSaysSo(
      @ForAll long digits,
      @ForAll @IntRange(max = 20) int places,
      @ForAll @IntRange(min = 1, max = 38) int precision,
      @ForAll @IntRange(max = 20) int scale) {
    BigDecimal value = BigDecimal.valueOf(digits, places);
    BigDecimal cut = value.setScale(scale, RoundingMode.DOWN);
    DataType type = DataType.decimal(precision, scale);
    if (cut.compareTo(value) == 0 && cut.precision() <= precision) {
      assertThat(((DecimalVector) parse(value.toPlainString(), type, EXACT)).get(0)).isEqualTo(cut);
    } else {
      assertThatThrownBy(() -> parse(value.toPlainString(), type, EXACT))
          .isInstanceOf(BadRowException.class);
    }
  }

  @Property(seed = "1", tries = 20_000)
  void wideDecimalFitsExactlyWhenBigDecimalSaysSo(
      @ForAll @Chars({'0', '1', '9'}) @StringLength(min = 17, max = 40) String digits,
      @ForAll boolean isNegative,
      @ForAll @IntRange(max = 40) int places,
      @ForAll @IntRange(min = -2, max = 20) int morePlaces,
      @ForAll @IntRange(min = -2, max = 2) int spareDigits) {
    BigDecimal value = new BigDecimal(new BigInteger((isNegative ? "-" : "") + digits), places);
    BigDecimal cut = value.setScale(Math.max(0, places + morePlaces), RoundingMode.DOWN);
    DataType type = DataType.decimal(Math.max(1, cut.precision() + spareDigits), cut.scale());
    String text = value.toPlainString();
    if (cut.compareTo(value) == 0 && cut.precision() <= type.precision()) {
      assertThat(read(text, type)).isEqualTo(cut.toPlainString());
      assertThat(Cells.cast(text, DataType.DECIMAL, type, EXACT)).isEqualTo(cut.toPlainString());
    } else {
      assertThatThrownBy(() -> read(text, type)).isInstanceOf(BadRowException.class);
      assertThatThrownBy(() -> Cells.cast(text, DataType.DECIMAL, type, EXACT))
          .isInstanceOf(BadRowException.class);
    }
  }

  @Property(seed = "1", tries = 200)
  void eachNumberOfABatchIsSpeltAsAlone(
      @ForAll long seed, @ForAll @IntRange(max = Batch.CAPACITY) int firstLong) {
    Random random = new Random(seed);
    DecimalVector numbers = new DecimalVector();
    for (int row = 0; row < Batch.CAPACITY; row++) {
      boolean isShort = row < firstLong;
      BigInteger digits = new BigInteger(random.nextInt(isShort ? 27 : 80), random);
      numbers.set(
          row,
          new BigDecimal(
              random.nextBoolean() ? digits : digits.negate(), random.nextInt(isShort ? 8 : 20)));
      numbers.nulls[row] = random.nextInt(10) == 0;
    }
    BytesVector text =
        (BytesVector)
            Conversion.between(Column.of("c", DataType.DECIMAL), Cells.TEXT, EXACT)
                .apply(numbers, Batch.CAPACITY);
    for (int row = 0; row < Batch.CAPACITY; row++) {
      assertThat(text.nulls[row] ? null : text.string(row))
          .isEqualTo(numbers.nulls[row] ? null : numbers.get(row).toPlainString());
    }
  }

  @Property(seed = "1", tries = 5000)
  void numbersOfUpToEightDigitsSurviveText(
      @ForAll @IntRange(max = 99_999_999) int digits, @ForAll @IntRange(max = 8) int places) {
    BigDecimal value = BigDecimal.valueOf(digits, places);
    Vector parsed = parse(value.toPlainString(), DataType.DECIMAL, EXACT);
    assertThat(((DecimalVector) parsed).get(0)).isEqualTo(value);
    assertThat(format(parsed, DataType.DECIMAL, EXACT)).isEqualTo(value.toPlainString());
  }

  @Property(seed = "1", tries = 20_000)
  void digitsWithTheTargetsPlacesAreReadOrRefusedAsBigDecimalSays(
      @ForAll @Chars({'0', '1', '5', '9'}) @StringLength(min = 8, max = 18) String digits,
      @ForAll @IntRange(max = 7) int places,
      @ForAll @IntRange(min = 8, max = 18) int precision,
      @ForAll @IntRange(max = 40) int flawAt,
      @ForAll @Chars({'/', ':', '*'}) @StringLength(1) String flaw) {
    StringBuilder text = new StringBuilder(digits);
    if (places > 0) {
      text.insert(digits.length() - places, '.');
    }
    BigDecimal value = new BigDecimal(text.toString());
    boolean isFlawed = flawAt < text.length();
    if (isFlawed) {
      text.setCharAt(flawAt, flaw.charAt(0));
    }
    DataType type = DataType.decimal(precision, places);
    if (isFlawed || value.precision() > precision) {
      assertThatThrownBy(() -> parse(text.toString(), type, EXACT))
          .isInstanceOf(BadRowException.class);
    } else {
      assertThat(((DecimalVector) parse(text.toString(), type, EXACT)).get(0)).isEqualTo(value);
    }
  }

  @Property(seed = "1", tries = 5000)
  void shortTextIsANumberExactlyWhenBigDecimalSaysSo(
      @ForAll @Chars({'0', '7', '9', '.', '/', ':', '*', 'é'}) @StringLength(min = 1, max = 9)
          String text) {
    if (text.matches("\\d+\\.?\\d*|\\.\\d+")) {
      assertThat(read(text, DataType.DECIMAL)).isEqualTo(new BigDecimal(text).toPlainString());
    } else {
      assertThatThrownBy(() -> read(text, DataType.DECIMAL)).isInstanceOf(BadRowException.class);
    }
  }

  @Property(seed = "1", tries = 3000)
  void everyFloatSurvivesText(@ForAll long bits) {
    long mixed = bits * 0x9E3779B97F4A7C15L;
    survivesText(Double.longBitsToDouble(mixed), DataType.DOUBLE);
    survivesText(Float.intBitsToFloat((int) mixed), DataType.SINGLE);
  }

  private static void survivesText(double value, DataType type) {
    DoubleVector vector = new DoubleVector();
    vector.set(0, value);
    Double back = ((DoubleVector) parse(format(vector, type, EXACT), type, EXACT)).values[0];
    assertThat(back).isEqualTo(Double.valueOf(value));
  }

  @Property(seed = "1", tries = 3000)
  void shortDecimalsBecomeTheNearestFloat(
      @ForAll long digits, @ForAll @IntRange(max = 18) int places) {
    String text = BigDecimal.valueOf(digits % 1_000_000_000_000_000L, places).toPlainString();
    assertThat(((DoubleVector) parse(text, DataType.DOUBLE, EXACT)).values[0])
        .isEqualTo(Double.parseDouble(text));
    String brief = BigDecimal.valueOf(digits % 1_000_000, places).toPlainString();
    assertThat(((DoubleVector) parse(brief, DataType.SINGLE, EXACT)).values[0])
        .isEqualTo((double) Float.parseFloat(brief));
  }

  @Property(seed = "1", tries = 20_000)
  void aFloatTakesTheNearestValueOnlyIfThatKeepsEveryDigit(
      @ForAll long seed, @ForAll boolean isSingle, @ForAll boolean hasExponent) {
    Random random = new Random(seed);
    long digits = random.nextLong() >> (isSingle ? 33 + random.nextInt(12) : random.nextInt(16));
    BigDecimal value = BigDecimal.valueOf(digits, random.nextInt(25));
    String text = hasExponent ? digits + "E-" + value.scale() : value.toPlainString();
    double nearest = isSingle ? Float.parseFloat(text) : Double.parseDouble(text);
    MathContext sameDigits =
        new MathContext(value.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
    DataType type = isSingle ? DataType.SINGLE : DataType.DOUBLE;
    if (new BigDecimal(nearest).round(sameDigits).compareTo(value) == 0
        || NumberStep.shortest(nearest, isSingle).compareTo(value) == 0) {
      assertThat(((DoubleVector) parse(text, type, EXACT)).values[0]).isEqualTo(nearest);
    } else {
      assertThatThrownBy(() -> parse(text, type, EXACT)).isInstanceOf(BadRowException.class);
    }
  }

  @Property(seed = "1", tries = 20_000)
  void aFloatIsSpeltWithItsFewestDigits(
      @ForAll long digits,
      @ForAll @IntRange(min = -20, max = 30) int places,
      @ForAll boolean isSingle) {
    BigDecimal given = BigDecimal.valueOf(digits, places);
    DoubleVector vector = new DoubleVector();
    vector.set(0, isSingle ? given.floatValue() : given.doubleValue());
    Assume.that(Double.isFinite(vector.values[0]));
    BigDecimal fewest = NumberStep.shortest(vector.values[0], isSingle);
    int exponent = fewest.precision() - fewest.scale() - 1;
    String expected =
        exponent >= -4 && exponent < 15
            ? fewest.toPlainString()
            : "%sE%+03d".formatted(fewest.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
    DataType type = isSingle ? DataType.SINGLE : DataType.DOUBLE;
    assertThat(format(vector, type, EXACT)).isEqualTo(expected);
    assertThat(format(vector, type, Cells.culture("de-DE"))).isEqualTo(expected.replace('.', ','));
  }

  @ParameterizedTest
  @CsvSource({
    "1.0, 1",
    "-0e-5, -0",
    "-1.25e-300, -1.25E-300",
    "-0.0, -0",
    "0.0001, 0.0001",
    "1e-5, 1E-05",
    "123456789.5, 123456789.5",
    "1.5e15, 1.5E+15",
    "-inf, -Infinity",
    "nan, NaN",
    "0.10000000000000001, 0.1"
  })
  void floatsAreSpeltAsDotNetSpellsThem(String text, String spelt) {
    assertThat(format(parse(text, DataType.DOUBLE, EXACT), DataType.DOUBLE, EXACT))
        .isEqualTo(spelt);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "\" 12 \"|12", "+5|5", ".5|0.5", "1.5E+3|1500", "1,234.50|1234.50", "1,234,567|1234567",
        "12,34,567|1234567", "1 234.5|1234.5", "1'234|1234", "(12.50)|-12.50", "7-|-7", "−3|-3"
      })
  void spellingsWithOneReadingJustWork(String text, String value) {
    assertThat(read(text, DataType.DECIMAL)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,5", "1,234", "-1,234", "0,125", "1.234,5", "1.234.567", "1 234,5"})
  void commaThatMayBeDecimalAsksForTheCulture(String text) {
    assertThatThrownBy(() -> read(text, DataType.DECIMAL, TRUNCATING))
        .hasMessageContaining("'" + text + "'")
        .hasMessageContaining("Set 'culture'");
  }

  @Test
  void pointThatMaySeparateThousandsOfAWholeNumberAsksForTheCulture() {
    assertThatThrownBy(() -> read("1.000", DataType.INT32, TRUNCATING))
        .hasMessageContaining("Set 'culture'");
    assertThat(read("1.000", DataType.INT32, culture("en-US"))).isEqualTo("1");
    assertThat(read("1.000", DataType.DECIMAL)).isEqualTo("1.000");
  }

  @Test
  void cultureDecidesWhatSeparatorsMean() {
    assertThat(read("1.234,5", DataType.DECIMAL, culture("de-DE"))).isEqualTo("1234.5");
    assertThat(read("1.234", DataType.INT32, culture("de-DE"))).isEqualTo("1234");
    assertThat(read("1,234", DataType.INT32, culture("en-US"))).isEqualTo("1234");
    assertThat(format(parse("1.5", DataType.DECIMAL, EXACT), DataType.DECIMAL, culture("fr-FR")))
        .isEqualTo("1,5");
    assertThatThrownBy(() -> read("1.5", DataType.DECIMAL, culture("de-DE")))
        .hasMessageContaining("de-DE");
    assertThatThrownBy(() -> read("1,5", DataType.DECIMAL, culture("en-US")))
        .hasMessageContaining("en-US");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"forty", "-", ".", "1e", "--1", "0x10", "1 2", "$5", "NaN", "1e999999999"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> read(text, DataType.INT64, TRUNCATING))
        .isInstanceOf(BadRowException.class);
  }

  @Test
  void overflowFailsEvenWhereTruncationIsAllowed() {
    assertThatThrownBy(() -> cast("2147483648", DataType.INT64, DataType.INT32, TRUNCATING))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> read("9223372036854775808", DataType.INT64, TRUNCATING))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> read("1000", DataType.decimal(5, 3), TRUNCATING))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> cast("1e39", DataType.DOUBLE, DataType.SINGLE, TRUNCATING))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> cast("2", DataType.INT32, DataType.BOOLEAN, TRUNCATING))
        .hasMessageContaining("neither 0 nor 1");
  }

  @Test
  void fractionIsDroppedOnlyOnRequestAndIsCounted() {
    assertThatThrownBy(() -> read("1.9", DataType.INT32))
        .hasMessageContaining("allowDataTruncation");
    Conversion conversion =
        Conversion.between(Cells.TEXT, Column.of("n", DataType.INT32), TRUNCATING);
    LongVector result = (LongVector) conversion.apply(Cells.texts("1.9", "2.0", "-3.5"), 3);
    assertThat(result.values).startsWith(1, 2, -3);
    assertThat(conversion.truncated()).isEqualTo(2);
  }

  @Test
  void tinyDecimalNeverBecomesZero() {
    assertThatThrownBy(() -> read("0.000000000123", DataType.decimal(18, 4), TRUNCATING))
        .hasMessageContaining("would become zero");
  }

  @Test
  void digitsThatAFloatCannotKeepAreNotLostSilently() {
    assertThatThrownBy(() -> read("9007199254740993", DataType.DOUBLE, TRUNCATING))
        .hasMessageContaining("more digits");
    assertThatThrownBy(() -> read("0.12345678901234567891", DataType.DOUBLE))
        .hasMessageContaining("allowDataTruncation");
    assertThatThrownBy(() -> read("1234.56789", DataType.SINGLE))
        .hasMessageContaining("allowDataTruncation");
  }

  @Test
  void floatBecomesTheDecimalThatWasMeant() {
    assertThat(cast("0.1", DataType.DOUBLE, DataType.decimal(28, 8), EXACT))
        .isEqualTo("0.10000000");
    assertThat(cast("7.3", DataType.SINGLE, DataType.DECIMAL, EXACT)).isEqualTo("7.3");
    assertThat(cast("0.1", DataType.DOUBLE, DataType.SINGLE, EXACT)).isEqualTo("0.1");
  }
}
