package io.jmpi.tune.page;

import com.google.gson.stream.JsonWriter;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.MessageEnds;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams a trace as Chrome's trace-event JSON, which Perfetto opens: a process for each rank, with its threads. */
public final class Timeline {
    private final JsonWriter json;
    private final Trace.Rank rank;
    private final int pid;
    private final MessageEnds arrows;

    /** When the messages between hosts were sent, by their ids. */
    private final Map<Long, Long> departures;

    private final Map<Integer, Long> lastArrowByThread = new HashMap<>();
    private final Map<Integer, Long> lastEndByThread = new HashMap<>();

    private Timeline(JsonWriter json, Trace.Rank rank, int pid, Map<Long, Long> departures) {
        this.departures = departures;
        this.json = json;
        this.rank = rank;
        this.pid = pid;
        arrows = new MessageEnds(rank.rank(), end -> unchecked(() -> arrowEnd(end)));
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
                Map<Long, Long> departures = departures(trace);
                for (Trace.Rank rank : trace.ranks()) {
                    new Timeline(json, rank, pid, departures).writeRank(trace);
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

    /** Ranks of one host share a clock. */
    private static Map<Long, Long> departures(Trace trace) throws IOException {
        Map<Long, Long> departures = new HashMap<>();
        List<Trace.Rank> ranks = trace.ranks();
        for (Trace.Rank rank :
                ranks.stream().map(Trace.Rank::host).distinct().count() > 1 ? ranks : List.<Trace.Rank>of()) {
            MessageEnds ends = new MessageEnds(rank.rank(), end -> {
                if (end.sends() && !ranks.get(end.peer()).host().equals(rank.host())) {
                    departures.put(end.id(), justInside(end.posted()));
                }
            });
            trace.read(rank.rank(), ends::add);
            ends.finish();
        }
        return departures;
    }

    private interface Writing {
        void run() throws IOException;
    }

    private static void unchecked(Writing writing) {
        try {
            writing.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
            unchecked(() -> call(event));
            arrows.add(event);
        });
        arrows.finish();
        for (int thread = 0; thread < Math.max(1, rank.threads()); thread++) {
            long end = complete && thread == 0 ? rank.end() : Long.MIN_VALUE;
            computeUntil(thread, Math.max(end, lastArrowByThread.getOrDefault(thread, Long.MIN_VALUE)));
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
        if (!span.source().phase().isEmpty()) {
            json.name("phase").value(span.source().phase());
        }
        if (!span.source().line().isEmpty()) {
            json.name("line").value(span.source().line());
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

    /** An arrow's end belongs to the slice around it, so it must not lie on the border to the next. */
    private static long justInside(Event.Span span) {
        return Math.clamp(span.end() - 1, span.start(), span.start() + 1);
    }

    private void arrowEnd(MessageEnds.End end) throws IOException {
        boolean sends = end.sends();
        Event.Span span = sends ? end.posted() : end.completed();
        if (span == null) {
            return;
        }
        long time = sends ? justInside(span) : Math.max(span.start(), span.end() - 1);
        long departure = departures.getOrDefault(end.id(), Long.MIN_VALUE);
        if (!sends && time <= departure) { // the clocks differ, and Perfetto drops an arrow that ends before it starts
            time = departure + 1;
            lastArrowByThread.merge(span.thread(), time + 1, Math::max);
        }
        begin(sends ? "s" : "f", "message", span.thread()).name("cat").value("message");
        time("ts", time);
        json.name("id").value(Long.toHexString(end.id()));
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
