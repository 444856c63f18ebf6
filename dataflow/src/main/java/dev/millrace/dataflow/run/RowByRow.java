package dev.millrace.dataflow.run;

import dev.millrace.spi.Json;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Tells whether a query takes each row of an input by itself, so that its results for the pieces
 * add up to its result for the whole. DuckDB's plan shows that whatever the steps and functions
 * are.
 */
final class RowByRow {
  static final Set<String> KEEPING_ALL = Set.of("PROJECTION", "UNNEST");
  static final Set<String> ANY = Set.of("PROJECTION", "UNNEST", "FILTER");

  private RowByRow() {}

  /**
   * @param operators those that the plan may have above the lane's input
   */
  static boolean isTrueOf(String query, PieceLane lane, Set<String> operators) {
    JsonNode nodes = Json.parse(plan(query, lane));
    while (nodes.size() == 1 && operators.contains(Json.text(nodes.path(0), "name"))) {
      nodes = nodes.path(0).path("children");
    }
    return nodes.size() == 1
        && Json.text(nodes.path(0), "name").equalsIgnoreCase(lane.functionName());
  }

  private static String plan(String query, PieceLane lane) {
    return lane.run(() -> {
      try (PreparedStatement explain =
              lane.connection().prepareStatement("EXPLAIN (FORMAT json) " + query);
          ResultSet plans = explain.executeQuery()) {
        plans.next();
        return plans.getString(2);
      }
    });
  }
}
