package dev.millrace.cli.warmup;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * The JVM caches no class of a signed jar, and checks such a jar in every process. It asks nothing
 * about who signed, so the launcher's own copies lose nothing with their signatures.
 */
final class Signatures {
  private Signatures() {}

  static void removeFromJarsIn(Path folder) throws IOException {
    // Oracle's own build takes ciphers only from a signed jar.
    if (!System.getProperty("java.vm.name", "").contains("OpenJDK")) {
      return;
    }
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
      for (Path jar : jars) {
        removeFrom(jar);
      }
    }
  }

  private static void removeFrom(Path jar) throws IOException {
    try (FileSystem archive = FileSystems.newFileSystem(jar)) {
      Path file = archive.getPath(JarFile.MANIFEST_NAME);
      if (Files.exists(file) && deleteSignatures(archive.getPath("META-INF"))) {
        Manifest manifest;
        try (InputStream in = Files.newInputStream(file)) {
          manifest = new Manifest(in);
        }
        // These hold a digest of each class.
        manifest.getEntries().clear();
        try (OutputStream out = Files.newOutputStream(file)) {
          manifest.write(out);
        }
      }
    }
  }

  private static boolean deleteSignatures(Path folder) throws IOException {
    boolean wasSigned = false;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "**.{SF,RSA,DSA,EC}")) {
      for (Path file : files) {
        Files.delete(file);
        wasSigned = true;
      }
    }
    return wasSigned;
  }
}
