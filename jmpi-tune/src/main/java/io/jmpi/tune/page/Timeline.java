package io.jmpi.tune.page;

import com.google.gson.stream.JsonWriter;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams a trace as Chrome's trace-event JSON, which Perfetto opens: a process for each rank, with its threads. */
public final class Timeline {
    private final JsonWriter json;
    private final Trace.Rank rank;
    private final int pid;
    private final Arrows arrows;
    private final Map<Integer, Long> lastEndByThread = new HashMap<>();

    private Timeline(JsonWriter json, Trace.Rank rank, int pid) {
        this.json = json;
        this.rank = rank;
        this.pid = pid;
        arrows = new Arrows(rank.rank(), this::arrowEnd);
    }

    /** Writes the file whole or not at all. */
    public static void write(Path file, Trace trace) throws IOException {
        Path draft = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".new");
        try {
            try (JsonWriter json = new JsonWriter(Files.newBufferedWriter(draft))) {
                json.beginObject().name("displayTimeUnit").value("ns");
                json.name("traceEvents").beginArray();
                // Numbered as Linux does: no thread is 0, no two are alike, and the first shares its process's number.
                int pid = 1;
                for (Trace.Rank rank : trace.ranks()) {
                    new Timeline(json, rank, pid).writeRank(trace);
                    pid += Math.max(1, rank.threads());
                }
                json.endArray().endObject();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void writeRank(Trace trace) throws IOException {
        boolean complete = rank.ending() == Trace.Ending.COMPLETE;
        label("process_name", 0, TraceText.name(rank) + (complete ? "" : " (" + TraceText.ending(rank) + ")"));
        begin("M", "process_sort_index", 0).name("args").beginObject();
        json.name("sort_index").value(rank.rank()).endObject().endObject();
        for (int thread = 0; thread < rank.threads(); thread++) {
            label("thread_name", thread, "thread " + thread);
        }
        lastEndByThread.put(0, rank.start());
        trace.read(rank.rank(), event -> {
            try {
                call(event);
                arrows.add(event);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        arrows.finish();
        if (complete) {
            computeUntil(0, rank.end());
        }
    }

    private void call(Event event) throws IOException {
        Event.Span span = event.span();
        long end = span.outcome() == Event.Outcome.UNFINISHED ? Math.max(span.end(), rank.end()) : span.end();
        computeUntil(span.thread(), span.start());
        lastEndByThread.put(span.thread(), end);
        slice(span.name(), "call", span.thread(), span.start(), end)
                .name("args")
                .beginObject();
        switch (event) {
            case Event.PointToPoint call -> {
                json.name("communicator").value(call.comm());
                message("send", "to", call.sent());
                message("receive", "from", call.received());
                request(call.request());
            }
            case Event.CollectiveCall call -> {
                json.name("communicator").value(call.comm()).name("bytes").value(call.bytes());
                request(call.request());
            }
            case Event.Wait wait -> {
                message("receive", "from", wait.received());
                request(wait.request());
            }
            case Event.Other other -> request(other.request());
        }
        if (span.outcome() != Event.Outcome.RETURNED) {
            json.name("outcome").value(span.outcome() == Event.Outcome.THREW ? "threw" : "unfinished");
        }
        json.endObject().endObject();
    }

    private void computeUntil(int thread, long end) throws IOException {
        long start = lastEndByThread.getOrDefault(thread, end);
        if (start < end) {
            slice("compute", "computation", thread, start, end).endObject();
        }
    }

    private void message(String name, String direction, Event.@Nullable Message message) throws IOException {
        if (message != null) {
            json.name(name).beginObject().name(direction).value(message.peer());
            json.name("tag").value(message.tag()).name("bytes").value(message.bytes());
            json.endObject();
        }
    }

    private void request(long request) throws IOException {
        if (request != 0) {
            json.name("request").value(request);
        }
    }

    private void arrowEnd(boolean sends, long id, Event.Span span) throws IOException {
        // An end belongs to the slice around it, so it must not lie on the border to the next.
        long last = Math.max(span.start(), span.end() - 1);
        begin(sends ? "s" : "f", "message", span.thread()).name("cat").value("message");
        time("ts", sends ? Math.min(span.start() + 1, last) : last);
        json.name("id").value(Long.toHexString(id));
        if (!sends) {
            json.name("bp").value("e");
        }
        json.endObject();
    }

    private void label(String kind, int thread, String name) throws IOException {
        begin("M", kind, thread).name("args").beginObject();
        json.name("name").value(name).endObject().endObject();
    }

    private JsonWriter slice(String name, String category, int thread, long start, long end) throws IOException {
        begin("X", name, thread).name("cat").value(category);
        time("ts", start);
        time("dur", end - start);
        return json;
    }

    private JsonWriter begin(String phase, String name, int thread) throws IOException {
        json.beginObject().name("ph").value(phase).name("name").value(name);
        return json.name("pid").value(pid).name("tid").value((long) pid + thread);
    }

    /** The format counts in microseconds. */
    private void time(String name, long nanos) throws IOException {
        json.name(name).jsonValue(BigDecimal.valueOf(nanos, 3).toPlainString());
    }
}
