package io.jmpi.tune.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Reads a timeline as a viewer does, and checks that no slices overlap and that each arrow's ends lie in slices. */
public record Timelines(List<String> processes, List<Slice> slices, List<Arrow> arrows) {
    public record Slice(int thread, String name, long start, long end) {}

    public record Arrow(Slice from, Slice to) {}

    public static Timelines read(Path file) throws IOException {
        List<JsonObject> events =
                JsonParser.parseString(Files.readString(file))
                        .getAsJsonObject()
                        .getAsJsonArray("traceEvents")
                        .asList()
                        .stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList();
        Timelines timeline = new Timelines(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<Integer, TreeMap<Long, Slice>> tracks = new HashMap<>();
        Map<String, Slice> starts = new HashMap<>();
        for (JsonObject event : events) {
            if (text(event, "name").equals("process_name")) {
                timeline.processes.add(text(event.getAsJsonObject("args"), "name"));
            } else if (text(event, "ph").equals("X")) {
                long start = nanos(event, "ts");
                Slice slice =
                        new Slice(event.get("tid").getAsInt(), text(event, "name"), start, start + nanos(event, "dur"));
                TreeMap<Long, Slice> track = tracks.computeIfAbsent(slice.thread, _ -> new TreeMap<>());
                assertTrue(
                        start <= slice.end
                                && (track.isEmpty() || track.lastEntry().getValue().end <= start),
                        slice::toString);
                track.put(start, slice);
                timeline.slices.add(slice);
            }
        }
        for (JsonObject event : events) {
            if (text(event, "ph").equals("s")) {
                assertNull(starts.put(text(event, "id"), around(event, tracks)));
            }
        }
        for (JsonObject event : events) {
            if (text(event, "ph").equals("f")) {
                assertEquals("e", text(event, "bp"));
                Slice from = Objects.requireNonNull(starts.remove(text(event, "id")), "an arrow has no start");
                timeline.arrows.add(new Arrow(from, around(event, tracks)));
            }
        }
        return timeline;
    }

    private static Slice around(JsonObject event, Map<Integer, TreeMap<Long, Slice>> tracks) {
        long time = nanos(event, "ts");
        Slice slice = Objects.requireNonNull(tracks.get(event.get("tid").getAsInt()))
                .floorEntry(time)
                .getValue();
        assertTrue(time <= slice.end, event::toString);
        return slice;
    }

    private static String text(JsonObject object, String key) {
        return object.get(key).getAsString();
    }

    private static long nanos(JsonObject event, String key) {
        return event.get(key).getAsBigDecimal().movePointRight(3).longValueExact();
    }
}
