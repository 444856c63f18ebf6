package dev.millrace.connectors.smb;

import com.hierynomus.msdtyp.AccessMask;
import com.hierynomus.msfscc.FileAttributes;
import com.hierynomus.msfscc.fileinformation.FileAllInformation;
import com.hierynomus.msfscc.fileinformation.FileIdBothDirectoryInformation;
import com.hierynomus.mssmb2.SMB2CreateDisposition;
import com.hierynomus.mssmb2.SMB2CreateOptions;
import com.hierynomus.mssmb2.SMB2ShareAccess;
import com.hierynomus.mssmb2.SMBApiException;
import com.hierynomus.smbj.common.SMBRuntimeException;
import com.hierynomus.smbj.session.Session;
import com.hierynomus.smbj.share.DiskEntry;
import com.hierynomus.smbj.share.DiskShare;
import com.hierynomus.smbj.share.File;
import dev.millrace.connectors.remote.Connection;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.TransferWatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** One SMB session. The first name of a path is the share. */
final class SmbConnection implements Connection {
  /** After a colon, Windows would write a hidden stream of another file. */
  private static final Pattern FORBIDDEN = Pattern.compile("[\\\\:*?\"<>|\\x00-\\x1F]");

  private static final Pattern OUTER_SLASHES = Pattern.compile("^/|/$");

  private interface Request<T> {
    T send() throws IOException;
  }

  /** A path as its share spells it. */
  private record Place(DiskShare share, String path) {
    File open(AccessMask access, SMB2CreateDisposition disposition) {
      return share.openFile(
          path,
          EnumSet.of(access),
          null,
          SMB2ShareAccess.ALL,
          disposition,
          EnumSet.noneOf(SMB2CreateOptions.class));
    }

    /** A junction or link, rather than what it leads to. */
    DiskEntry openItself(AccessMask access) {
      return share.open(
          path,
          EnumSet.of(access),
          null,
          SMB2ShareAccess.ALL,
          SMB2CreateDisposition.FILE_OPEN,
          EnumSet.of(SMB2CreateOptions.FILE_OPEN_REPARSE_POINT));
    }
  }

  private final Socket socket;
  private final Session session;
  private final String home;

  SmbConnection(Socket socket, Session session, String home) {
    this.socket = socket;
    this.session = session;
    this.home = home;
  }

  @Override
  public String home() {
    return home;
  }

  /** The library fixes it when it connects, and ADF has no such setting for a share. */
  @Override
  public void setTimeout(Duration timeout) {}

  @Override
  public Optional<Item> find(String path) throws IOException {
    if (path.equals("/")) {
      return Optional.of(new Item(path, true, 0, Instant.EPOCH, false));
    }
    try {
      FileAllInformation own = ask(() -> ownInformation(path));
      long link =
          own.getBasicInformation().getFileAttributes()
              & FileAttributes.FILE_ATTRIBUTE_REPARSE_POINT.getValue();
      FileAllInformation found =
          link == 0
              ? own
              : ask(() -> placeOf(path).share().getFileInformation(placeOf(path).path()));
      long attributes = found.getBasicInformation().getFileAttributes() | link;
      return Optional.of(
          item(
              path,
              attributes,
              found.getStandardInformation().getEndOfFile(),
              found.getBasicInformation().getLastWriteTime().toInstant()));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
  }

  @Override
  public List<Item> list(String folder) throws IOException {
    List<Item> items = new ArrayList<>();
    for (FileIdBothDirectoryInformation entry :
        ask(() -> placeOf(folder).share().list(placeOf(folder).path()))) {
      items.add(
          item(
              entry.getFileName(),
              entry.getFileAttributes(),
              entry.getEndOfFile(),
              entry.getLastWriteTime().toInstant()));
    }
    return items;
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    return Blocks.read(
        open(path, AccessMask.GENERIC_READ, SMB2CreateDisposition.FILE_OPEN), offset);
  }

  @Override
  public OutputStream write(String path) throws IOException {
    return Blocks.write(
        open(path, AccessMask.GENERIC_WRITE, SMB2CreateDisposition.FILE_OVERWRITE_IF));
  }

  private Blocks.OpenFile open(String path, AccessMask access, SMB2CreateDisposition disposition)
      throws IOException {
    File file = ask(() -> placeOf(path).open(access, disposition));
    return new Blocks.OpenFile() {
      @Override
      public int read(byte[] target, long position, int start, int length) throws IOException {
        return ask(() -> file.read(target, position, start, length));
      }

      @Override
      public void write(byte[] source, long position, int start, int length) throws IOException {
        if (ask(() -> file.write(source, position, start, length)) != length) {
          throw new IOException("the server took only a part");
        }
      }

      @Override
      public void close() throws IOException {
        if (access == AccessMask.GENERIC_WRITE) {
          tell(file::flush);
        }
        tell(file::close);
      }
    };
  }

  @Override
  public void rename(String from, String to) throws IOException {
    tell(() -> {
      try (File file = placeOf(from).open(AccessMask.DELETE, SMB2CreateDisposition.FILE_OPEN)) {
        file.rename(placeOf(to).path(), true);
      }
    });
  }

  @Override
  public void makeFolder(String path) throws IOException {
    tell(() -> placeOf(path).share().mkdir(placeOf(path).path()));
  }

  @Override
  public void deleteFile(String path) throws IOException {
    tell(() -> {
      try (DiskEntry entry = placeOf(path).openItself(AccessMask.DELETE)) {
        entry.deleteOnClose();
      }
    });
  }

  @Override
  public void deleteFolder(String path) throws IOException {
    // A share is emptied and kept, as a container is.
    if (!ask(() -> placeOf(path).path()).isEmpty()) {
      tell(() -> placeOf(path).share().rmdir(placeOf(path).path(), false));
    }
  }

  @Override
  public void close() {
    SmbSessions.drop(socket);
  }

  /** Of a share's top, which may well be a mount point, that of the folder that it leads to. */
  private FileAllInformation ownInformation(String path) {
    Place place = placeOf(path);
    if (place.path().isEmpty()) {
      return place.share().getFileInformation("");
    }
    try (DiskEntry entry = place.openItself(AccessMask.FILE_READ_ATTRIBUTES)) {
      return entry.getFileInformation();
    }
  }

  static void checkName(String path) {
    if (FORBIDDEN.matcher(path).find()) {
      throw MillraceException.user(
          TransferWatch.Fault.INVALID_NAME.code(),
          "A share cannot have the path '%s': a name there holds none of \\ : * ? \" < > |."
              .formatted(Messages.shorten(path)));
    }
  }

  private Place placeOf(String path) {
    checkName(path);
    String[] parts = OUTER_SLASHES.matcher(path).replaceAll("").split("/", 2);
    if (parts[0].isEmpty() || !(session.connectShare(parts[0]) instanceof DiskShare share)) {
      throw MillraceException.user(
          "UserErrorInvalidPath",
          "'%s' is in no shared folder. Give the share after the server in 'host', or first in 'folderPath'."
              .formatted(path));
    }
    return new Place(share, parts.length > 1 ? parts[1].replace('/', '\\') : "");
  }

  private static Item item(String name, long attributes, long size, Instant modified) {
    boolean isFolder = (attributes & FileAttributes.FILE_ATTRIBUTE_DIRECTORY.getValue()) != 0;
    boolean leadsOn = (attributes & FileAttributes.FILE_ATTRIBUTE_REPARSE_POINT.getValue()) != 0;
    return new Item(name, isFolder, size, modified, isFolder && leadsOn);
  }

  private void tell(Runnable command) throws IOException {
    ask(() -> {
      command.run();
      return true;
    });
  }

  private <T> T ask(Request<T> request) throws IOException {
    if (socket.isClosed() || !session.getConnection().isConnected()) {
      throw new IOException("it was closed");
    }
    try {
      return request.send();
    } catch (SMBRuntimeException failure) {
      throw translate(failure);
    }
  }

  /** The failure as {@link Connection} tells them apart. */
  static IOException translate(SMBRuntimeException failure) {
    if (failure instanceof SMBApiException refusal) {
      String reason = refusal.getStatus().name();
      return switch (refusal.getStatus()) {
        case STATUS_NO_SUCH_FILE,
            STATUS_OBJECT_NAME_NOT_FOUND,
            STATUS_OBJECT_PATH_NOT_FOUND,
            STATUS_NOT_A_DIRECTORY,
            STATUS_DELETE_PENDING,
            STATUS_BAD_NETWORK_NAME ->
            new NoSuchFileException(null, null, reason);
        case STATUS_ACCESS_DENIED -> new AccessDeniedException(null, null, reason);
        case STATUS_NETWORK_SESSION_EXPIRED,
            STATUS_USER_SESSION_DELETED,
            STATUS_NETWORK_NAME_DELETED ->
            new IOException(reason);
        case STATUS_PATH_NOT_COVERED ->
            new FileSystemException(
                null, null, "it is a DFS link: name the server that it leads to");
        default -> new FileSystemException(null, null, reason);
      };
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof TimeoutException
        ? new InterruptedIOException()
        : new IOException(cause.getMessage(), failure);
  }
}
