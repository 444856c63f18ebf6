package dev.millrace.connectors.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds an xlsx workbook from XML, with single quotes for double ones, as a test spells it. */
final class Xlsx {
  private static final String TRANSITIONAL = "http://schemas.openxmlformats.org/%s/2006/%s";
  private static final String STRICT = "http://purl.oclc.org/ooxml/%s/%s";

  private final Map<String, String> sheets = new LinkedHashMap<>();
  private final Map<String, String> states = new LinkedHashMap<>();
  private List<String> formats = List.of();
  private String namespaces = TRANSITIONAL;
  private String properties = "";
  private String strings = "";

  /** The rows of a sheet, from row 1 and column A, as inline text. Null is no cell. */
  static String grid(List<List<String>> rows) {
    StringBuilder xml = new StringBuilder();
    for (int row = 0; row < rows.size(); row++) {
      xml.append("<row>");
      for (int column = 0; column < rows.get(row).size(); column++) {
        String text = rows.get(row).get(column);
        if (text != null) {
          xml.append(
              "<c r='%s' t='inlineStr'><is><t>%s</t></is></c>"
                  .formatted(Range.cell(row + 1, column), escape(text)));
        }
      }
      xml.append("</row>");
    }
    return xml.toString();
  }

  Xlsx sheet(String name, String rows) {
    sheets.put(name, rows);
    return this;
  }

  Xlsx hiddenSheet(String name, String state, String rows) {
    states.put(name, state);
    return sheet(name, rows);
  }

  /** Styles 1 and up: each a format's code, or a built-in format's number after {@code id:}. */
  Xlsx formats(String... codes) {
    formats = List.of(codes);
    return this;
  }

  Xlsx properties(String xml) {
    properties = xml;
    return this;
  }

  Xlsx strings(String xml) {
    strings = xml;
    return this;
  }

  Xlsx strict() {
    namespaces = STRICT;
    return this;
  }

  byte[] bytes() {
    String roles = namespaces.formatted("officeDocument", "relationships");
    String link = "<Relationship Id='%s' Type='" + roles + "/%s' Target='%s'/>";
    Map<String, String> files = new LinkedHashMap<>();
    StringBuilder listed = new StringBuilder();
    StringBuilder links = new StringBuilder();
    sheets.forEach((name, rows) -> {
      String id = "s" + files.size();
      files.put("xl/" + id + ".xml", part("worksheet", "<sheetData>" + rows + "</sheetData>"));
      listed.append(
          "<sheet name='%s' state='%s' xmlns:r='%s' r:id='%s'/>"
              .formatted(name, states.getOrDefault(name, "visible"), roles, id));
      links.append(link.formatted(id, "worksheet", id + ".xml"));
    });
    links.append(link.formatted("a", "styles", "/xl/looks.xml"));
    links.append(link.formatted("b", "sharedStrings", "../xl/text.xml"));
    files.put(
        "_rels/.rels", part("Relationships", link.formatted("w", "officeDocument", "xl/book.xml")));
    files.put("xl/_rels/book.xml.rels", part("Relationships", links.toString()));
    files.put("xl/book.xml", part("workbook", properties + "<sheets>" + listed + "</sheets>"));
    files.put("xl/looks.xml", part("styleSheet", styles()));
    files.put("xl/text.xml", part("sst", strings));
    return zip(files);
  }

  static byte[] zip(Map<String, String> files) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private String styles() {
    StringBuilder codes = new StringBuilder();
    StringBuilder styles = new StringBuilder("<xf numFmtId='0'/>");
    for (int i = 0; i < formats.size(); i++) {
      String code = formats.get(i);
      String id = code.startsWith("id:") ? code.substring(3) : String.valueOf(164 + i);
      codes.append("<numFmt numFmtId='%d' formatCode='%s'/>".formatted(164 + i, code));
      styles.append("<xf numFmtId='%s'/>".formatted(id));
    }
    return "<numFmts>%s</numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs>%s</cellXfs>"
        .formatted(codes, styles);
  }

  private String part(String root, String contents) {
    return "<%s xmlns='%s'>%s</%s>"
        .formatted(root, namespaces.formatted("spreadsheetml", "main"), contents, root);
  }

  private static String escape(String text) {
    return text.chars()
        .mapToObj(each ->
            each < ' ' || "_&<>".indexOf(each) >= 0
                ? "_x%04X_".formatted(each)
                : String.valueOf((char) each))
        .collect(joining());
  }
}
