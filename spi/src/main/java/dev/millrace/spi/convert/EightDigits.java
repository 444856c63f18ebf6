package dev.millrace.spi.convert;

import dev.millrace.spi.data.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads and writes up to eight digits at once, as the bytes of a long with the first in its lowest.
 * Most numbers are that short, and a loop over their digits would mispredict its end.
 */
final class EightDigits {
  static final int WIDTH = 8;
  static final long LIMIT = 100_000_000;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long ZEROS = '0' * EACH_BYTE;
  private static final long DATE_HYPHENS = (long) '-' << 32 | (long) '-' << 56;
  private static final long ZERO_CLOCK = 0x30303A30303A3030L;

  private EightDigits() {}

  static long load(byte[] array, int at) {
    return (long) WORDS.get(array, at);
  }

  /** With zeros for what lies past the array's end. */
  static long loadPadded(byte[] array, int at) {
    return at <= array.length - WIDTH
        ? load(array, at)
        : load(Arrays.copyOfRange(array, at, at + WIDTH), 0);
  }

  static void store(byte[] array, int at, long word) {
    WORDS.set(array, at, word);
  }

  /** The position of a character's first occurrence; 8 if there is none. */
  static int indexOf(long word, char character) {
    long difference = word ^ (character * EACH_BYTE);
    return Long.numberOfTrailingZeros((difference - EACH_BYTE) & ~difference & (EACH_BYTE << 7))
        >> 3;
  }

  /** How many characters are digits before any is not. */
  static int leadingDigits(long word) {
    return Long.numberOfTrailingZeros(nonDigits(word ^ ZEROS)) >> 3;
  }

  /** The word with the character at a position taken out. */
  static long without(long word, int index) {
    long before = (1L << (index << 3)) - 1;
    return (word & before) | ((word >>> 8) & ~before);
  }

  /** The number that the first 1 to 8 characters spell; -1 unless they are all digits. */
  static long parse(long word, int length) {
    long digits = (word ^ ZEROS) << ((WIDTH - length) << 3);
    return areDigits(digits) ? valueOf(digits) : -1;
  }

  /**
   * Reads numbers of up to 16 characters that have so many places, and a point before them unless
   * that is 0.
   */
  static final class FixedPoint {
    // Of a word whose last byte is the number's last.
    private final long pointByte;
    private final long wholeBytes;
    private final long pointDifference;

    /**
     * @param places below 8
     */
    FixedPoint(int places, char point) {
      int shift = (WIDTH - 1 - places) << 3;
      pointByte = places == 0 ? 0 : 0xFFL << shift;
      wholeBytes = places == 0 ? 0 : (1L << shift) - 1;
      pointDifference = pointByte & ((point ^ '0') * EACH_BYTE);
    }

    /**
     * Reads a batch's numbers with the point left out. A row that is anything else, or above the
     * limit, gets a negative value, and a NULL gets 0.
     *
     * @return whether any is negative
     */
    boolean parse(BytesVector text, int size, long most, long[] values) {
      // The last two loops are short and have no branch, so they become vector instructions.
      gather(text, size, values);
      dropPoints(values, size);
      return evaluate(values, size, most) < 0 && parseLonger(text, size, most, values) < 0;
    }

    /** Tries the rows that are left as two words. The result is negative if any is left then. */
    private long parseLonger(BytesVector text, int size, long most, long[] values) {
      long all = 0;
      for (int row = 0; row < size; row++) {
        if (values[row] < 0) {
          long value = parseTwoWords(text.data(), text.starts[row], text.ends[row]);
          values[row] = value > most ? -1 : value;
          all |= values[row];
        }
      }
      return all;
    }

    private long parseTwoWords(byte[] bytes, int start, int end) {
      int inFront = end - start - WIDTH;
      if (inFront < 1 || inFront > WIDTH) {
        return -1;
      }
      long front = EightDigits.parse(load(bytes, start), inFront);
      long back = withoutPoint(load(bytes, end - WIDTH) ^ ZEROS ^ pointDifference);
      return (front | back) < 0
          ? -1
          : front * (pointByte == 0 ? LIMIT : LIMIT / 10) + valueOf(back);
    }

    private void gather(BytesVector text, int size, long[] words) {
      byte[] bytes = text.data();
      for (int row = 0; row < size; row++) {
        int start = text.starts[row];
        int length = text.ends[row] - start;
        if (text.nulls[row]) {
          words[row] = 0;
        } else if (isShort(bytes, start, length)) {
          words[row] = ((load(bytes, start) ^ ZEROS) << ((WIDTH - length) << 3)) ^ pointDifference;
        } else {
          words[row] = -1;
        }
      }
    }

    private void dropPoints(long[] words, int size) {
      for (int row = 0; row < size; row++) {
        words[row] = withoutPoint(words[row]);
      }
    }

    /** Negative unless it is digits with the point in its place. */
    private long withoutPoint(long word) {
      long flaws = (word & pointByte) | nonDigits(word);
      // The whole digits move up by a byte, into the place of the point.
      long digits = (word & ~wholeBytes) | (word & wholeBytes) << Byte.SIZE;
      return digits | ((flaws | -flaws) & Long.MIN_VALUE);
    }

    private static long evaluate(long[] words, int size, long most) {
      long all = 0;
      for (int row = 0; row < size; row++) {
        long value = valueOf(words[row]);
        value |= (words[row] | (most - value)) & Long.MIN_VALUE;
        words[row] = value;
        all |= value;
      }
      return all;
    }
  }

  /** Whether a value can be read as one word. */
  static boolean isShort(byte[] bytes, int start, int length) {
    return length > 0 && length <= WIDTH && start <= bytes.length - WIDTH;
  }

  private static long valueOf(long digits) {
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** Of {@code yyyy-MM-}, the year times 100 plus the month; -1 for anything else. */
  static int parseMonth(long word) {
    long digits = ((word & 0xFFFFFFFFL) | ((word >>> 8) & 0xFFFF00000000L));
    return (word & 0xFF0000FF00000000L) == DATE_HYPHENS ? (int) parse(digits, 6) : -1;
  }

  /** The number that a word's last two characters spell; -1 unless they are digits. */
  static int parseLastTwo(long word) {
    int digits = (int) (word >>> 48) ^ 0x3030;
    return ((digits | (digits + 0x0606)) & 0xF0F0) == 0 ? ((digits * 0xA01) >>> 8) & 0xFF : -1;
  }

  private static boolean areDigits(long digits) {
    return nonDigits(digits) == 0;
  }

  private static long nonDigits(long digits) {
    return (digits | (digits + 6 * EACH_BYTE)) & 0xF0F0F0F0F0F0F0F0L;
  }

  /**
   * Writes {@code value / 10^places}, and returns its end. It may spoil 16 bytes from the start.
   *
   * @param value from 0 to below {@link #LIMIT}
   * @param places below 8
   */
  static int write(byte[] array, int at, long value, int places, byte point) {
    long digits = split(value);
    int skipped = leadingZeros(digits, places);
    store(array, at, (digits | ZEROS) >>> (skipped << 3));
    return writeFraction(array, at + WIDTH - skipped, digits, places, point);
  }

  /** Those that a number with so many places goes without. */
  static int leadingZeros(long digits, int places) {
    return Math.min(Long.numberOfTrailingZeros(digits) >> 3, WIDTH - 1 - places);
  }

  /** Puts a point before the last of the digits that end at an index, and returns their new end. */
  static int writeFraction(byte[] array, int end, long digits, int places, byte point) {
    if (places == 0) {
      return end;
    }
    store(array, end - places, ((digits | ZEROS) >>> ((WIDTH - places) << 3) << 8) | point);
    return end + 1;
  }

  /** Writes all eight, leading zeros too. */
  static void writeAll(byte[] array, int at, long digits) {
    store(array, at, digits | ZEROS);
  }

  /** Writes {@code yyyy-MM-dd}, and returns its end. It may spoil 16 bytes from the start. */
  static int writeDate(byte[] array, int at, long digits) {
    long text = digits | ZEROS;
    store(array, at, (text & 0xFFFFFFFFL) | (text & 0xFFFF00000000L) << 8 | DATE_HYPHENS);
    store(array, at + WIDTH, text >>> 48);
    return at + WIDTH + 2;
  }

  /** Writes {@code HH:mm:ss}, for less than a hundred hours. */
  static void writeClock(byte[] array, int at, int seconds) {
    long minutes = seconds / 60;
    long hours = seconds / 3600;
    long pairs = hours | (minutes - hours * 60) << 24 | (seconds - minutes * 60) << 48;
    long tens = ((pairs * 103) >>> 10) & 0x000F00000F00000FL;
    store(array, at, tens | (pairs - tens * 10) << 8 | ZERO_CLOCK);
  }

  /**
   * Splits each number without its sign. The loops are short and have no branch, so they become
   * vector instructions.
   */
  static void splitEach(long[] values, int size, long[] digits) {
    for (int row = 0; row < size; row++) {
      long sign = values[row] >> 63;
      digits[row] = toFours((values[row] ^ sign) - sign);
    }
    for (int row = 0; row < size; row++) {
      digits[row] = toPairs(digits[row]);
    }
    for (int row = 0; row < size; row++) {
      digits[row] = toDigits(digits[row]);
    }
  }

  /** The digits of a value from 0 to below {@link #LIMIT}, as numbers from 0 to 9. */
  static long split(long value) {
    return toDigits(toPairs(toFours(value)));
  }

  // Each of these halves every lane. The multiplication and shift divide by 10,000, 100 or 10.

  private static long toFours(long value) {
    long high = (value * 109_951_163) >>> 40;
    return high | (value - high * 10_000) << 32;
  }

  private static long toPairs(long fours) {
    long hundreds = ((fours * 5243) >>> 19) & 0x0000007F0000007FL;
    return hundreds | (fours - hundreds * 100) << 16;
  }

  private static long toDigits(long pairs) {
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (pairs - tens * 10) << 8;
  }
}
