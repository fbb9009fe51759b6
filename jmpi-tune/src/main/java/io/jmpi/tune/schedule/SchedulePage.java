package io.jmpi.tune.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.core.text.TextFiles;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/** One HTML page that draws the network and steps through a schedule. It holds its data and its script. */
public final class SchedulePage {
    private SchedulePage() {}

    public static void write(Path page, Plan plan) throws IOException {
        Topology topology = plan.problem().topology();
        String script = resource("layout.js") + resource("viewer.js");
        String shape = "{\"routers\":" + topology.routers() + ",\"hostRouters\":" + topology.hostRouters()
                + ",\"sides\":" + Arrays.toString(topology.sides()) + "}";
        TextFiles.write(page, """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; \
            form-action 'none'; style-src 'unsafe-inline'; script-src '%s'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>jmpi schedule</title>
            <style>%s</style>
            </head>
            <body>
            %s
            <script type="application/json" id="shape-data">%s</script>
            <script type="application/json" id="schedule-data">%s</script>
            <script>%s</script>
            </body>
            </html>
            """.formatted(
                        digest(script),
                        resource("viewer.css"),
                        resource("viewer.html"),
                        shape,
                        ScheduleFile.text(plan),
                        script));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = SchedulePage.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException("this installation lacks " + name + ", which the page needs");
            }
            // A browser takes a script's digest after it has changed the line ends in this way.
            return TextFiles.decode(in.readAllBytes()).replaceAll("\r\n?", "\n");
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
