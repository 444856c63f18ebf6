package dev.millrace.cli.warmup;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.UUID;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Serves a folder by SFTP on loopback, to nobody but this process, which knows the password. */
final class PracticeSftp implements AutoCloseable {
  private final SshServer server = SshServer.setUpDefaultServer();
  private final String password = UUID.randomUUID().toString();
  private final KeyPair key;

  PracticeSftp(Path folder) throws IOException, GeneralSecurityException {
    key = KeyUtils.generateKeyPair(KeyPairProvider.ECDSA_SHA2_NISTP256, 256);
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(KeyPairProvider.wrap(key));
    server.setPasswordAuthenticator((_, given, _) -> given.equals(password));
    server.setPublickeyAuthenticator(null);
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
    server.start();
  }

  /** Those of its linked service, as JSON. */
  String settings() {
    return """
    {"host": "127.0.0.1", "port": %d, "userName": "practice", "password": "%s", "hostKeyFingerprint": "%s"}
    """
        .formatted(server.getPort(), password, KeyUtils.getFingerPrint(key.getPublic()));
  }

  @Override
  public void close() throws IOException {
    server.stop(true);
  }
}
