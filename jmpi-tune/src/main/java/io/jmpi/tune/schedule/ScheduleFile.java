package io.jmpi.tune.schedule;

import com.google.gson.FormattingStyle;
import com.google.gson.stream.JsonWriter;
import io.jmpi.collectives.timetable.Timetable;
import io.jmpi.text.TextFiles;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The JSON form of a schedule, with one step on each line. {@link Timetable} reads it. */
public final class ScheduleFile {
    private static final int FORMAT = 1;
    private static final FormattingStyle LINES = FormattingStyle.PRETTY.withIndent("");

    private ScheduleFile() {}

    public static void write(Path file, Plan plan) throws IOException {
        TextFiles.write(file, text(plan));
    }

    /** It has no &lt;, which Gson escapes, so it can stand in an HTML script element. */
    public static CharSequence text(Plan plan) throws IOException {
        ScheduleProblem problem = plan.problem();
        Topology topology = problem.topology();
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setHtmlSafe(true);
            json.setFormattingStyle(LINES);
            json.beginObject();
            json.name("format").value(FORMAT);
            json.name("lowerBound").value(plan.lowerBound());
            json.name("binding").value(plan.binding());
            json.name("pattern").value(problem.pattern().name().toLowerCase(Locale.ROOT));
            json.name("ports").value(problem.allPorts() ? "all" : "1");
            json.name("topology").value(topology.name());
            json.name("cpus").value(topology.cpus());
            json.name("cpusPerRouter").value(topology.cpusPerRouter());
            array(json.name("senders"), problem.senders(), json::value);
            array(json.name("receivers"), problem.receivers(), json::value);
            array(
                    json.name("links"),
                    topology.channels(),
                    link -> array(json, List.of(link.from(), link.to()), json::value));
            json.name("steps").beginArray();
            for (List<Transfer> step : plan.steps()) {
                array(json, step, each -> transfer(json, each));
            }
            json.setFormattingStyle(FormattingStyle.COMPACT);
            json.endArray().setFormattingStyle(LINES);
            json.endObject();
        }
        return text.getBuffer().append('\n');
    }

    private static void transfer(JsonWriter json, Transfer transfer) throws IOException {
        json.beginObject();
        json.name("origin").value(transfer.origin());
        json.name("from").value(transfer.from());
        json.name("to").value(transfer.to());
        array(json.name("path"), transfer.path(), json::value);
        json.endObject();
    }

    @FunctionalInterface
    private interface ItemWriter<T> {
        void write(T item) throws IOException;
    }

    /** All on the line where it starts. */
    private static <T> void array(JsonWriter json, List<T> items, ItemWriter<T> writer) throws IOException {
        FormattingStyle around = json.getFormattingStyle();
        json.beginArray().setFormattingStyle(FormattingStyle.COMPACT);
        for (T item : items) {
            writer.write(item);
        }
        json.endArray().setFormattingStyle(around);
    }
}
