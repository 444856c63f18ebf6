package dev.millrace.engine.published;

import dev.millrace.definition.load.LoadedFactory;
import dev.millrace.definition.load.Reloader;
import dev.millrace.definition.resolve.Environment;
import dev.millrace.engine.store.Home;
import dev.millrace.engine.store.HomeSecrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a served factory's draft is, and where its linked services point.
 *
 * @param name the folder's name, or the name that a template gives its factory
 * @param variables answers {@code ${NAME}} in the {@code --env} file
 */
public record FactorySource(
    String name,
    Path path,
    @Nullable Path armParameters,
    Environment.Choices choices,
    Map<String, String> variables,
    Reloader reloader) {

  /**
   * @param path absolute
   * @throws MillraceException if it is neither a factory nor an empty folder, or the {@code --env}
   *     file is wrong
   */
  public static FactorySource at(
      Path path,
      @Nullable Path armParameters,
      boolean isLocal,
      @Nullable Path envFile,
      Home home,
      Map<String, String> variables) {
    Reloader reloader = new Reloader();
    LoadedFactory loaded = reloader.load(path, armParameters);
    Environment.Choices choices =
        new Environment.Choices(isLocal, envFile, loaded.folder(), home.folder());
    Environment.of(choices, variables).checkNames(loaded.factory());
    String name =
        Files.isDirectory(path) ? String.valueOf(path.getFileName()) : loaded.factory().name();
    return new FactorySource(name, path, armParameters, choices, variables, reloader);
  }

  /** The draft as it is on disk now. */
  public LoadedFactory load() {
    return reloader.load(path, armParameters);
  }

  /** Reads the {@code --env} file anew, so that it can be mended under a running server. */
  public Environment environment() {
    return HomeSecrets.environment(choices, variables);
  }

  /** The same factory, with its linked services held to these folders of this machine. */
  public FactorySource within(List<Path> roots) {
    return new FactorySource(name, path, armParameters, choices.within(roots), variables, reloader);
  }

  @Override
  public String toString() {
    return "Factory '" + name + "'";
  }
}
