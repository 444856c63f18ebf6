package dev.millrace.connectors.folder;

import dev.millrace.connectors.file.PathFailures;
import dev.millrace.spi.BulkInput;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads a file, and fails unless it is the one that was listed, from its opening to its end. */
final class UnchangedFileStream extends BulkInput {
  /** The JDK takes a native buffer as large as each read. */
  private static final int LARGEST_READ = 1 << 18;

  private final FileEntry file;

  /** A channel runs far more Java for each read, which a short copy never gets compiled. */
  private final RandomAccessFile bytes;

  private long position;

  UnchangedFileStream(Path path, FileEntry file, long offset) throws IOException {
    this.file = file;
    this.position = offset;
    this.bytes = open(path);
    try {
      bytes.seek(offset);
      String version = Disk.version(Files.readAttributes(path, BasicFileAttributes.class));
      if (!version.equals(file.version())) {
        throw PathFailures.changed(file.path());
      }
    } catch (IOException | MillraceException e) {
      bytes.close();
      throw e;
    }
  }

  private static RandomAccessFile open(Path path) throws IOException {
    try {
      return new RandomAccessFile(path.toFile(), "r");
    } catch (FileNotFoundException forAnyCause) {
      // This fails with an exception that names the cause.
      Files.newInputStream(path).close();
      throw forAnyCause;
    }
  }

  @Override
  protected int readSome(byte[] target, int offset, int length) throws IOException {
    int count = bytes.read(target, offset, Math.min(length, LARGEST_READ));
    position += Math.max(0, count);
    if (count < 0 ? position < file.size() : position > file.size()) {
      throw PathFailures.changed(file.path());
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }
}
