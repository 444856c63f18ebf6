package dev.millrace.connectors.excel;

import dev.millrace.spi.ScratchFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Office Open XML workbook, transitional or strict, read as a stream. */
final class XlsxWorkbook implements Workbook {
  /** What one file of the workbook says of another: its role, such as "styles", and its path. */
  private record Link(String role, String path) {}

  private final Archive archive;
  private final List<String> names = new ArrayList<>();
  private final List<String> linkIds = new ArrayList<>();
  private final BitSet hidden = new BitSet();
  private final Map<String, Link> links;
  private DateSystem dates = DateSystem.FROM_1900;
  private boolean awaitsCalculation;
  private @Nullable XlsxStrings strings;

  private XlsxWorkbook(Archive archive) {
    this.archive = archive;
    String path = pathOf("officeDocument", links("")).orElse("xl/workbook.xml");
    if (path.endsWith(".bin")) {
      throw Workbook.otherKind("It is a binary workbook (xlsb). Save it from Excel as xlsx.");
    }
    if (!archive.has(path)) {
      throw Workbook.otherKind(
          archive.has("content.xml")
              ? "It is an OpenDocument file. Save it as xlsx."
              : "It is a zip archive. If the workbook is inside, set the dataset's 'compression' to"
                  + " ZipDeflate.");
    }
    links = links(path);
    try (XmlPart workbook = new XmlPart(archive.openListing(path))) {
      if (!workbook.name().equals("workbook")) {
        throw Workbook.otherKind("It is another kind of Office document.");
      }
      while (workbook.nextChild()) {
        readProperty(workbook);
      }
      workbook.finish();
    }
  }

  static Workbook open(ScratchFile copy) {
    Archive archive = Archive.open(copy);
    try {
      return new XlsxWorkbook(archive);
    } catch (RuntimeException failure) {
      archive.close();
      throw failure;
    }
  }

  @Override
  public List<String> sheetNames() {
    return names;
  }

  @Override
  public boolean isHidden(int index) {
    return hidden.get(index);
  }

  @Override
  public Optional<Sheet> open(int index) {
    Link link = links.get(linkIds.get(index));
    if (link == null || !link.role().equals("worksheet")) {
      return Optional.empty();
    }
    Values values = new Values(readStyles(), dates);
    strings =
        new XlsxStrings(archive, pathOf("sharedStrings", links).orElse("xl/sharedStrings.xml"));
    return Optional.of(new XlsxSheet(archive, link.path(), values, strings, awaitsCalculation));
  }

  @Override
  public void close() {
    try (archive) {
      if (strings != null) {
        strings.close();
      }
    }
  }

  private void readProperty(XmlPart workbook) {
    switch (workbook.name()) {
      case "sheets" -> {
        while (workbook.nextChild("sheet")) {
          CellText name = new CellText().set(workbook.attribute("name"));
          name.unescape(0);
          hidden.set(
              names.size(), List.of("hidden", "veryHidden").contains(workbook.attribute("state")));
          names.add(name.toString());
          linkIds.add(workbook.attribute("id"));
          workbook.skip();
        }
        return;
      }
      case "workbookPr" -> {
        if (workbook.flag("date1904")) {
          dates = DateSystem.FROM_1904;
        } else if (List.of("0", "false").contains(workbook.attribute("dateCompatibility"))) {
          dates = DateSystem.FROM_1899;
        }
      }
      case "calcPr" -> awaitsCalculation = workbook.flag("fullCalcOnLoad");
      default -> {}
    }
    workbook.skip();
  }

  private Styles readStyles() {
    Styles styles = new Styles();
    String path = pathOf("styles", links).orElse("xl/styles.xml");
    if (!archive.has(path)) {
      return styles;
    }
    try (XmlPart part = new XmlPart(archive.open(path))) {
      while (part.nextChild()) {
        String list = part.name();
        while (part.nextChild()) {
          if (list.equals("numFmts") && part.name().equals("numFmt")) {
            styles.defineFormat(formatId(part), part.attribute("formatCode"));
          } else if (list.equals("cellXfs") && part.name().equals("xf")) {
            styles.addStyle(formatId(part));
          }
          part.skip();
        }
      }
      part.finish();
    }
    return styles;
  }

  private static int formatId(XmlPart part) {
    return new CellText().set(part.attribute("numFmtId")).toIndex();
  }

  /** The links of a file by their ids; those of the whole package for the empty path. */
  private Map<String, Link> links(String path) {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    String listing = folder + "_rels/" + path.substring(folder.length()) + ".rels";
    Map<String, Link> found = new LinkedHashMap<>();
    if (!archive.has(listing)) {
      return found;
    }
    try (XmlPart part = new XmlPart(archive.openListing(listing))) {
      while (part.nextChild("Relationship")) {
        String type = part.attribute("Type");
        String target = part.attribute("Target");
        found.put(
            part.attribute("Id"),
            new Link(
                type.substring(type.lastIndexOf('/') + 1),
                (target.startsWith("/") ? target.substring(1) : folder + target)
                    .replaceAll("[^/]+/\\.\\./|\\./", "")));
        part.skip();
      }
      part.finish();
    }
    return found;
  }

  private static Optional<String> pathOf(String role, Map<String, Link> among) {
    return among.values().stream()
        .filter(link -> link.role().equals(role))
        .map(Link::path)
        .findFirst();
  }
}
