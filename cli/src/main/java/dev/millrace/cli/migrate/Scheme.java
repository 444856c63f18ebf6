package dev.millrace.cli.migrate;

import java.util.Map;
import java.util.TreeMap;

/**
 * What an address's scheme is in ADF's words.
 *
 * @param place the type of its table dataset, or of its files' location
 * @param family what the names of its source and sink, or of its store settings, start with
 * @param user the setting for the name before the "@"
 */
record Scheme(String linkedService, String place, String family, String user) {
  static final Scheme FOLDER = new Scheme("FileServer", "FileServerLocation", "FileServer", "");
  private static final Scheme POSTGRES =
      new Scheme("PostgreSqlV2", "PostgreSqlV2Table", "PostgreSqlV2", "username");
  private static final Scheme SQL_SERVER =
      new Scheme("SqlServer", "SqlServerTable", "SqlServer", "userName");

  static final Map<String, Scheme> BY_NAME =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("postgresql", POSTGRES),
              Map.entry("postgres", POSTGRES),
              Map.entry("sqlserver", SQL_SERVER),
              Map.entry("mssql", SQL_SERVER),
              Map.entry("mysql", new Scheme("MySql", "MySqlTable", "MySql", "username")),
              Map.entry("mariadb", new Scheme("MariaDB", "MariaDBTable", "MySql", "username")),
              Map.entry("oracle", new Scheme("Oracle", "OracleTable", "Oracle", "username")),
              Map.entry("db2", new Scheme("Db2", "Db2Table", "Db2", "username")),
              Map.entry("s3", new Scheme("AmazonS3", "AmazonS3Location", "AmazonS3", "")),
              Map.entry(
                  "abfss", new Scheme("AzureBlobFS", "AzureBlobFSLocation", "AzureBlobFS", "")),
              Map.entry(
                  "wasbs",
                  new Scheme(
                      "AzureBlobStorage", "AzureBlobStorageLocation", "AzureBlobStorage", "")),
              Map.entry("sftp", new Scheme("Sftp", "SftpLocation", "Sftp", "userName")),
              Map.entry("ftp", new Scheme("FtpServer", "FtpServerLocation", "Ftp", "userName"))));

  boolean isDatabase() {
    return place.endsWith("Table");
  }

  /** The schema that a table is in when none is named; empty if any that is listed is that one. */
  String defaultSchema() {
    return equals(POSTGRES) ? "public" : equals(SQL_SERVER) ? "dbo" : "";
  }

  /**
   * The setting whose value, if a schema has that name, is where a bare name is looked up first.
   */
  String ownSchemaSetting() {
    return family.equals("MySql") ? "database" : user;
  }

  String queryKey() {
    return equals(SQL_SERVER)
        ? "sqlReaderQuery"
        : family.equals("Oracle") ? "oracleReaderQuery" : "query";
  }
}
