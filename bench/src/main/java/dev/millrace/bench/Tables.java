package dev.millrace.bench;

import java.io.IOException;
import java.util.List;

/** Many small tables to a CSV file each, through Lookup, ForEach and Copy. */
record Tables(Via via, double ratio, boolean isFar) implements Job.Measurement {
  private static final Rows ROWS = Shape.LINEITEM.rows(200 * 1000);
  private static final String DIVIDE =
      """
      psql <<<"SELECT format('CREATE TABLE small%s AS SELECT * FROM $IN OFFSET %s LIMIT 1000', i, i * 1000)
        FROM generate_series(0, 199) i \\\\gexec"
      """;

  static List<Job> jobs() {
    return List.of(
        new Job(
            "main-tables",
            "200 tables of 1,000 rows to CSV, through Lookup, ForEach and Copy",
            new Tables(Via.COMMAND_LINE, 2, false)),
        new Job(
            "main-tables-server",
            "The same on a running server",
            new Tables(Via.SERVER, 1, false)));
  }

  static Job far() {
    return new Job("far-tables", "As `main-tables`", new Tables(Via.COMMAND_LINE, 2, true));
  }

  @Override
  public List<Result> take(Workspace workspace) throws IOException {
    List<Service> services = List.of(Service.POSTGRES, Service.FILES);
    for (Service service : services) {
      service.link(workspace);
    }
    String whole = TableEnd.POSTGRES.fill(workspace, ROWS);
    workspace.once(DIVIDE, workspace.command(DIVIDE).with("IN", whole)::run);
    Command near = workspace.command("adbc csv 'small%'; sync -f .");
    Command peer = isFar ? Service.POSTGRES.linkFar(workspace, near) : near;
    Command check = Routes.CSV.check(workspace, ROWS);
    Target target = Target.times(ratio).withinMebibytes(Route.COPY_MEBIBYTES);
    return via.race(
        workspace,
        services,
        gateway -> gateway.run("ExportTables"),
        subject -> new Race(subject, "ADBC", peer, target, workspace::clearOutput, check::run),
        isFar ? 1 : workspace.rounds());
  }
}
