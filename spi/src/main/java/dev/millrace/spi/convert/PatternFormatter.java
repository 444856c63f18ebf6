package dev.millrace.spi.convert;

import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import dev.millrace.spi.time.DotNetDateFormat;
import dev.millrace.spi.time.Timestamp;

/** From a date or a time to text in a format that the pipeline gives. */
final class PatternFormatter extends Step {

  private final DotNetDateFormat format;
  private final long end;

  PatternFormatter(
      DataType source, DotNetDateFormat format, Column target, ConversionOptions options) {
    super(target, options);
    this.format = format;
    this.end = source.kind() == DataType.Kind.TIME ? Ticks.PER_DAY : Ticks.YEAR_10000;
  }

  @Override
  void convert(Vector input, int row) {
    long ticks = ((LongVector) input).values[row];
    Timestamp time = new Timestamp(ticks, Timestamp.Zone.NONE, 0);
    if (input instanceof OffsetVector instants) {
      int offset = instants.offsetMinutes[row];
      time = new Timestamp(ticks + offset * Ticks.PER_MINUTE, Timestamp.Zone.OFFSET, offset);
    }
    if (time.ticks() < 0 || time.ticks() >= end) {
      throw new Unfit(
          "cannot be written in the format '%s'. Correct the value, or remove the format."
              .formatted(format.pattern()));
    }
    ((BytesVector) output).append(row, format.format(time));
  }
}
