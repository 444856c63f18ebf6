package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.file.Archives.Item;
import dev.millrace.spi.BulkInput;
import dev.millrace.spi.Messages;
import dev.millrace.spi.task.Cancellation;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/** Finds where the files of a tar archive lie, by one pass that also shows it to be whole. */
final class TarDirectory {
  private static final int BLOCK = TarConstants.DEFAULT_RCDSIZE;
  private static final int MOST_HEADER_BYTES = 1 << 20;

  private TarDirectory() {}

  static List<Item> list(StoredFile archive, Ranges ranges, Cancellation cancellation)
      throws IOException {
    List<Item> items = new ArrayList<>();
    Map<String, Item> byName = new HashMap<>();
    try (Counted bytes = new Counted(archive, cancellation);
        Entries tar = new Entries(bytes)) {
      long end = 0;
      long nameBytes = 0;
      for (TarArchiveEntry entry; (entry = tar.next()) != null; ) {
        if (!entry.isCheckSumOK()) {
          throw new IOException("A header's checksum is wrong");
        }
        long start = bytes.position;
        end = start + Math.ceilDiv(entry.getSize(), BLOCK) * BLOCK;
        bytes.limit = end + MOST_HEADER_BYTES;
        if (!entry.isDirectory()) {
          if (tar.hasChanged(entry.getName())) {
            throw archive.undecodable(
                ("The name '%s' in it is not UTF-8, and a tar does not say what else it is. Rename"
                        + " the file, or make the archive with 'tar --format=posix' in its locale.")
                    .formatted(Messages.shorten(entry.getName())));
          }
          Item item =
              entry.isLink() && byName.containsKey(entry.getLinkName())
                  ? renamed(byName.get(entry.getLinkName()), entry.getName())
                  : file(archive, ranges, entry, start);
          items.add(item);
          byName.put(item.name(), item);
          nameBytes += item.name().length();
          bytes.passOver(entry.getSize());
        }
        if (items.size() > Archives.MOST_ENTRIES || nameBytes > Archives.MOST_NAME_BYTES) {
          throw Archives.tooMany(archive);
        }
      }
      if (bytes.position < end + BLOCK) {
        throw new EOFException("The block that ends an archive is missing");
      }
      requireOnlyPadding(archive, bytes);
    }
    archive.checkUnpackedSize(items.stream().mapToLong(Item::storedSize).sum());
    return items;
  }

  private static Item file(StoredFile archive, Ranges ranges, TarArchiveEntry entry, long start) {
    if (entry.isLink()
        || entry.isSymbolicLink()
        || entry.isSparse()
        || entry.isFIFO()
        || entry.isBlockDevice()
        || entry.isCharacterDevice()) {
      throw archive.undecodable(
          ("'%s' in it is a link, a device or a sparse file. Make the archive of ordinary files,"
                  + " as 'tar --dereference' does.")
              .formatted(Messages.shorten(entry.getName())));
    }
    long size = entry.getSize();
    return new Item(
        entry.getName(),
        size,
        archive.isSeekable(),
        offset -> ranges.open(archive, start + offset, Math.max(0, size - offset)));
  }

  /** A hard link is another name for an earlier file. */
  private static Item renamed(Item item, String name) {
    return new Item(name, item.storedSize(), item.isSeekable(), item.contents());
  }

  /** Reading to the end also makes gzip compare its checksum. */
  private static void requireOnlyPadding(StoredFile archive, Counted bytes) throws IOException {
    bytes.limit = Long.MAX_VALUE;
    byte[] zeros = new byte[BLOCK * 20];
    byte[] buffer = new byte[zeros.length];
    for (int count; (count = bytes.read(buffer)) >= 0; ) {
      if (!Arrays.equals(buffer, 0, count, zeros, 0, count)) {
        throw archive.undecodable(
            "More follows the end of the archive, as when two are joined. Keep them apart.");
      }
    }
  }

  /** The library puts a '?' for what is not UTF-8, and only the bytes tell that from a real one. */
  private static final class Entries extends TarArchiveInputStream {
    private static final char REPLACEMENT = '\uFFFD';
    private static final int PREFIX_OFFSET = 345;

    private boolean isHeaderForeign;
    private boolean isLongNameForeign;

    Entries(InputStream bytes) {
      super(bytes, "UTF-8");
    }

    @Nullable TarArchiveEntry next() throws IOException {
      isLongNameForeign = false;
      return getNextEntry();
    }

    /** Of the latest entry. A name from a PAX header gets the replacement character instead. */
    boolean hasChanged(String name) {
      return name.indexOf(REPLACEMENT) >= 0
          || (name.contains("?") && (isHeaderForeign || isLongNameForeign));
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
      byte[] header = super.readRecord();
      isHeaderForeign =
          header != null
              && (isForeign(header, 0, TarConstants.NAMELEN)
                  || isForeign(header, PREFIX_OFFSET, TarConstants.PREFIXLEN));
      return header;
    }

    @Override
    protected byte @Nullable [] getLongNameData() throws IOException {
      byte[] name = super.getLongNameData();
      isLongNameForeign |= name != null && isForeign(name, 0, name.length);
      return name;
    }

    private static boolean isForeign(byte[] bytes, int offset, int length) {
      return new String(bytes, offset, length, UTF_8).indexOf(REPLACEMENT) >= 0;
    }
  }

  private static final class Counted extends BulkInput {
    /** Less than this is sooner read than a store is asked for what follows it. */
    private static final int LEAST_PASSED = 4 << 20;

    private final StoredFile archive;
    private final Cancellation cancellation;
    private InputStream stream;
    long position;

    /** Where the stream stands, if that is ahead of the position. */
    private long passedTo;

    /** The library holds a long name in memory, whatever size its header claims. */
    long limit = MOST_HEADER_BYTES;

    Counted(StoredFile archive, Cancellation cancellation) {
      this.archive = archive;
      this.cancellation = cancellation;
      this.stream = open(0);
    }

    private InputStream open(long offset) {
      return new BufferedInputStream(archive.open(offset), 1 << 16);
    }

    /** The library skips a file by reading it. These bytes are counted out to it, unfetched. */
    void passOver(long length) throws IOException {
      if (archive.isSeekable()
          && !archive.prefersOnePass()
          && length >= LEAST_PASSED
          && length < archive.storedSize() - position) {
        passedTo = position + length;
        stream.close();
        stream = open(passedTo);
      }
    }

    @Override
    protected int readSome(byte[] target, int offset, int length) throws IOException {
      cancellation.check();
      if (position > limit) {
        throw new IOException("A header is too large");
      }
      int count =
          position < passedTo
              ? (int) Math.min(length, passedTo - position)
              : stream.read(target, offset, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }
}
