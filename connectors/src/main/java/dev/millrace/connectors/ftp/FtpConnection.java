package dev.millrace.connectors.ftp;

import static java.util.stream.Collectors.toSet;

import dev.millrace.connectors.remote.Connection;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.file.FileEntry;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPClientConfig;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPReply;

/** One control connection, with a data connection for each transfer or listing. */
final class FtpConnection implements Connection {
  private static final int DATA_TLS_FAILED = 522;
  private static final int BUFFER_SIZE = 1 << 16;
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmss");

  private static final Pattern OWN_OR_PARENT = Pattern.compile("(?is)(.*;)?type=[cp]dir;.*");
  private static final Pattern LINK = Pattern.compile("(?is)(.*;)?type=OS\\.unix=s(ym)?link.*");

  private final FTPClient client;
  private final Sockets sockets;
  private final String home;

  /** Whether it has RFC 3659's listings, which give exact times. */
  private final boolean listsFacts;

  FtpConnection(FTPClient client, Sockets sockets) throws IOException {
    this.client = client;
    this.sockets = sockets;
    this.home = Objects.requireNonNullElse(client.printWorkingDirectory(), "/");
    this.listsFacts = client.hasFeature("MLST");
    client.setListHiddenFiles(true);
  }

  static boolean fitsInCommand(String text) {
    return text.chars().noneMatch(each -> each == '\r' || each == '\n' || each == 0);
  }

  @Override
  public String home() {
    return home;
  }

  @Override
  public void setTimeout(Duration timeout) throws IOException {
    Duration limit = Duration.ofMillis(Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE));
    client.setSoTimeout((int) limit.toMillis());
    client.setDataTimeout(limit);
  }

  @Override
  public Optional<Item> find(String path) throws IOException {
    if (succeeded(client.changeWorkingDirectory(safe(path)))) {
      return Optional.of(new Item(path, true, 0, modified(path).orElse(FileEntry.NO_TIME), false));
    }
    String size = client.getSize(path);
    if (!succeeded(size != null)
        && client.getReplyCode() == FTPReply.FILE_UNAVAILABLE
        && !(refusal() instanceof AccessDeniedException)) {
      return Optional.empty();
    }
    if (size == null || !size.strip().matches("\\d{1,18}")) {
      throw refusal();
    }
    return Optional.of(
        new Item(
            path,
            false,
            Long.parseLong(size.strip()),
            modified(path).orElse(FileEntry.NO_TIME),
            false));
  }

  /** Servers answer alike for what is missing and what is closed, but list the closed folder. */
  @Override
  public void confirmMissing(String path, Map<String, Set<String>> subfolders) throws IOException {
    int slash = path.lastIndexOf('/');
    String parent = path.substring(0, Math.max(1, slash));
    String name = path.substring(slash + 1);
    Set<String> known = subfolders.get(parent);
    // A name that was listed is looked up anew, since its folder may have been deleted since.
    if (name.isEmpty() || (known != null && !known.contains(name))) {
      return;
    }
    if (!succeeded(client.changeWorkingDirectory(safe(parent)))) {
      confirmMissing(parent, subfolders);
      return;
    }
    Set<String> listed =
        Stream.of(listAsText()).filter(FTPFile::isDirectory).map(FTPFile::getName).collect(toSet());
    if (FTPReply.isPositiveCompletion(client.getReplyCode())) {
      subfolders.put(parent, listed);
    }
    // Another activity may have made it just now.
    if (listed.contains(name) && !succeeded(client.changeWorkingDirectory(path))) {
      throw new AccessDeniedException(null, null, client.getReplyString().strip());
    }
  }

  /** FTP's commands follow a link, and only its parent's listing shows it. */
  @Override
  public boolean hidesLink(String path) throws IOException {
    int slash = path.lastIndexOf('/');
    return succeeded(client.changeWorkingDirectory(safe(path.substring(0, Math.max(1, slash)))))
        && links().contains(path.substring(slash + 1));
  }

  /**
   * It lists the working folder, since servers take a path in LIST for a pattern or for options.
   */
  @Override
  public List<Item> list(String folder) throws IOException {
    require(client.changeWorkingDirectory(safe(folder)));
    FTPFile[] files = listsFacts ? client.mlistDir() : listAsText();
    require(FTPReply.isPositiveCompletion(client.getReplyCode()));
    // Some servers' facts about a link are those of its target.
    boolean mayHideLinks =
        listsFacts && Stream.of(files).anyMatch(file -> file.isDirectory() && isChild(file));
    Set<String> links = mayHideLinks ? links() : Set.of();
    List<Item> items = new ArrayList<>();
    for (FTPFile file : files) {
      if (!file.isValid()) {
        throw new FileSystemException(
            null,
            null,
            "its listing has a line that cannot be read: "
                + Messages.shorten(file.getRawListing()));
      }
      if (isChild(file)) {
        String path = folder.replaceFirst("/$", "") + "/" + file.getName();
        items.add(item(path, file, links.contains(file.getName())));
      }
    }
    return items;
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    client.setRestartOffset(offset);
    InputStream resumed = client.retrieveFileStream(safe(path));
    client.setRestartOffset(0);
    // A server that does not restart transfers sends the file from its start.
    InputStream stream = resumed == null && offset > 0 ? client.retrieveFileStream(path) : resumed;
    if (stream == null) {
      throw refusal();
    }
    if (resumed == null) {
      stream.skipNBytes(offset);
    }
    return new FilterInputStream(stream) {
      @Override
      public void close() throws IOException {
        stream.close();
        // The reader counts the bytes. A transfer that was left early ends with a complaint, and
        // that is all.
        client.completePendingCommand();
      }
    };
  }

  @Override
  public OutputStream write(String path) throws IOException {
    OutputStream stream = client.storeFileStream(safe(path));
    if (stream == null) {
      throw refusal();
    }
    return new BufferedOutputStream(stream, BUFFER_SIZE) {
      @Override
      public void close() throws IOException {
        flush();
        if (client instanceof SecureClient secure) {
          secure.finishUpload();
        }
        super.close();
        require(client.completePendingCommand());
      }
    };
  }

  @Override
  public void rename(String from, String to) throws IOException {
    require(client.rename(safe(from), safe(to)));
  }

  @Override
  public void makeFolder(String path) throws IOException {
    require(client.makeDirectory(safe(path)));
  }

  @Override
  public void deleteFile(String path) throws IOException {
    require(client.deleteFile(safe(path)));
  }

  @Override
  public void deleteFolder(String path) throws IOException {
    client.changeWorkingDirectory(home);
    require(client.removeDirectory(safe(path)));
  }

  @Override
  public void close() {
    sockets.close();
  }

  private static boolean isChild(FTPFile file) {
    return !OWN_OR_PARENT.matcher(file.getRawListing()).matches()
        && !file.getName().equals(".")
        && !file.getName().equals("..");
  }

  /** The names of the working folder's links. A server that will not list it shows none. */
  private Set<String> links() throws IOException {
    FTPFile[] files = listAsText();
    var unused = succeeded(FTPReply.isPositiveCompletion(client.getReplyCode()));
    return Stream.of(files).filter(FTPFile::isSymbolicLink).map(FTPFile::getName).collect(toSet());
  }

  private FTPFile[] listAsText() throws IOException {
    FTPClientConfig style =
        new FTPClientConfig(
            client.getSystemType().toUpperCase(Locale.ROOT).contains("WINDOWS")
                ? FTPClientConfig.SYST_NT
                : FTPClientConfig.SYST_UNIX);
    style.setUnparseableEntries(true);
    client.configure(style);
    return Stream.of(client.listFiles())
        .filter(file -> file.isValid() || !file.getRawListing().matches("(?i)total.*|\\s*"))
        .toArray(FTPFile[]::new);
  }

  /** LIST rounds times and gives them in the server's zone, and says nothing of a link's target. */
  private Item item(String path, FTPFile file, boolean isKnownLink) throws IOException {
    boolean isLink =
        isKnownLink || file.isSymbolicLink() || LINK.matcher(file.getRawListing()).matches();
    Instant listed =
        Optional.ofNullable(file.getTimestampInstant())
            .map(time -> time.truncatedTo(ChronoUnit.SECONDS))
            .orElse(FileEntry.NO_TIME);
    Item item = new Item(path, file.isDirectory(), Math.max(0, file.getSize()), listed, isLink);
    if (isLink || !(listsFacts || file.isDirectory())) {
      item = find(path).orElse(item);
    }
    return new Item(file.getName(), item.isFolder(), item.size(), item.modified(), isLink);
  }

  /** To the second, which is all that some of a server's commands give. */
  private Optional<Instant> modified(String path) throws IOException {
    String time = client.getModificationTime(path);
    try {
      return succeeded(time != null) && time != null
          ? Optional.of(
              LocalDateTime.parse(time.strip().replaceFirst("\\.\\d*$", ""), TIME)
                  .toInstant(ZoneOffset.UTC))
          : Optional.empty();
    } catch (DateTimeParseException malformed) {
      return Optional.empty();
    }
  }

  /** Tells the server's "no" from its "not now", which is thrown. */
  private boolean succeeded(boolean isDone) throws IOException {
    if (!isDone
        && FTPReply.isNegativeTransient(client.getReplyCode())
        && client.getReplyCode() != FTPReply.FILE_ACTION_NOT_TAKEN) {
      throw refusal();
    }
    return isDone;
  }

  private void require(boolean isDone) throws IOException {
    if (!isDone) {
      throw refusal();
    }
  }

  private IOException refusal() {
    String reply = client.getReplyString().strip();
    if (reply.matches("(?is).*(permission|denied).*")) {
      return new AccessDeniedException(null, null, reply);
    }
    // A new connection has a new TLS session to resume.
    boolean isLasting =
        FTPReply.isNegativePermanent(client.getReplyCode())
            && client.getReplyCode() != DATA_TLS_FAILED;
    return isLasting ? new FileSystemException(null, null, reply) : new IOException(reply);
  }

  private static String safe(String path) {
    if (!fitsInCommand(path)) {
      throw MillraceException.user(
          "UserErrorInvalidPath", "A path holds a line break, which FTP cannot carry. Remove it.");
    }
    return path;
  }
}
