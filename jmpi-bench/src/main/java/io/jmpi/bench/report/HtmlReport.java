package io.jmpi.bench.report;

import com.google.gson.Gson;
import io.jmpi.bench.result.Run;
import io.jmpi.text.HtmlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Writes runs as one HTML page that holds its data, its scripts and its charting library. */
public final class HtmlReport {
    private static final String LIBRARY = "META-INF/resources/webjars/echarts/5.3.1/";
    private static final List<String> SCRIPTS =
            List.of("elements.js", "charts.js", "measurements.js", "comparison.js", "page.js");

    private HtmlReport() {}

    /** The first run is the one to which the others are compared. The page appears whole or not at all. */
    public static void write(List<Run> runs, Path page) throws IOException {
        if (runs.isEmpty()) {
            throw new IllegalArgumentException("a report needs at least one run");
        }
        String library = library("dist/echarts.common.min.js");
        StringBuilder script = new StringBuilder();
        for (String name : SCRIPTS) {
            script.append(own(name));
        }
        String licences = String.join("\n", library("NOTICE"), library("LICENSE"), library("licenses/LICENSE-d3"));
        // By default Gson escapes < and &, so no text of a run can end the element that holds it.
        String data = new Gson().toJson(runs);
        String body = """
            <main><noscript>This report needs JavaScript.</noscript></main>
            <footer><details><summary>Plotted with Apache ECharts: licences</summary><pre>%s</pre></details></footer>
            <script type="application/json" id="runs-data">%s</script>\
            """.formatted(HtmlFile.escaped(licences), data);
        HtmlFile.write(page, "jmpi benchmark report", own("report.css"), body, List.of(library, script.toString()));
    }

    private static String own(String name) throws IOException {
        return HtmlFile.resource(HtmlReport.class.getResourceAsStream(name), name);
    }

    /** The WebJar is no module, so only the class loader finds it. */
    private static String library(String name) throws IOException {
        return HtmlFile.resource(HtmlReport.class.getClassLoader().getResourceAsStream(LIBRARY + name), LIBRARY + name);
    }
}
