package dev.millrace.spi.task;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Looks into data flows, for the validator and for somebody who is writing one. Thread-safe. */
public interface FlowInspector {
  /**
   * What the text alone shows: {@code parameters}, {@code steps}, {@code edges} and {@code errors}.
   * An error has a validator's {@code severity} and {@code code}, and a {@code flow}, {@code step},
   * {@code line}, {@code column} and {@code message}. It connects to nothing.
   */
  ObjectNode analyse(FlowDefinition flow);

  /** The {@code errors} of {@link #analyse}, which the caller must not change. */
  JsonNode errorsOf(FlowDefinition flow);

  /**
   * The {@code columns} and first {@code rows} of a step. It writes nothing.
   *
   * @param flow the task that would run it, in which only the sources need be resolved
   * @param sampleRows the most rows to take from each source, or 0 for all. The sources that had as
   *     many are listed in {@code sampled}
   */
  ObjectNode preview(Task flow, String step, int rows, long sampleRows, Cancellation cancellation);
}
