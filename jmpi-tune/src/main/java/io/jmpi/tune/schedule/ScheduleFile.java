package io.jmpi.tune.schedule;

import com.google.gson.Gson;
import io.jmpi.collectives.timetable.Timetable;
import io.jmpi.core.text.TextFiles;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The JSON form of a schedule, with one step on each line. {@link Timetable} reads it. */
public final class ScheduleFile {
    private static final int FORMAT = 1;

    private ScheduleFile() {}

    public static void write(Path file, Plan plan) throws IOException {
        TextFiles.write(file, text(plan));
    }

    /** It has no &lt;, which Gson escapes, so it can stand in an HTML script element. */
    public static CharSequence text(Plan plan) {
        ScheduleProblem problem = plan.problem();
        Topology topology = problem.topology();
        Gson gson = new Gson();
        StringBuilder out = new StringBuilder("{\n");
        member(out, "format", FORMAT);
        member(out, "lowerBound", plan.lowerBound());
        member(out, "binding", gson.toJson(plan.binding()));
        member(out, "pattern", gson.toJson(problem.pattern().name().toLowerCase(Locale.ROOT)));
        member(out, "ports", gson.toJson(problem.allPorts() ? "all" : "1"));
        member(out, "topology", gson.toJson(topology.name()));
        member(out, "cpus", topology.cpus());
        member(out, "cpusPerRouter", topology.cpusPerRouter());
        member(out, "senders", gson.toJson(problem.senders()));
        member(out, "receivers", gson.toJson(problem.receivers()));
        out.append("\"links\": ");
        array(out, topology.channels(), channel -> numbers(out, List.of(channel.from(), channel.to())));
        out.append(",\n\"steps\": ");
        array(out, plan.steps(), step -> array(out.append('\n'), step, each -> transfer(out, each)));
        return out.append("\n}\n");
    }

    private static void transfer(StringBuilder out, Transfer transfer) {
        out.append("{\"origin\":").append(transfer.origin());
        out.append(",\"from\":").append(transfer.from());
        out.append(",\"to\":").append(transfer.to());
        numbers(out.append(",\"path\":"), transfer.path());
        out.append('}');
    }

    private static void member(StringBuilder out, String name, Object json) {
        out.append('"').append(name).append("\": ").append(json).append(",\n");
    }

    private static void numbers(StringBuilder out, List<Integer> numbers) {
        array(out, numbers, number -> out.append(number.intValue()));
    }

    private static <T> void array(StringBuilder out, List<T> items, Consumer<T> writer) {
        String separator = "";
        out.append('[');
        for (T item : items) {
            out.append(separator);
            writer.accept(item);
            separator = ",";
        }
        out.append(']');
    }
}
