import java.io.File;
import java.io.FileReader;

/** Prints what the NEXUS parsers of BEAST 2 and of FigTree (JEBL) find in each file. */
public class Open {
    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            var beast = new beast.base.parser.NexusParser();
            beast.parseFile(new File(path));
            if (beast.m_alignment != null) {
                var matrix = beast.m_alignment;
                print(path, matrix.getTaxaNames(), matrix.getSiteCount(), beast.filteredAlignments.size());
                continue;
            }
            print(path, java.util.List.of(beast.trees.get(0).getTaxaNames()));
            var tree = new jebl.evolution.io.NexusImporter(new FileReader(path)).importNextTree();
            for (var node : tree.getInternalNodes()) {
                if (node.getAttribute("height_95%_HPD") instanceof Object[] ends) {
                    print("FigTree", node.getAttribute("height"), ends[0], ends[1], node.getAttribute("posterior"));
                }
            }
        }
    }

    static void print(Object... fields) {
        System.out.println("> " + java.util.Arrays.toString(fields));
    }
}
