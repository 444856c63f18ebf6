package dev.millrace.cli.warmup;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Loads the classes that no {@link Practice} reaches, for want of a server or a sample. */
final class Packages {
  /** Millrace itself, TLS, and the libraries of the databases, stores and formats. */
  private static final String PATHS =
      """
      dev/millrace/.*
      org/postgresql/.*
      (javax/net|sun/net/www|jdk/internal/net/http)/.*
      sun/security/(ec|provider|rsa|ssl|util|validator|x509)/.*
      com/sun/crypto/provider/.*
      com/microsoft/sqlserver/jdbc/[^/]*
      org/mariadb/jdbc/.*
      com/hierynomus/.*
      net/engio/.*
      org/apache/commons/net/(ftp|io)/.*
      org/apache/commons/compress/(archivers/(tar|zip)|compressors/bzip2)/.*
      """;

  private Packages() {}

  static void load() throws IOException {
    Pattern wanted = Pattern.compile("(" + PATHS.strip().replace('\n', '|') + ")\\.class");
    for (String file : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
      try (ZipFile jar = new ZipFile(file)) {
        load(jar.stream().map(ZipEntry::getName), wanted);
      }
    }
    for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
      try (ModuleReader reader = module.open()) {
        load(reader.list(), wanted);
      }
    }
  }

  private static void load(Stream<String> paths, Pattern wanted) {
    for (String path : paths.filter(wanted.asMatchPredicate()).toList()) {
      try {
        String name = path.replaceFirst("\\.class$", "").replace('/', '.');
        Class.forName(name, false, Packages.class.getClassLoader());
      } catch (ClassNotFoundException | NoClassDefFoundError _) {
        // It needs an optional library, so nothing here uses it.
      }
    }
  }
}
