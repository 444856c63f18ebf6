package dev.millrace.runtime.copy;

import dev.millrace.runtime.copy.TabularCopy.End;
import dev.millrace.runtime.copy.Translator.Mapping;
import dev.millrace.spi.Messages;
import dev.millrace.spi.MillraceException;
import dev.millrace.spi.connector.Part;
import dev.millrace.spi.data.Column;
import dev.millrace.spi.data.DataType;
import dev.millrace.spi.setting.Settings;
import dev.millrace.spi.task.Dataset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which column of each part goes to which column of the sink, one target at a time. */
final class Mapper {
  /** A part as it is to be read, and a link for each of the sink's columns. */
  record Plan(Part part, List<Link> links) {}

  private final Translator translator;
  private final SourceShape shape;
  private final Dataset input;
  private final Dataset output;
  private final boolean sinkTakesTypes;
  private final Supplier<List<String>> tableColumns;
  private List<String> tableColumnsUsed = List.of();
  private SharedColumns shared = new SharedColumns(List.of());

  /**
   * @param tableColumns asks the sink for its columns' names; none unless it is an existing table
   */
  Mapper(
      Translator translator,
      Dataset input,
      Settings source,
      End to,
      Supplier<List<String>> tableColumns) {
    this.translator = translator;
    this.shape = new SourceShape(input, source);
    this.input = input;
    this.output = to.dataset();
    this.sinkTakesTypes = to.takesOfferedTypes();
    this.tableColumns = () -> tableColumnsUsed = tableColumns.get();
  }

  /** What the sink last said of its columns, if a plan has depended on that. */
  List<String> tableColumnsUsed() {
    return tableColumnsUsed;
  }

  /** Whether a part holds records to which the Copy does nothing. */
  boolean leavesAlone(Part part) {
    return part.hierarchy().isPresent()
        && translator.mappings().isEmpty()
        && shape.additionalNames(part).isEmpty();
  }

  /**
   * The parts as tables, from the first that is no empty file. The later ones are not looked at, so
   * that a small file need be fetched only once, for its header and its rows.
   */
  List<Part> tables(List<Part> parts) {
    return parts.stream().map(this::flatten).dropWhile(part -> part.columns().isEmpty()).toList();
  }

  /**
   * The plan that decides a target's columns.
   *
   * @param parts all the {@link #tables} that will go to the target
   */
  Plan first(List<Part> parts) {
    shared = new SharedColumns(parts);
    Part raw = parts.getFirst();
    Plan plan =
        translator.mappings().isEmpty()
            ? byDefault(shaped(raw))
            : mapped(SinkNames.of(translator.mappings(), tableColumns), raw, shaped(raw));
    Map<String, Link> byName = new HashMap<>();
    for (Link link : plan.links()) {
      Link other = byName.putIfAbsent(link.sinkName(), link);
      if (other != null) {
        throw collision(plan, other, link, "the sink");
      }
    }
    return plan;
  }

  /** The plans for the other {@link #tables}, each made when it is asked for. */
  Iterator<Plan> later(Plan first, List<Part> parts) {
    return parts.stream()
        .skip(1)
        .filter(part -> !part.columns().isEmpty())
        .map(part -> next(first, part))
        .iterator();
  }

  /** The plan for another part that goes to the same target. */
  Plan next(Plan first, Part raw) {
    Part part = shaped(raw);
    if (part.columns().equals(first.part().columns())) {
      return new Plan(part, first.links());
    }
    Plan plan =
        translator.mappings().isEmpty()
            ? aligned(first, part)
            : mapped(first.links().stream().map(Link::sinkName).toList(), raw, part);
    for (int i = 0; i < plan.links().size() && sinkTakesTypes; i++) {
      Link leading = first.links().get(i);
      Column column = plan.links().get(i).source();
      if (!leading.keepsValuesOf(column)) {
        throw MillraceException.user(
            "UserErrorColumnTypesDiffer",
            "Column '%s' is %s in %s but %s in %s, whose values could change on the way. Give the column a 'type' on the sink's side of a mapping, or copy the files separately."
                .formatted(
                    column.name(),
                    leading.source().physicalType(),
                    first.part().description(),
                    column.physicalType(),
                    part.description()));
      }
    }
    return plan;
  }

  static MillraceException collision(Plan plan, Link one, Link other, String sink) {
    return MillraceException.user(
        "UserErrorInvalidColumnMappingDuplicateColumn",
        "Columns '%s' and '%s' of %s would both go to column '%s' of %s. Give each its own column with a mapping."
            .formatted(
                one.source().name(),
                other.source().name(),
                plan.part().description(),
                one.sinkName(),
                sink));
  }

  private Plan byDefault(Part part) {
    List<String> names = new ArrayList<>(names(part));
    List<String> byPosition =
        new ArrayList<>(part.hasColumnNames() ? List.of() : tableColumns.get());
    if (!byPosition.isEmpty()) {
      List<String> added = shape.additionalNames(part);
      byPosition.removeIf(name -> added.stream().anyMatch(name::equalsIgnoreCase));
      if (byPosition.size() != names.size() - added.size()) {
        throw ColumnNames.notFound(
            "The sink has %s columns to fill, but %s has %s and is read with no header. Set the dataset's 'firstRowAsHeader', check its column delimiter, or map the columns by 'ordinal'."
                .formatted(byPosition.size(), part.description(), names.size() - added.size()));
      }
      Collections.copy(names, byPosition);
    }
    Mapping unspecified = new Mapping(Field.UNSPECIFIED, Field.UNSPECIFIED);
    return new Plan(
        part,
        IntStream.range(0, names.size())
            .mapToObj(index -> link(part, index, names.get(index), unspecified))
            .toList());
  }

  private Plan aligned(Plan first, Part part) {
    ColumnNames own = new ColumnNames(part, part.columns());
    Set<String> surplus = new LinkedHashSet<>(names(part));
    List<String> missing = new ArrayList<>();
    List<Link> links = new ArrayList<>();
    for (Link link : first.links()) {
      int index = own.find(link.source().name());
      if (index >= 0 && surplus.remove(part.columns().get(index).name())) {
        links.add(new Link(index, part.columns().get(index), link.sinkName(), link.mapping()));
      } else {
        missing.add(link.source().name());
      }
    }
    if (!missing.isEmpty() || !surplus.isEmpty()) {
      throw ColumnNames.notFound(
          "The columns of %s differ from those of %s."
                  .formatted(part.description(), first.part().description())
              + (missing.isEmpty() ? "" : " It lacks " + Messages.list(missing) + ".")
              + (surplus.isEmpty() ? "" : " It adds " + Messages.list(surplus) + ".")
              + " Copy the files separately, or map only the columns that they share.");
    }
    return new Plan(part, links);
  }

  /**
   * @param part the raw one, {@link #shaped}
   */
  private Plan mapped(List<String> sinkNames, Part raw, Part part) {
    List<Mapping> mappings = translator.mappings();
    List<String> sourceNames = sourceNames(raw);
    ColumnNames columns = new ColumnNames(part, part.columns());
    List<Link> links = new ArrayList<>();
    for (int i = 0; i < mappings.size(); i++) {
      Field source = mappings.get(i).source();
      // A header's name is surer than a position, and a file with no header has only positions.
      boolean isByOrdinal =
          source.ordinal() > 0 && (sourceNames.get(i).isEmpty() || !part.hasColumnNames());
      int index =
          isByOrdinal ? indexAt(source.ordinal(), part) : columns.require(sourceNames.get(i));
      String name =
          sinkNames.get(i).isEmpty() ? part.columns().get(index).name() : sinkNames.get(i);
      links.add(link(part, index, name, mappings.get(i)));
    }
    return new Plan(part, links);
  }

  private Part shaped(Part part) {
    Titles.refuse(
        part,
        Stream.of(
                Titles.namesIn(input),
                Titles.namesIn(output),
                translator.mappings().stream().map(mapping -> mapping.source().flatName()),
                translator.mappings().stream().map(mapping -> mapping.sink().flatName()))
            .flatMap(names -> names));
    return shape.apply(shared.complete(part));
  }

  private boolean isFlattened(Part part) {
    return part.hierarchy().isPresent()
        && (!translator.collectionReference().isEmpty()
            || translator.mappings().stream()
                .anyMatch(mapping -> !mapping.source().path().isEmpty()));
  }

  private List<String> sourceNames(Part part) {
    return translator.mappings().stream()
        .map(mapping -> sourceName(mapping.source(), part))
        .toList();
  }

  /** The columns of flattened records are named by their paths. */
  private String sourceName(Field source, Part part) {
    String flat = source.flatName();
    if (isFlattened(part) && !shape.additionalNames(part).contains(flat)) {
      return source.path().isEmpty() ? "['" + flat + "']" : source.path();
    }
    return flat.isEmpty() ? source.path() : flat;
  }

  /** A part as a table, which reads nothing yet. */
  Part flatten(Part part) {
    if (!isFlattened(part)) {
      return part;
    }
    Set<String> paths = new LinkedHashSet<>(sourceNames(part));
    shape.additionalNames(part).forEach(paths::remove);
    return part.hierarchy()
        .orElseThrow()
        .flatten(List.copyOf(paths), translator.collectionReference());
  }

  private static int indexAt(int ordinal, Part part) {
    if (ordinal > part.columns().size()) {
      throw ColumnNames.notFound(
          "The mapping reads column %s, but %s has %s. Check the 'ordinal' and the column delimiter."
              .formatted(ordinal, part.description(), part.columns().size()));
    }
    return ordinal - 1;
  }

  /** Older datasets say in their {@code structure} what a mapping says today. */
  private Link link(Part part, int index, String sinkName, Mapping mapping) {
    Column column = part.columns().get(index);
    Field source =
        column.type().kind() == DataType.Kind.STRING
            ? mapping.source().orElse(Field.inStructure(input, column.name()))
            : mapping.source();
    Field sink =
        mapping.sink().orElse(Field.inStructure(output, sinkName)).orElse(shared.describe(column));
    return new Link(index, column, sinkName, new Mapping(source, sink));
  }

  private static List<String> names(Part part) {
    return part.columns().stream().map(Column::name).toList();
  }
}
