package dev.millrace.connectors.tsql.backend;

import dev.millrace.connectors.database.TableName;
import dev.millrace.connectors.tsql.syntax.Definition.UniqueKey;
import java.util.List;
import java.util.Optional;

/** What a target holds. Names are the target's own. */
public interface Catalog {

  /** A key, with the table that has it. */
  record TableKey(TableName table, UniqueKey key) {}

  String databaseName();

  /**
   * Heeds USE where the database has no name of its own. It answers to the first that it is given.
   */
  default void adoptName(String name) {}

  /** The user's schemas. */
  List<String> schemas();

  /** Refuses a name that the target cannot give a schema. */
  default void checkNewSchema(String name) {}

  /** The schemas that stand for dbo, in the order in which they are searched. */
  List<String> searchPath();

  /** The schema that takes new objects of dbo's, created if need be. */
  String homeSchema();

  String temporarySchema();

  /** Where stored procedures are kept. No list of the user's tables shows it. */
  TableName procedureTable();

  /** The user's tables and views, or at least those whose names may equal this one. */
  List<TableName> namesLike(String name);

  Optional<Relation> describe(TableName name);

  /** All the user's tables and views. */
  List<Relation> relations();

  List<TableKey> keys();

  /** The target's own procedures and functions whose names may equal this one. */
  List<Routine> routinesLike(String name);

  TableEditor editor();

  /** A native procedure or function. */
  record Routine(TableName name, boolean isProcedure, List<RoutineParameter> parameters) {}

  record RoutineParameter(Field field, boolean isInput, boolean isOutput) {}
}
