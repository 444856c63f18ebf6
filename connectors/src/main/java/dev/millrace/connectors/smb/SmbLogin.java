package dev.millrace.connectors.smb;

import dev.millrace.connectors.remote.Connection;
import dev.millrace.spi.task.Cancellation;
import java.io.IOException;

/**
 * @param home the share and any folders below it, after a slash
 * @param user empty for a guest
 */
record SmbLogin(String host, int port, String home, String domain, String user, String password)
    implements Connection.Login {

  @Override
  public Connection connect(Cancellation cancellation) throws IOException {
    return SmbSessions.connect(this, cancellation);
  }

  @Override
  public void checkName(String path) {
    SmbConnection.checkName(path);
  }

  /**
   * Whatever is done to a file takes at least three round trips. A desktop's Windows allows twenty
   * sessions, which is enough for both sides of a copy.
   */
  @Override
  public int parallelRequests() {
    return 8;
  }

  @Override
  public boolean ignoresCase() {
    return true;
  }

  @Override
  public String server() {
    return "file server " + host + ":" + port;
  }

  @Override
  public String toString() {
    return server();
  }
}
