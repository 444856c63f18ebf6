package dev.millrace.cli.warmup;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The AOT cache leaves out classes in Java 5's format, which picocli's are. Loading and verifying
 * them took a third of a short command's time, so the launcher's copy is rewritten in Java 8's.
 */
final class OldClasses {
  private OldClasses() {}

  /** Rewrites the jar that holds a class. */
  static void upgradeJarOf(Class<?> member) throws IOException {
    Path jar =
        Path.of(URI.create(member.getProtectionDomain().getCodeSource().getLocation().toString()));
    try (FileSystem archive = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.walk(archive.getPath("/"))) {
      for (Path entry : entries.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassModel model = ClassFile.of().parse(entry);
        if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
          Files.write(
              entry,
              ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
                  .transformClass(model, inJava8Format()));
        }
      }
    }
  }

  /** The code passes through unchanged, so that the stack maps which it lacks are worked out. */
  private static ClassTransform inJava8Format() {
    ClassTransform version =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    return version.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
  }
}
