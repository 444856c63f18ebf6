package dev.millrace.connectors.mysql;

import dev.millrace.spi.Json;
import dev.millrace.spi.Messages;
import dev.millrace.spi.convert.Conversion;
import dev.millrace.spi.convert.ConversionOptions;
import dev.millrace.spi.convert.JsonValues;
import dev.millrace.spi.data.BadRowException;
import dev.millrace.spi.data.BytesVector;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.data.DataType.Kind;
import dev.millrace.spi.data.DecimalVector;
import dev.millrace.spi.data.DoubleVector;
import dev.millrace.spi.data.LargeValue;
import dev.millrace.spi.data.LongVector;
import dev.millrace.spi.data.OffsetVector;
import dev.millrace.spi.data.TextStyle;
import dev.millrace.spi.data.Ticks;
import dev.millrace.spi.data.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongPredicate;
import tools.jackson.databind.JsonNode;

/**
 * One column of a load, on one thread: checks its values and spells them as the server reads them.
 * The checks catch what the server would change without a warning, and whatever else is cheap to
 * find while a bad row can still be skipped.
 */
final class LoadedColumn {
  private static final long LONGEST_TIME = 839 * 60 * Ticks.PER_MINUTE;
  private static final BigDecimal LARGEST_UNSIGNED = new BigDecimal("18446744073709551615");
  private static final int DATE_LENGTH = "2024-02-29".length();

  private final Column column;
  private final MySqlType type;
  private final boolean lacksEmoji;
  private final boolean isChoice;
  private final long mostBytes;
  private final LongPredicate fits;
  private final Conversion toText;
  private final LongVector utc = new LongVector();

  LoadedColumn(Column column, MySqlTable.Storage storage) {
    this.column = column;
    type = storage.type();
    lacksEmoji = storage.characterSet().matches("utf8|utf8mb3|ucs2");
    isChoice = type.name().equals("enum") || type.name().equals("set");
    boolean storesSameBytes = storage.characterSet().matches("|utf8.*");
    mostBytes = type.isLarge() && storesSameBytes ? type.length() : Long.MAX_VALUE;
    fits = range(type);
    DataType spelt =
        switch (column.type().kind()) {
          case BOOLEAN -> DataType.INT16;
          // The server reads a float as a double first, and the shortest digits may be out of
          // range.
          case SINGLE -> DataType.DOUBLE;
          case DATE_TIME_OFFSET -> DataType.DATE_TIME;
          case BINARY -> DataType.STRING;
          default -> column.type();
        };
    toText =
        Conversion.between(
            Column.of(column.name(), spelt),
            Column.of(column.name(), DataType.STRING),
            ConversionOptions.exact(TextStyle.JSON));
  }

  /** SQL that makes the column's value of what is sent, with {@code %s} for that. */
  static Optional<String> decoding(Column column, MySqlType type) {
    if (column.type().kind() == Kind.BINARY) {
      return Optional.of("UNHEX(%s)");
    }
    // As text, the year 0 would be taken for 2000.
    return type.name().matches("bit|year") ? Optional.of("CAST(%s AS UNSIGNED)") : Optional.empty();
  }

  private static LongPredicate range(MySqlType type) {
    int bits = 8 * type.integerBytes();
    if (bits > 0 && bits < Long.SIZE) {
      long least = type.isUnsigned() ? 0 : -(1L << (bits - 1));
      return value -> value >= least && value < least + (1L << bits);
    }
    return switch (type.name()) {
      // The server would take 24 for 2024.
      case "year" -> year -> year == 0 || (year >= 1901 && year <= 2155);
      case "time" -> ticks -> Math.abs(ticks) < LONGEST_TIME;
      case "date", "datetime" -> ticks -> ticks >= 0 && ticks < Ticks.YEAR_10000;
      case "timestamp" ->
          ticks -> ticks >= Ticks.UNIX_EPOCH + Ticks.PER_SECOND && ticks < Ticks.YEAR_10000;
      default -> value -> true;
    };
  }

  boolean isBinary() {
    return column.type().kind() == Kind.BINARY;
  }

  /**
   * The values as text, or as they are if they are bytes.
   *
   * @throws BadRowException for a value that the column cannot hold
   */
  BytesVector spell(Vector values, int size) {
    for (int row = 0; row < size; row++) {
      if (!values.nulls[row]) {
        check(values, row);
      }
    }
    Vector plain = values;
    if (values instanceof OffsetVector instants) {
      System.arraycopy(instants.values, 0, utc.values, 0, size);
      System.arraycopy(instants.nulls, 0, utc.nulls, 0, size);
      plain = utc;
    }
    BytesVector text = (BytesVector) toText.apply(plain, size);
    if (column.type().kind() == Kind.DATE) {
      Arrays.setAll(text.ends, row -> text.starts[row] + DATE_LENGTH);
    }
    return text;
  }

  private void check(Vector values, int row) {
    boolean isInRange;
    if (values instanceof LongVector whole) {
      isInRange = fits.test(whole.values[row]);
    } else if (values instanceof BytesVector text) {
      isInRange = checkText(text, row);
    } else if (values instanceof DecimalVector decimals) {
      isInRange = isInRange(decimals, row);
    } else {
      double value = ((DoubleVector) values).values[row];
      isInRange = Double.isFinite(value) && (value >= 0 || !type.isUnsigned());
    }
    if (!isInRange) {
      throw unfit(values, row, "does not fit %s. Correct the value, or change the column's type.");
    }
  }

  private boolean isInRange(DecimalVector decimals, int row) {
    if (decimals.scales[row] != DecimalVector.WIDE) {
      return decimals.unscaled[row] >= 0 || !type.isUnsigned();
    }
    return decimals.isFinite(row)
        && (decimals.get(row).signum() >= 0 || !type.isUnsigned())
        && (type.integerBytes() == 0 || decimals.get(row).compareTo(LARGEST_UNSIGNED) <= 0);
  }

  private boolean checkText(BytesVector text, int row) {
    if (text.length(row) > mostBytes) {
      return false;
    }
    if (lacksEmoji) {
      LargeValue large = text.large(row);
      if (large != null) {
        large.forEachPiece((utf8, length) -> checkNoEmoji(utf8, 0, length, text, row));
      }
      checkNoEmoji(text.data(), text.starts[row], text.ends[row], text, row);
    }
    // The server would take a number that is no member for the member in that place.
    return !isChoice
        || !text.string(row).matches("\\s*[+-]?\\d+\\s*")
        || column.physicalType().contains("'" + text.string(row) + "'");
  }

  private void checkNoEmoji(byte[] utf8, int start, int end, BytesVector text, int row) {
    for (int at = start; at < end; at++) {
      if ((utf8[at] & 0xF8) == 0xF0) {
        throw unfit(
            text, row, "has a character that this %s cannot hold. Convert the column to utf8mb4.");
      }
    }
  }

  private BadRowException unfit(Vector values, int row, String reason) {
    JsonNode value = new JsonValues(column).get(values, row);
    String shown = Messages.shorten(value.isString() ? value.asString() : Json.write(value));
    return new BadRowException(
        "TypeConversionFailure",
        row,
        column.name(),
        "The value '" + shown + "' " + reason.formatted(Messages.shorten(column.physicalType())));
  }
}
