package dev.millrace.spi.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.data.Bytes;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.TextStyle;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.time.LocalDate;

/** From a date or a time to text in one of the {@link TextStyle}s, with every digit that it has. */
final class TimeFormatter extends Step {

  private static final int LONGEST = 48;

  private static final byte[] MIDNIGHT = " 00:00:00.0000000".getBytes(UTF_8);
  private static final long MIDNIGHT_CLOCK = EightDigits.load(MIDNIGHT, 0);
  private static final long MIDNIGHT_FRACTION = EightDigits.load(MIDNIGHT, EightDigits.WIDTH);

  private final BytesVector text = (BytesVector) output;
  private final boolean isIso;
  private final boolean hasDate;
  private final boolean hasTime;

  TimeFormatter(DataType source, Column target, ConversionOptions options) {
    this(target, options, source.kind() != Kind.TIME, true);
  }

  private TimeFormatter(
      Column target, ConversionOptions options, boolean hasDate, boolean hasTime) {
    super(target, options);
    this.isIso = options.style() == TextStyle.JSON;
    this.hasDate = hasDate;
    this.hasTime = hasTime;
  }

  /** ADF has no type for a date alone, and so writes one with its midnight. This does not. */
  static TimeFormatter ofDateAlone(Column target) {
    return new TimeFormatter(target, ConversionOptions.EXACT, true, false);
  }

  @Override
  void begin(Vector input, int size) {
    text.markAsNumerals();
  }

  /** Dates and times of day with no offset, up to one outside the years 1 to 9999. */
  @Override
  int convertEasyRows(Vector input, int from, int size) {
    if (!hasDate || input instanceof OffsetVector) {
      return from;
    }
    long[] ticks = ((LongVector) input).values;
    boolean[] nulls = input.nulls;
    int[] starts = text.starts;
    int[] ends = text.ends;
    Bytes buffer = text.buffer();
    byte[] array = buffer.reserve((size - from) * LONGEST);
    int end = buffer.size;
    int row = from;
    for (; row < size; row++) {
      starts[row] = end;
      if (!nulls[row]) {
        if (!isInUsualYears(ticks[row])) {
          break;
        }
        int days = (int) (ticks[row] / Ticks.PER_DAY);
        end = EightDigits.writeDate(array, end, Days.digits(days));
        end = writeTimeOfDay(array, end, ticks[row] - days * Ticks.PER_DAY);
      }
      ends[row] = end;
    }
    System.arraycopy(nulls, from, text.nulls, from, row - from);
    buffer.size = end;
    return row;
  }

  private static boolean isInUsualYears(long ticks) {
    return ticks >= 0 && ticks < Ticks.YEAR_10000;
  }

  @Override
  void convert(Vector input, int row) {
    long ticks = ((LongVector) input).values[row];
    if (TimeStep.isInfinite(ticks)) {
      text.append(row, ticks > 0 ? "infinity" : "-infinity");
      return;
    }
    Bytes buffer = text.buffer();
    byte[] array = buffer.reserve(LONGEST);
    int start = buffer.size;
    if (input instanceof OffsetVector instants) {
      int offset = instants.offsetMinutes[row];
      int end = writeClock(array, start, ticks + offset * Ticks.PER_MINUTE);
      buffer.size = writeOffset(array, end, offset);
    } else {
      buffer.size = hasDate ? writeClock(array, start, ticks) : writeSpan(array, start, ticks);
    }
    text.mark(row, start, buffer.size);
  }

  private int writeClock(byte[] array, int start, long ticks) {
    long days = Math.floorDiv(ticks, Ticks.PER_DAY);
    int end =
        isInUsualYears(ticks)
            ? EightDigits.writeDate(array, start, Days.digits((int) days))
            : writeFarDate(array, start, Days.date(days));
    return writeTimeOfDay(array, end, ticks - days * Ticks.PER_DAY);
  }

  private int writeTimeOfDay(byte[] array, int at, long time) {
    if (!hasTime) {
      return at;
    }
    if (time == 0 && !isIso) {
      EightDigits.store(array, at, MIDNIGHT_CLOCK);
      EightDigits.store(array, at + EightDigits.WIDTH, MIDNIGHT_FRACTION);
      array[at + 2 * EightDigits.WIDTH] = '0';
      return at + MIDNIGHT.length;
    }
    array[at] = (byte) (isIso ? 'T' : ' ');
    return writeTime(array, at + 1, time);
  }

  private static int writeFarDate(byte[] array, int start, LocalDate date) {
    array[start] = (byte) (date.getYear() < 0 ? '-' : '+');
    int at = Digits.write(array, start + 1, Math.abs(date.getYear()), 5);
    at = writeField(array, at, '-', date.getMonthValue());
    return writeField(array, at, '-', date.getDayOfMonth());
  }

  /** A duration may have a sign and hundreds of hours. */
  private int writeSpan(byte[] array, int start, long ticks) {
    long hundredHours = 6000 * Ticks.PER_MINUTE;
    long hundreds = Math.abs(ticks) / hundredHours;
    array[start] = '-';
    int at = Digits.write(array, ticks < 0 ? start + 1 : start, hundreds, Digits.count(hundreds));
    return writeTime(array, at, Math.abs(ticks) % hundredHours);
  }

  private int writeTime(byte[] array, int start, long ticks) {
    int seconds = (int) (ticks / Ticks.PER_SECOND);
    long fraction = ticks - seconds * Ticks.PER_SECOND;
    EightDigits.writeClock(array, start, seconds);
    int at = start + EightDigits.WIDTH;
    if (fraction == 0 && (isIso || !hasDate)) {
      return at;
    }
    EightDigits.writeAll(array, at, EightDigits.split(fraction));
    array[at] = '.';
    at += 1 + TimeStep.TICK_DIGITS;
    while (isIso && array[at - 1] == '0') {
      at--;
    }
    return at;
  }

  private int writeOffset(byte[] array, int start, int minutes) {
    int at = start;
    if (!isIso) {
      array[at++] = ' ';
    }
    at = writeField(array, at, minutes < 0 ? '-' : '+', Math.abs(minutes) / 60);
    return writeField(array, at, ':', Math.abs(minutes) % 60);
  }

  private static int writeField(byte[] array, int at, char before, int value) {
    array[at] = (byte) before;
    return Digits.writePair(array, at + 1, value);
  }
}
