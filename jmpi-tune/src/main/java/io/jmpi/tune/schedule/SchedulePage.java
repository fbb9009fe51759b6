package io.jmpi.tune.schedule;

import io.jmpi.tune.page.PageFrame;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** One HTML page that draws the network and steps through a schedule. It holds its data and its script. */
public final class SchedulePage {
    private SchedulePage() {}

    public static void write(Path page, Plan plan) throws IOException {
        Topology topology = plan.problem().topology();
        String shape = "{\"routers\":" + topology.routers() + ",\"hostRouters\":" + topology.hostRouters()
                + ",\"sides\":" + Arrays.toString(topology.sides()) + "}";
        String body = """
            %s
            <script type="application/json" id="shape-data">%s</script>
            <script type="application/json" id="schedule-data">%s</script>\
            """.formatted(resource("viewer.html"), shape, ScheduleFile.text(plan));
        PageFrame.write(
                page, "jmpi schedule", resource("viewer.css"), body, resource("layout.js") + resource("viewer.js"));
    }

    private static String resource(String name) throws IOException {
        return PageFrame.resource(SchedulePage.class, name);
    }
}
