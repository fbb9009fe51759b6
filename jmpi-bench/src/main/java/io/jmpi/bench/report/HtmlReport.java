package io.jmpi.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.jmpi.bench.result.Run;
import io.jmpi.core.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        TextFiles.write(page, """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; \
            form-action 'none'; style-src 'unsafe-inline'; script-src '%s' '%s'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>jmpi benchmark report</title>
            <style>%s</style>
            </head>
            <body>
            <main><noscript>This report needs JavaScript.</noscript></main>
            <footer><details><summary>Plotted with Apache ECharts: licences</summary><pre>%s</pre></details></footer>
            <script type="application/json" id="runs-data">%s</script>
            <script>%s</script>
            <script>%s</script>
            </body>
            </html>
            """.formatted(
                        digest(library),
                        digest(script.toString()),
                        own("report.css"),
                        licences.replace("&", "&amp;").replace("<", "&lt;"),
                        data,
                        library,
                        script));
    }

    private static String own(String name) throws IOException {
        return text(HtmlReport.class.getResourceAsStream(name), name);
    }

    /** The WebJar is no module, so only the class loader finds it. */
    private static String library(String name) throws IOException {
        return text(HtmlReport.class.getClassLoader().getResourceAsStream(LIBRARY + name), LIBRARY + name);
    }

    private static String text(@Nullable InputStream resource, String name) throws IOException {
        if (resource == null) {
            throw new IOException("this installation lacks " + name + ", which a report needs");
        }
        try (resource) {
            // A browser takes a script's digest after it has changed the line ends in this way.
            return new String(resource.readAllBytes(), UTF_8).replaceAll("\r\n?", "\n");
        }
    }

    private static String digest(String script) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
            return "sha256-" + Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
