package dev.millrace.dataflow.expression.routine;

import static dev.millrace.dataflow.expression.routine.Faults.quote;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.jspecify.annotations.Nullable;

/** Encodings and digests. */
public final class BinaryRoutines {
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern SPACE = Pattern.compile("\\s");
  private static final int MOST_BITS = 1 << 24;

  private BinaryRoutines() {}

  public static String encode(String text, String charset) {
    try {
      ByteBuffer bytes = Names.charset(charset).newEncoder().encode(CharBuffer.wrap(text));
      return HEX.formatHex(bytes.array(), bytes.arrayOffset(), bytes.arrayOffset() + bytes.limit());
    } catch (CharacterCodingException | UnsupportedOperationException e) {
      throw Faults.of("encode: " + quote(text) + " has a character that " + charset + " lacks.");
    }
  }

  public static String decode(String bytes, String charset) {
    try {
      return Names.charset(charset)
          .newDecoder()
          .decode(ByteBuffer.wrap(HEX.parseHex(bytes)))
          .toString();
    } catch (CharacterCodingException e) {
      throw Faults.of(
          "decode: the bytes %s are not text in %s. Name their character set, or use hex."
              .formatted(quote(bytes), charset));
    }
  }

  public static String toBase64(String bytes) {
    return Base64.getEncoder().encodeToString(HEX.parseHex(bytes));
  }

  public static @Nullable String fromBase64(String text) {
    try {
      return HEX.formatHex(Base64.getDecoder().decode(SPACE.matcher(text).replaceAll("")));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  public static String littleEndian(long number, long width) {
    int digits = 2 * (int) width;
    return HEX.toHexDigits(Long.reverseBytes(number) >>> (Long.SIZE - 4 * digits), digits);
  }

  public static String floatingBytes(double number, boolean single) {
    return single
        ? littleEndian(Float.floatToIntBits((float) number), Float.BYTES)
        : littleEndian(Double.doubleToLongBits(number), Double.BYTES);
  }

  public static String sha(String bytes, long bits) throws NoSuchAlgorithmException {
    return HEX.formatHex(MessageDigest.getInstance("SHA-" + bits).digest(HEX.parseHex(bytes)));
  }

  public static long crc32(String bytes) {
    CRC32 sum = new CRC32();
    sum.update(HEX.parseHex(bytes));
    return sum.getValue();
  }

  public static String blake2b(String bytes, long bits) {
    Blake2bDigest digest = new Blake2bDigest((int) bits);
    byte[] input = HEX.parseHex(bytes);
    digest.update(input, 0, input.length);
    byte[] output = new byte[digest.getDigestSize()];
    digest.doFinal(output, 0);
    return HEX.formatHex(output);
  }

  /** A set of bits and positions in it are both longs with commas between them. */
  public static String setBits(String words, String positions) {
    BitSet bits = BitSet.valueOf(longs(words));
    for (long position : longs(positions)) {
      if (position < 0 || position >= MOST_BITS) {
        throw Faults.of(
            "setBitSet: the position %d is not from 0 to %d.".formatted(position, MOST_BITS - 1));
      }
      bits.set((int) position);
    }
    return Arrays.stream(bits.toLongArray()).mapToObj(Long::toString).collect(joining(","));
  }

  public static boolean isBitSet(String words, long position) {
    return position >= 0
        && position < MOST_BITS
        && BitSet.valueOf(longs(words)).get((int) position);
  }

  private static long[] longs(String listed) {
    return listed.isEmpty()
        ? new long[0]
        : Arrays.stream(listed.split(",", -1)).mapToLong(Long::parseLong).toArray();
  }
}
