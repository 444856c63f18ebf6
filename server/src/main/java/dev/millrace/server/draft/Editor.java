package dev.millrace.server.draft;

import static java.util.stream.Collectors.joining;

import dev.millrace.definition.Entity;
import dev.millrace.definition.Problem;
import dev.millrace.definition.load.LoadedFactory;
import dev.millrace.engine.published.Definition;
import dev.millrace.engine.published.Difference;
import dev.millrace.engine.published.Published;
import dev.millrace.engine.published.Release;
import dev.millrace.engine.published.Snapshot;
import dev.millrace.engine.published.Version;
import dev.millrace.engine.store.Versions;
import dev.millrace.server.http.Caller;
import dev.millrace.server.http.Refusal;
import dev.millrace.server.secrets.SecretKeeper;
import dev.millrace.server.secrets.SecretKeeper.StrayMask;
import dev.millrace.server.secrets.SecureArguments;
import dev.millrace.spi.Json;
import dev.millrace.spi.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes every change to the draft and to what is published, one at a time. What goes live through
 * here reaches the folder too, but never over an edit that has not been published.
 */
public final class Editor {
  /**
   * A whole factory that was offered for publishing.
   *
   * @param leftInDraft definitions whose files were not brought into line, and why
   */
  record Replaced(Release release, List<String> leftInDraft) {}

  private final Published published;
  private final Versions versions;
  private final SecretKeeper secrets;

  public Editor(Published published, Versions versions, SecretKeeper secrets) {
    this.published = published;
    this.versions = versions;
    this.secrets = secrets;
  }

  Published published() {
    return published;
  }

  Draft draft() {
    return new Draft(published.source(), versions);
  }

  /** The ETag of a published definition. */
  String tag(Definition definition) {
    return versions.tag(definition.properties());
  }

  /** Its properties as a caller may see them. Every reply takes them from here. */
  JsonNode shown(Definition definition) {
    // Code may hold a password anywhere, so a caller learns only whether it has changed.
    return isNotebook(definition)
        ? Json.object().put("code", tag(definition))
        : secrets.toShow(definition);
  }

  /** Changes the draft alone, whatever errors that brings. */
  synchronized Definition saveDraft(
      String kind, String name, ObjectNode properties, Precondition precondition) {
    Draft draft = draft();
    Optional<Definition> present = draft.snapshot.find(kind, name);
    precondition.require(present.map(draft::tag));
    Definition placed = draft.place(kind, name, properties);
    draft.check(placed);
    SecretKeeper.Prepared prepared = toSave(placed, present, draft.snapshot, StrayMask.REFUSED);
    prepared.storeSecrets().run();
    draft.save(prepared.definition());
    return prepared.definition();
  }

  /** False if there was none. */
  synchronized boolean deleteDraft(String kind, String name, Precondition precondition) {
    Draft draft = draft();
    Optional<Definition> present = draft.snapshot.find(kind, name);
    precondition.require(present.map(draft::tag));
    present.ifPresent(draft::delete);
    return present.isPresent();
  }

  /** Publishes one definition at once, unless it has new errors. */
  synchronized Definition put(
      String kind, String name, ObjectNode properties, Precondition precondition, Caller caller) {
    Draft draft = draft();
    Version live = published.current();
    Optional<Definition> present = live.snapshot().find(kind, name);
    precondition.check(present.map(this::tag));
    Definition placed = draft.place(kind, name, properties);
    draft.check(placed);
    SecretKeeper.Prepared prepared = toSave(placed, present, live.snapshot(), StrayMask.REFUSED);
    Definition saved = prepared.definition();
    refuse(
        placed + " is not valid",
        Release.newErrors(
            published.validator(live.loaded()),
            published
                .validator(published.load(live.snapshot().with(saved)))
                .problemsIn(Set.of(saved.file()))));
    Optional<Definition> drafted =
        draft
            .snapshot
            .find(kind, name)
            .filter(known -> !Definition.areAlike(known.properties(), saved.properties()));
    protect(drafted, precondition);
    prepared.storeSecrets().run();
    draft.save(saved);
    published.publish(
        caller.name(),
        saved + " saved through the API",
        latest -> {
          // Another server may have published since the first check.
          precondition.check(latest.snapshot().find(kind, name).map(this::tag));
          return latest.snapshot().with(saved);
        });
    return saved;
  }

  /** Removes one definition at once, unless others use it. False if there was none. */
  synchronized boolean delete(String kind, String name, Precondition precondition, Caller caller) {
    Version live = published.current();
    Optional<Definition> present = live.snapshot().find(kind, name);
    precondition.check(present.map(this::tag));
    if (present.isEmpty()) {
      return false;
    }
    LoadedFactory without = published.load(live.snapshot().without(kind, name));
    refuse(
        present.get() + " is still in use",
        Release.newErrors(
            published.validator(live.loaded()),
            published.validator(without).validate().problems()));
    Draft draft = draft();
    Optional<Definition> drafted = draft.snapshot.find(kind, name);
    protect(drafted, precondition);
    drafted.ifPresent(draft::delete);
    published.publish(
        caller.name(),
        present.get() + " deleted through the API",
        latest -> latest.snapshot().without(kind, name));
    return true;
  }

  /** Saves what no run reads, such as the factory's tags, and so makes no version. */
  synchronized void describeFactory(ObjectNode description) {
    Draft draft = draft();
    draft.saveFactory(draft.snapshot.factory().globalParameters(), description);
  }

  synchronized Release publishDraft(
      Release.Mode mode, Precondition precondition, Caller caller, String note) {
    Draft draft = draft();
    precondition.check(Optional.of(draft.tag()));
    return Release.of(published, draft.loaded, mode, caller.name(), note);
  }

  /** Publishes definitions that a caller sent, in place of all that are published. */
  synchronized Replaced upload(
      List<Definition> given, Release.Mode mode, Caller caller, String note) {
    Draft draft = draft();
    Snapshot live = published.current().snapshot();
    Snapshot offered = new Snapshot(given);
    List<Definition> placed = new ArrayList<>(List.of(live.factory()));
    for (Definition sent : given) {
      if (isNotebook(sent)) {
        placed.add(withCode(sent));
        continue;
      }
      Definition one = draft.place(sent.kind(), sent.name(), sent.properties());
      boolean isKnown =
          Stream.of(live, draft.snapshot)
              .flatMap(known -> known.find(one.kind(), one.name()).stream())
              .anyMatch(known -> Definition.areAlike(known.properties(), one.properties()));
      if (sent.isUnreadable()) {
        placed.add(new Definition(one.kind(), one.name(), one.file(), one.properties(), true));
      } else if (isKnown) {
        placed.add(one);
      } else {
        SecretKeeper.Prepared prepared =
            toSave(one, live.find(one.kind(), one.name()), offered, StrayMask.KEPT);
        if (mode != Release.Mode.DRY_RUN) {
          prepared.storeSecrets().run();
        }
        placed.add(prepared.definition());
      }
    }
    return replace(new Snapshot(placed), mode, caller, note);
  }

  /** Publishes a snapshot, and brings the folder into line with it. */
  synchronized Replaced replace(Snapshot next, Release.Mode mode, Caller caller, String note) {
    Release release = Release.of(published, published.load(next), mode, caller.name(), note);
    List<String> left = new ArrayList<>();
    if (release.isPublished()) {
      Draft draft = draft();
      for (Difference difference : release.differences()) {
        try {
          follow(difference, draft);
        } catch (MillraceException cannot) {
          left.add(cannot.getMessage());
        }
      }
    }
    return new Replaced(release, left.stream().distinct().toList());
  }

  private void follow(Difference difference, Draft draft) {
    Definition subject = difference.subject();
    Optional<Definition> drafted = draft.snapshot.find(subject.kind(), subject.name());
    protect(drafted, Precondition.NONE);
    if (subject.isUnreadable() || isNotebook(subject)) {
      return; // No version has the whole of such a file.
    }
    if (difference.after() == null) {
      drafted.ifPresent(draft::delete);
    } else {
      draft.save(draft.place(subject.kind(), subject.name(), subject.properties()));
    }
  }

  private static boolean isNotebook(Definition definition) {
    return definition.kind().equals(Entity.Kind.NOTEBOOK.folder());
  }

  /** One without would be read from this machine's disk, under a name of the caller's choice. */
  private static Definition withCode(Definition notebook) {
    return notebook.properties().isEmpty()
        ? new Definition(notebook.kind(), notebook.name(), "", notebook.properties(), false)
        : notebook;
  }

  /** Refuses to overwrite a definition of the draft that no version has a copy of. */
  private void protect(Optional<Definition> drafted, Precondition precondition) {
    if (drafted.isPresent() && !precondition.isForced() && !published.hasEverHad(drafted.get())) {
      throw new Refusal(
          409,
          "UnpublishedChanges",
          drafted.get()
              + " has changes in the draft that are not published. Publish or undo them first.");
    }
  }

  private SecretKeeper.Prepared toSave(
      Definition given, Optional<Definition> seen, Snapshot factory, StrayMask strayMask) {
    JsonNode before =
        seen.filter(known -> !known.isUnreadable())
            .<JsonNode>map(Definition::properties)
            .orElse(MissingNode.getInstance());
    return secrets.toSave(SecureArguments.marked(given, before, factory), before, strayMask);
  }

  private static void refuse(String what, List<Problem> errors) {
    if (!errors.isEmpty()) {
      throw Refusal.badRequest(
          errors.stream()
              .limit(20)
              .map(error -> error.file() + ": " + error.message())
              .collect(joining("\n  ", what + ":\n  ", "")));
    }
  }
}
