package dev.millrace.spi.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import dev.millrace.spi.time.DotNetDateFormat;
import dev.millrace.spi.time.Timestamp;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From text to a date or a time. ISO 8601 is read in place; {@link DateSpellings} has the rest. */
final class TimeParser extends TimeStep {
  /** Hours of any number, as MySQL writes them, or days and hours, as .NET does. */
  private static final Pattern DURATION =
      Pattern.compile("(-?)(?:(\\d{1,5})\\.)?(\\d{1,6})(:\\d\\d:[\\d.]+)");

  private final IsoScanner scanner = new IsoScanner();
  private @Nullable IsoDates dates;
  private final boolean isTimeOfDay;
  private final boolean isDuration;
  private final @Nullable Locale culture;
  private final @Nullable DotNetDateFormat format;
  private final boolean readsIso;
  private @Nullable DateSpellings spellings;
  private final KnownDates known = new KnownDates();

  TimeParser(Column target, ConversionOptions options) {
    super(target, options);
    isTimeOfDay = target.type().kind() == Kind.TIME;
    isDuration = target.type().isDuration();
    culture = options.reading().culture();
    format = TimePattern.of(options.reading(), target.type().kind());
    // One format serves all columns, so ISO is read beside it, unless yyyy-dd-MM could pass for
    // ISO.
    readsIso = format == null || !format.pattern().matches("y+[^M]*d.*");
  }

  /** Stops at anything but {@code yyyy-MM-dd}, which every target but a time holds as it is. */
  @Override
  int convertEasyRows(Vector input, int from, int size) {
    if (format != null || isTimeOfDay || output instanceof OffsetVector) {
      return from;
    }
    if (dates == null) {
      dates = new IsoDates();
    }
    int row = dates.parse((BytesVector) input, from, size, ((LongVector) output).values);
    System.arraycopy(input.nulls, from, output.nulls, from, row - from);
    return row;
  }

  @Override
  void convert(Vector input, int row) {
    BytesVector text = (BytesVector) input;
    if (format == null && scan(text.data(), text.starts[row], text.ends[row])) {
      putScanned(row);
      return;
    }
    if (isTimeOfDay || output instanceof OffsetVector || !KnownDates.isShort(text, row)) {
      read(text.string(row).strip(), row);
    } else {
      readOnce(text, row);
    }
  }

  /** A value that has lost a part is read each time, so that each is counted. */
  private void readOnce(BytesVector text, int row) {
    LongVector times = (LongVector) output;
    long ticks = known.get(text, row);
    if (ticks >= 0) {
      times.set(row, ticks);
      return;
    }
    long truncatedBefore = truncated();
    read(text.string(row).strip(), row);
    if (!times.nulls[row] && truncated() == truncatedBefore) {
      known.put(text, row, times.values[row]);
    }
  }

  private void read(String spelt, int row) {
    if (spelt.isEmpty()) {
      output.setNull(row);
    } else if (!isTimeOfDay && spelt.equalsIgnoreCase("infinity")) {
      put(row, Ticks.INFINITY, 0, false);
    } else if (!isTimeOfDay && spelt.equalsIgnoreCase("-infinity")) {
      put(row, Ticks.NEGATIVE_INFINITY, 0, false);
    } else if (format != null) {
      readInFormat(format, spelt, row);
    } else if (!isDuration || !readDuration(spelt, row)) {
      readSpelling(spelt, row);
    }
  }

  private boolean readDuration(String text, int row) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches() || !scan("00" + parts.group(4))) {
      return false;
    }
    long days = parts.group(2) == null ? 0 : Long.parseLong(parts.group(2));
    long hours = 24 * days + Long.parseLong(parts.group(3));
    long ticks = hours * 60 * Ticks.PER_MINUTE + scanner.clockTicks;
    put(row, parts.group(1).isEmpty() ? ticks : -ticks, 0, scanner.hasFinerDigits);
    return true;
  }

  private void readInFormat(DotNetDateFormat given, String text, int row) {
    Timestamp time = given.parse(text);
    if (time != null) {
      put(
          row,
          isTimeOfDay ? time.ticks() % Ticks.PER_DAY : time.ticks(),
          time.offsetMinutes(),
          false);
    } else if (readsIso && scan(text)) {
      putScanned(row);
    } else {
      throw Unfit.notA(
          "a valid " + (isTimeOfDay ? "time" : "date") + " in the format '" + given.pattern() + "'",
          text,
          "Correct the value or the format. A mapping's source can give one column a 'format' of"
              + " its own.");
    }
  }

  private void readSpelling(String text, int row) {
    if (spellings == null) {
      spellings = new DateSpellings(culture, isTimeOfDay);
    }
    if (!scan(text)
        && !(spellings.rewrite(text) && scan(spellings.iso.array, 0, spellings.iso.size))) {
      throw Unfit.notA(
          (isTimeOfDay ? "a valid time of day" : "a valid date")
              + (culture == null ? "" : " in culture '" + culture.toLanguageTag() + "'"),
          text,
          "Correct the value, or describe its spelling with '%s' in the translator's 'typeConversionSettings'."
              .formatted(isTimeOfDay ? "timeSpanFormat" : "dateTimeFormat"));
    }
    putScanned(row);
  }

  private boolean scan(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return scan(bytes, 0, bytes.length);
  }

  private boolean scan(byte[] bytes, int start, int end) {
    return isTimeOfDay ? scanner.scanTime(bytes, start, end) : scanner.scanDate(bytes, start, end);
  }

  private void putScanned(int row) {
    put(row, scanner.clockTicks, scanner.offsetMinutes, scanner.hasFinerDigits);
  }
}
