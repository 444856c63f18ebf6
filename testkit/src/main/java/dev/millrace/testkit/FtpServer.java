package dev.millrace.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.DataConnectionConfigurationFactory;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.ftplet.FtpSession;
import org.apache.ftpserver.ftplet.FtpletResult;
import org.apache.ftpserver.listener.Listener;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;

/** Apache FtpServer on the loopback address, with a folder as its top. */
public final class FtpServer implements AutoCloseable {
  public static final String USER = "etl";
  public static final String PASSWORD = "canary-7Q";

  private static final int NOT_IMPLEMENTED = 502;

  private final org.apache.ftpserver.FtpServer server;
  private final Listener listener;
  private final Path top;
  private volatile int mostSessions = Integer.MAX_VALUE;
  private volatile String closedFolder = "";
  private final List<String> commands = new CopyOnWriteArrayList<>();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  /**
   * @param offersTls with a {@link SelfSigned} certificate
   */
  public FtpServer(Path top, boolean offersTls) throws IOException {
    this.top = top;
    FtpServerFactory factory = new FtpServerFactory();
    listener = listen(offersTls);
    factory.addListener("default", listener);
    ConnectionConfigFactory limits = new ConnectionConfigFactory();
    limits.setMaxLogins(100);
    limits.setLoginFailureDelay(0);
    factory.setConnectionConfig(limits.createConnectionConfig());
    factory.setFtplets(new HashMap<>(Map.of("recorder", new Recorder())));
    try {
      for (String name : List.of(USER, "anonymous")) {
        BaseUser user = new BaseUser();
        user.setName(name);
        user.setPassword(PASSWORD);
        user.setHomeDirectory(top.toString());
        user.setAuthorities(
            name.equals(USER)
                ? List.of(new WritePermission(), new ConcurrentLoginPermission(0, 0))
                : List.of(new ConcurrentLoginPermission(0, 0)));
        factory.getUserManager().save(user);
      }
      server = factory.createServer();
      server.start();
    } catch (FtpException failure) {
      throw new IOException(failure);
    }
  }

  public int port() {
    return listener.getPort();
  }

  /** The verbs that it has been sent, in order. */
  public List<String> commands() {
    return List.copyOf(commands);
  }

  /** Makes it a server that lacks these commands. */
  public void refuse(String... verbs) {
    refused.addAll(List.of(verbs));
  }

  /** Answers for this folder, and all below it, as vsftpd does where the user has no rights. */
  public void closeFolder(String path) {
    closedFolder = path;
  }

  /** Turns away those who sign in beyond this many. */
  public void limitSessions(int most) {
    mostSessions = most;
  }

  public void dropConnections() {
    listener
        .getActiveSessions()
        .forEach(session -> {
          // Over TLS this waits for a write, which may be waiting for the caller to read on.
          CompletableFuture.runAsync(
                  session.getDataConnection()::closeDataConnection,
                  Thread.ofPlatform().daemon()::start)
              .completeOnTimeout(null, 1, TimeUnit.SECONDS)
              .join();
          session.closeNow();
        });
  }

  @Override
  public void close() {
    server.stop();
  }

  private static Listener listen(boolean offersTls) {
    ListenerFactory listening = new ListenerFactory();
    listening.setServerAddress("127.0.0.1");
    listening.setPort(0);
    DataConnectionConfigurationFactory data = new DataConnectionConfigurationFactory();
    data.setPassiveAddress("127.0.0.1");
    data.setActiveEnabled(false);
    if (offersTls) {
      SslConfigurationFactory tls = new SslConfigurationFactory();
      tls.setKeystoreFile(SelfSigned.keyStore().toFile());
      tls.setKeystorePassword(SelfSigned.PASSWORD);
      listening.setSslConfiguration(tls.createSslConfiguration());
    }
    listening.setDataConnectionConfiguration(data.createDataConnectionConfiguration());
    return listening.createListener();
  }

  private boolean isFull() {
    return listener.getActiveSessions().stream().filter(each -> each.isLoggedIn()).count()
        >= mostSessions;
  }

  /** Apache's server knows no links. With this, LIST shows them and DELE and RMD heed them. */
  private boolean handlesLinks(FtpSession session, FtpRequest request)
      throws FtpException, IOException {
    String verb = request.getCommand();
    if (session.isLoggedIn() && verb.equals("LIST")) {
      String folder = session.getFileSystemView().getWorkingDirectory().getAbsolutePath();
      return listsLinks(session, top.resolve(folder.substring(1)));
    }
    if (!verb.matches("DELE|RMD")
        || !Files.isSymbolicLink(top.resolve(request.getArgument().substring(1)))) {
      return false;
    }
    if (verb.equals("DELE")) {
      Files.delete(top.resolve(request.getArgument().substring(1)));
    }
    session.write(new DefaultFtpReply(verb.equals("DELE") ? 250 : 550, "It is a link."));
    return true;
  }

  private static boolean listsLinks(FtpSession session, Path folder)
      throws FtpException, IOException {
    List<Path> children;
    try (Stream<Path> all = Files.list(folder)) {
      children = all.toList();
    }
    if (children.stream().noneMatch(Files::isSymbolicLink)) {
      return false;
    }
    StringBuilder listing = new StringBuilder();
    for (Path child : children) {
      boolean isLink = Files.isSymbolicLink(child);
      listing.append(
          "%srwxr-xr-x 1 etl etl %d Mar 01 2024 %s%s\r\n"
              .formatted(
                  isLink ? "l" : Files.isDirectory(child) ? "d" : "-",
                  Files.size(child),
                  child.getFileName(),
                  isLink ? " -> " + Files.readSymbolicLink(child) : ""));
    }
    session.write(new DefaultFtpReply(150, "Listing."));
    try {
      session.getDataConnection().openConnection().transferToClient(session, listing.toString());
    } catch (Exception failure) {
      throw new IOException(failure);
    } finally {
      session.getDataConnection().closeDataConnection();
    }
    session.write(new DefaultFtpReply(226, "Listed."));
    return true;
  }

  private final class Recorder extends DefaultFtplet {
    @Override
    public FtpletResult beforeCommand(FtpSession session, FtpRequest request)
        throws FtpException, IOException {
      String verb = request.getCommand();
      commands.add(verb);
      if (verb.equals("PASS") && isFull()) {
        session.write(
            new DefaultFtpReply(530, "Sorry, the maximum number of clients are connected."));
        return FtpletResult.SKIP;
      }
      if (!closedFolder.isEmpty()
          && request.hasArgument()
          && request.getArgument().startsWith(closedFolder)) {
        session.write(new DefaultFtpReply(550, "Failed."));
        return FtpletResult.SKIP;
      }
      if (!refused.contains(verb)) {
        return handlesLinks(session, request) ? FtpletResult.SKIP : FtpletResult.DEFAULT;
      }
      session.write(new DefaultFtpReply(NOT_IMPLEMENTED, "Command not implemented."));
      return FtpletResult.SKIP;
    }
  }
}
