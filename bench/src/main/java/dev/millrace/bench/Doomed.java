package dev.millrace.bench;

import java.io.IOException;
import tools.jackson.databind.node.ObjectNode;

/** A store's folder {@code out}, which is full before a run and must be empty after it. */
record Doomed(FileEnd files) implements End {
  @Override
  public Service service() {
    return files.service();
  }

  @Override
  public String kind() {
    return files.kind();
  }

  @Override
  public String fill(Workspace workspace, Rows rows) throws IOException {
    return files.on(Service.FILES).fill(workspace, rows);
  }

  @Override
  public ObjectNode source(String input) {
    return files.source(input);
  }

  @Override
  public ObjectNode sink() {
    return files.sink();
  }

  @Override
  public void clear(Workspace workspace, Rows rows) throws IOException {
    files.clear(workspace, rows);
    workspace.command("rclone copy %s %s".formatted(fill(workspace, rows), files.out())).run();
  }

  @Override
  public Command check(Workspace workspace, Rows rows) {
    String list = "rclone lsf -R --files-only " + files.out();
    return workspace.command("mkdir -p out; echo $(" + list + " | wc -l) files");
  }
}
