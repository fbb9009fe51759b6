package io.jmpi.tune.trace;

import io.jmpi.core.schedule.Collective;
import io.jmpi.trace.TraceFormat;
import io.jmpi.tune.trace.Event.Message;
import io.jmpi.tune.trace.Event.Outcome;
import io.jmpi.tune.trace.Event.Part;
import io.jmpi.tune.trace.Event.Source;
import io.jmpi.tune.trace.Event.Span;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One pass over a rank's file, which joins each call's two records into an event. */
final class RankReader {
    private static final int MOST_RANKS = 1 << 20;
    private static final long MOST_BYTES = 1L << 50;
    private static final long MOST_NANOS = 1L << 58;

    /** {@code before} and {@code after} are the rank's wall clock around an instant that all ranks share. */
    record Header(long job, int rank, int ranks, int hostNumber, long before, long after, String host) {}

    /** Equal on all members of a communicator. */
    record Identity(int key, List<Integer> members) {}

    private record Declared(int index, int size) {}

    private final RecordInput in;
    private final Header header;
    private final long offset;
    private final ToIntFunction<Identity> indexOf;
    private final Consumer<? super Event> sink;
    private final Consumer<Trace.Stretch> stretches;

    /** By thread: the phase that it is in, with no end yet. */
    private final Map<Integer, Trace.Stretch> phases = new TreeMap<>();

    private final List<String> names = new ArrayList<>();
    private final List<Declared> communicators = new ArrayList<>();
    private final Map<Integer, Long> clocks = new HashMap<>();

    /** By thread: the call that it is in, as an unfinished event. */
    final Map<Integer, Event> inCall = new TreeMap<>();

    // What the pass has found. Times include the offset.
    Trace.Ending ending = Trace.Ending.CUT_OFF;
    long end;
    long events;
    int threads;
    long validBytes;
    boolean crowded;

    /** {@code offset} is the time of the header's {@code after} in the job. */
    RankReader(
            RecordInput in,
            Header header,
            long offset,
            ToIntFunction<Identity> indexOf,
            Consumer<? super Event> sink,
            Consumer<Trace.Stretch> stretches) {
        this.in = in;
        this.header = header;
        this.offset = offset;
        this.indexOf = indexOf;
        this.sink = sink;
        this.stretches = stretches;
        end = offset;
    }

    /** Null if the file ends before its header does. */
    static @Nullable Header readHeader(RecordInput in) throws IOException {
        try {
            in.readPreamble();
            int kind = in.beginRecord();
            if (kind == 0) {
                in.checkTail(2 * TraceFormat.MOST_TEXT_BYTES);
                return null;
            } else if (kind != TraceFormat.HEADER) {
                throw in.damaged("it has no header");
            }
            long job = in.number();
            int rank = in.integer("the rank", 0, MOST_RANKS - 1);
            int ranks = in.integer("the number of ranks", rank + 1, MOST_RANKS);
            int host = in.integer("the host", 0, ranks - 1);
            Header header = new Header(job, rank, ranks, host, in.number(), in.number(), in.text());
            in.endRecord();
            return header;
        } catch (EOFException _) {
            return null;
        }
    }

    void readRecords() throws IOException {
        try {
            for (int kind; ending == Trace.Ending.CUT_OFF && (kind = in.beginRecord()) != 0; ) {
                readRecord(kind);
            }
            if (ending != Trace.Ending.CUT_OFF && in.beginRecord() != 0) {
                throw in.damaged("it goes on after its last record");
            }
            validBytes = in.recordStart();
            in.checkTail(2L * TraceFormat.MOST_TEXT_BYTES + 20L * header.ranks());
        } catch (EOFException _) {
            validBytes = in.recordStart();
        }
        inCall.values().forEach(this::emit);
        List.copyOf(phases.keySet()).forEach(thread -> endPhase(thread, end));
    }

    private void readRecord(int kind) throws IOException {
        switch (kind) {
            case TraceFormat.NAME -> {
                names.add(in.text());
                in.endRecord();
            }
            case TraceFormat.CROWDED -> {
                in.endRecord();
                crowded = true;
            }
            case TraceFormat.COMMUNICATOR -> readCommunicator();
            case TraceFormat.POINT_TO_POINT, TraceFormat.COLLECTIVE, TraceFormat.WAIT, TraceFormat.OTHER ->
                readBeginning(kind);
            case TraceFormat.END -> readEnd();
            case TraceFormat.PHASE -> readPhase();
            case TraceFormat.FINISHED, TraceFormat.STOPPED -> {
                long time = offset + in.number("a time", 0, MOST_NANOS);
                in.endRecord();
                end = Math.max(end, time);
                ending = kind == TraceFormat.FINISHED ? Trace.Ending.COMPLETE : Trace.Ending.STOPPED;
            }
            default -> throw in.damaged("a record is of the unknown kind " + kind);
        }
    }

    private void readCommunicator() throws IOException {
        int key = in.integer("a communicator's key", 0, Integer.MAX_VALUE);
        int size = in.integer("a communicator's size", 1, header.ranks());
        List<Integer> members = new ArrayList<>();
        while (members.size() < size) {
            members.add(in.integer("a member", 0, header.ranks() - 1));
        }
        in.endRecord();
        communicators.add(new Declared(indexOf.applyAsInt(new Identity(key, List.copyOf(members))), size));
    }

    private void readPhase() throws IOException {
        int thread = in.integer("a thread", 0, Integer.MAX_VALUE - 1);
        long time = readTime(thread);
        int name = in.integer("a phase", TraceFormat.NO_PHASE, names.size() - 1);
        in.endRecord();
        advance(thread, time);
        endPhase(thread, time);
        if (name != TraceFormat.NO_PHASE) {
            phases.put(thread, new Trace.Stretch(names.get(name), thread, time, time));
        }
    }

    private void endPhase(int thread, long time) {
        Trace.Stretch open = phases.remove(thread);
        if (open != null) {
            stretches.accept(new Trace.Stretch(open.phase(), thread, open.start(), time));
        }
    }

    private void readBeginning(int kind) throws IOException {
        int thread = in.integer("a thread", 0, Integer.MAX_VALUE - 1);
        long time = readTime(thread);
        String name = readName();
        int mode = in.integer("a mode", TraceFormat.BLOCKING, TraceFormat.PERSISTENT + TraceFormat.LATER_PART);
        long request = in.number("a request", 0, Long.MAX_VALUE);
        Part part =
                mode >= TraceFormat.LATER_PART ? Part.LATER : mode >= TraceFormat.FIRST_PART ? Part.FIRST : Part.WHOLE;
        Trace.Stretch phase = phases.get(thread);
        if (phase != null) { // so that a reader knows the phases of the computation before it gets the call
            endPhase(thread, time);
            phases.put(thread, new Trace.Stretch(phase.phase(), thread, time, time));
        }
        Source source = new Source(part, phase == null ? "" : phase.phase(), "", 0);
        Span span = new Span(
                part == Part.WHOLE ? nameIn(mode, kind, name) : name, thread, time, time, Outcome.UNFINISHED, source);
        Event event = switch (kind) {
            case TraceFormat.POINT_TO_POINT -> readPointToPoint(span, request);
            case TraceFormat.COLLECTIVE -> readCollective(span, request);
            case TraceFormat.WAIT -> new Event.Wait(span, request, null, false);
            default -> new Event.Other(span, request);
        };
        in.endRecord();
        if (inCall.put(thread, event) != null) {
            throw in.damaged("thread " + thread + " begins a call inside another");
        }
        advance(thread, time);
    }

    private static String nameIn(int mode, int kind, String name) {
        if (mode == TraceFormat.PERSISTENT) {
            return name + "-start";
        }
        boolean marked = name.startsWith("i") || name.endsWith("Object") || kind == TraceFormat.OTHER;
        return mode == TraceFormat.BLOCKING || marked ? name : "i" + name;
    }

    private Event readPointToPoint(Span span, long request) throws IOException {
        int comm = readCommunicatorNumber().index();
        boolean synchronous = in.integer("a flag", 0, 1) == 1;
        Message sent = readMessage(0, MOST_BYTES);
        return new Event.PointToPoint(span, comm, request, sent, readMessage(Message.ANY, Long.MAX_VALUE), synchronous);
    }

    private Event readCollective(Span span, long request) throws IOException {
        Declared comm = readCommunicatorNumber();
        return new Event.CollectiveCall(
                span,
                comm.index(),
                request,
                collectiveOf(readName()),
                in.integer("a root", 0, comm.size() - 1),
                in.number("a size", 0, MOST_BYTES),
                in.integer("an element's size", 1, Integer.MAX_VALUE),
                in.integer("a flag", 0, 1) == 1,
                readBlocks(comm.size()),
                readBlocks(comm.size()));
    }

    private Collective collectiveOf(String label) throws IOException {
        for (Collective collective : Collective.values()) {
            if (collective.label().equals(label)) {
                return collective;
            }
        }
        throw in.damaged("a collective is of an unknown kind");
    }

    private List<Long> readBlocks(int size) throws IOException {
        long count = in.number();
        if (count != 0 && count != size) {
            throw in.damaged("there are " + count + " blocks for " + size + " ranks");
        }
        List<Long> blocks = new ArrayList<>();
        while (blocks.size() < count) {
            blocks.add(in.number("a size", 0, MOST_BYTES));
        }
        return List.copyOf(blocks);
    }

    private void readEnd() throws IOException {
        int thread = in.integer("a thread", 0, Integer.MAX_VALUE - 1);
        long time = readTime(thread);
        int flags = in.integer("an outcome", 0, TraceFormat.THREW | TraceFormat.CANCELLED | TraceFormat.HAS_LINE);
        String line = (flags & TraceFormat.HAS_LINE) == 0 ? "" : readName();
        long request = in.number("a request", 0, Long.MAX_VALUE);
        Message received = readMessage(0, MOST_BYTES);
        in.endRecord();
        Event begun = inCall.remove(thread);
        if (begun == null) {
            throw in.damaged("thread " + thread + " ends a call that it has not begun");
        }
        advance(thread, time);
        Outcome outcome = (flags & TraceFormat.THREW) == 0 ? Outcome.RETURNED : Outcome.THREW;
        Span first = begun.span();
        long certainNanos = TraceFormat.lineNanos(in.version(), time - offset);
        Source source = new Source(first.source().part(), first.source().phase(), line, certainNanos);
        Span span = new Span(first.name(), thread, first.start(), time, outcome, source);
        emit(
                switch (begun) {
                    case Event.PointToPoint call ->
                        new Event.PointToPoint(
                                span,
                                call.comm(),
                                call.request(),
                                call.sent(),
                                received == null ? call.received() : received,
                                call.synchronous());
                    case Event.CollectiveCall call ->
                        new Event.CollectiveCall(
                                span,
                                call.comm(),
                                call.request(),
                                call.collective(),
                                call.root(),
                                call.bytes(),
                                call.elementBytes(),
                                call.commutative(),
                                call.inputBytes(),
                                call.outputBytes());
                    case Event.Wait _ -> new Event.Wait(span, request, received, (flags & TraceFormat.CANCELLED) != 0);
                    case Event.Other other -> new Event.Other(span, other.request());
                });
    }

    private @Nullable Message readMessage(int leastPeer, long mostBytes) throws IOException {
        int peer = in.integer("a peer", TraceFormat.NOBODY, header.ranks() - 1);
        if (peer == TraceFormat.NOBODY) {
            return null;
        } else if (peer < leastPeer) {
            throw in.damaged("a peer is " + peer);
        }
        return new Message(
                peer, in.integer("a tag", Integer.MIN_VALUE, Integer.MAX_VALUE), in.number("a size", 0, mostBytes));
    }

    private String readName() throws IOException {
        return names.get(in.integer("a name's number", 0, names.size() - 1));
    }

    private Declared readCommunicatorNumber() throws IOException {
        return communicators.get(in.integer("a communicator's number", 0, communicators.size() - 1));
    }

    private long readTime(int thread) throws IOException {
        long last = clocks.getOrDefault(thread, offset);
        return last + in.number("a time", 0, MOST_NANOS - (last - offset));
    }

    private void advance(int thread, long time) {
        clocks.put(thread, time);
        threads = Math.max(threads, thread + 1);
        end = Math.max(end, time);
    }

    private void emit(Event event) {
        events++;
        sink.accept(event);
    }
}
