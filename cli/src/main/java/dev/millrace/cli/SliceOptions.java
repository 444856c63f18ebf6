package dev.millrace.cli;

import dev.millrace.definition.load.v1.Version1;
import dev.millrace.engine.slices.SliceRange;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses among a version 1 pipeline's slices. */
final class SliceOptions extends OptionGroup {
  private final Supplier<@Nullable String> from =
      syntax.option(
          "--from",
          "TIME",
          String.class,
          "Version 1: only slices from this time on, such as 2017-04-01T08:00Z.");

  private final Supplier<@Nullable String> to =
      syntax.option("--to", "TIME", String.class, "Version 1: only slices before this time.");

  private final Supplier<Boolean> backfill =
      syntax.flag("--backfill", "Version 1: allow more than a day's worth of past slices.");

  SliceOptions(Syntax syntax) {
    super(syntax);
  }

  boolean areGiven() {
    return from.get() != null || to.get() != null || backfill.get();
  }

  SliceRange range() {
    return new SliceRange(
        from.get() == null ? null : instant("--from", from.get()),
        to.get() == null ? null : instant("--to", to.get()),
        backfill.get());
  }

  static Instant instant(String option, String text) {
    return Version1.instant(text)
        .orElseThrow(() ->
            InvalidCall.because(
                "%s '%s' is not a time. Write it as 2017-04-01 or 2017-04-01T08:00Z."
                    .formatted(option, text)));
  }
}
