package dev.millrace.definition.load;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Factory;
import dev.millrace.definition.load.arm.Template;
import dev.millrace.spi.MillraceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a factory from a folder in the Git layout, a folder of version 1 files, or a template. */
public final class FactoryLoader {
  private FactoryLoader() {}

  public static LoadedFactory load(Path factory) {
    return load(factory, null);
  }

  /**
   * A broken definition becomes a problem of the result and does not hide the others.
   *
   * @param armParameters a template's parameter file, in place of the one beside it
   * @throws MillraceException if the path holds no factory
   */
  public static LoadedFactory load(Path factory, @Nullable Path armParameters) {
    Path absolute = factory.toAbsolutePath().normalize();
    if (!Files.exists(absolute)) {
      throw NoFactory.missing(factory);
    }
    if (!Files.isDirectory(absolute)) {
      JsonNode content = JsonFiles.read(factory);
      if (!Template.is(content)) {
        throw NoFactory.notTemplate(factory, content);
      }
      return new TemplateReader(absolute).load(content, armParameters);
    }
    FolderReader reader = new FolderReader(absolute, JsonFiles::read);
    Optional<LoadedFactory> loaded = reader.read();
    if (loaded.isEmpty()) {
      Path template =
          TemplateFiles.main(reader.templates())
              .orElseThrow(
                  () -> NoFactory.inFolder(factory, reader.templates(), reader.problems()));
      return load(template, armParameters);
    }
    if (armParameters != null) {
      throw MillraceException.user(
          "InvalidParameterFile",
          factory + " is not an ARM template, so it takes no parameter file. Use --env instead.");
    }
    return loaded.get();
  }

  /**
   * Like {@link #load}, but a folder with nothing of a factory in it is one still to be written.
   */
  public static LoadedFactory loadOrEmpty(Path factory, @Nullable Path armParameters) {
    return loadOrEmpty(factory, armParameters, JsonFiles::read);
  }

  static LoadedFactory loadOrEmpty(
      Path factory, @Nullable Path armParameters, Function<Path, JsonNode> json) {
    Path absolute = factory.toAbsolutePath().normalize();
    if (Files.isDirectory(absolute) && armParameters == null) {
      FolderReader reader = new FolderReader(absolute, json);
      Optional<LoadedFactory> loaded = reader.read();
      if (loaded.isPresent()) {
        return loaded.get();
      }
      if (reader.templates().isEmpty()
          && reader.problems().isEmpty()
          && !NoFactory.isBelow(absolute)) {
        return reader.toFactory();
      }
    }
    return load(factory, armParameters);
  }

  /** Every file that loading a folder may read; none for a template that is named itself. */
  public static List<Path> filesIn(Path factory) {
    if (!Files.isDirectory(factory)) {
      return List.of();
    }
    Folders.Listing top = Folders.list(factory);
    Stream<Path> inner =
        top.folders().stream()
            .filter(Files::isReadable)
            .flatMap(folder ->
                (Folders.isForOneKind(folder)
                        ? Folders.files(folder)
                        : Folders.list(folder).files())
                    .stream());
    return Stream.concat(top.files().stream(), inner).toList();
  }

  /** Takes up definitions that were kept from {@link LoadedFactory#asWritten}. */
  public static LoadedFactory of(Factory written, Path folder) {
    Definitions definitions = new Definitions(folder);
    for (Entity.Kind kind : Entity.Kind.values()) {
      for (Entity entity : written.all(kind)) {
        definitions.add(
            kind,
            entity.name(),
            new Origin(folder.resolve(entity.file()), ""),
            entity.properties());
      }
    }
    written
        .unreadable()
        .forEach(
            broken -> definitions.addUnreadable(broken.kind(), broken.name(), broken.problem()));
    return definitions.toFactory(written.name(), written.globalParameters(), false);
  }
}
