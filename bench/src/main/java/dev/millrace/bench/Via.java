package dev.millrace.bench;

import java.io.IOException;
import java.util.List;

/** Who does a job's work. */
enum Via {
  COMMAND_LINE,
  SERVER,
  AGENT;

  /** A server is long-lived, so what counts is its speed once its code is loaded and compiled. */
  private static final int WARMING_RUNS = 2;

  /** What is asked for, and timed. */
  interface Request {
    Usage send(Gateway gateway) throws IOException;
  }

  /** The rest of a race, given Millrace's side. */
  interface Opponent {
    Race against(Race.Run subject);
  }

  /** Runs a race on the workspace's factory, in which these services must be linked already. */
  List<Result> race(
      Workspace workspace, List<Service> services, Request request, Opponent opponent, int rounds)
      throws IOException {
    if (this == COMMAND_LINE) {
      Gateway launcher =
          new Launcher(
              workspace, services.contains(Service.STANDIN) ? " --local --env local.json" : "");
      return opponent.against(() -> request.send(launcher)).run(rounds);
    }
    if (this == AGENT) {
      for (Service service : services) {
        service.linkThroughAgent(workspace);
      }
    }
    try (Served server = new Served(workspace)) {
      if (this == AGENT) {
        server.startAgent();
      }
      Race race = opponent.against(() -> request.send(server));
      for (int i = 0; i < WARMING_RUNS; i++) {
        race.reset().run();
        race.subject().measure();
      }
      return race.run(rounds);
    }
  }
}
