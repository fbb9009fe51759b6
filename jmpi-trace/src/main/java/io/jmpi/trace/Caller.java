package io.jmpi.trace;

import io.jmpi.Phase;
import io.jmpi.core.observe.CallSite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records the calls of one thread, to which it belongs. */
final class Caller {
    private static final int RECENT_NAMES = 16;

    final Thread owner = Thread.currentThread();

    private final Recorder recorder;
    private final int thread;
    private final long originNanos;
    private final Entry entry = new Entry();
    private long lastNanos;
    private long lastEndNanos;
    private boolean inside;
    private long random;

    /** Spares most calls the recorder's map. */
    private final @Nullable String[] recentNames = new String[RECENT_NAMES];

    private final int[] recentNumbers = new int[RECENT_NAMES];
    private int nextRecent;

    /** The outermost first. */
    private final List<OpenPhase> phases = new ArrayList<>();

    /** The program's call of which the thread's calls are now parts, and what to add to the next one's mode. */
    private @Nullable String whole;

    private int part;

    Caller(Recorder recorder, int thread, long originNanos) {
        this.recorder = recorder;
        this.thread = thread;
        this.originNanos = originNanos;
        lastNanos = originNanos;
        lastEndNanos = originNanos;
        random = originNanos;
    }

    /** Null inside another such call, whose name is the one that the program used. */
    @Nullable
    Phase asOneCall(String name) {
        if (whole != null) {
            return null;
        }
        whole = name;
        part = TraceFormat.FIRST_PART;
        return new Phase() {
            @Override
            public void close() {
                whole = null;
                part = 0;
            }
        };
    }

    Phase phase(String name) {
        OpenPhase phase = new OpenPhase(phases.isEmpty() ? name : String.join(" > ", phases.getLast().path, name));
        phases.add(phase);
        notePhase();
        return phase;
    }

    private final class OpenPhase implements Phase {
        final String path;

        OpenPhase(String path) {
            this.path = path;
        }

        @Override
        public void close() {
            int depth = Thread.currentThread().equals(owner) && !inside ? phases.lastIndexOf(this) : -1;
            if (depth >= 0) {
                phases.subList(depth, phases.size()).clear();
                notePhase();
            }
        }
    }

    private void notePhase() {
        String name = phases.isEmpty() ? "" : phases.getLast().path;
        int number = name.isEmpty() ? TraceFormat.NO_PHASE : recorder.numberOfPhase(name);
        recorder.log.append(stamp(TraceFormat.PHASE, System.nanoTime()).put(number));
    }

    /** Whether the thread is in a call. What jmpi calls on its behalf is a part of that one. */
    boolean isInside() {
        return inside;
    }

    void setInside(boolean now) {
        inside = now;
    }

    /** Starts a call's first record. The fields of its kind follow, and then {@link #enter}. */
    Entry begin(int kind, long nanos, String name, int mode, long request) {
        stamp(kind, nanos).put(numberOf(whole == null ? name : whole)).put(mode + part);
        part = whole == null ? 0 : TraceFormat.LATER_PART;
        return entry.put(request);
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // the names of calls are constants
    int numberOf(String name) {
        for (int place = 0; place < RECENT_NAMES; place++) {
            if (recentNames[place] == name) {
                return recentNumbers[place];
            }
        }
        int number = recorder.numberOf(name);
        recentNames[nextRecent] = name;
        recentNumbers[nextRecent] = number;
        nextRecent = (nextRecent + 1) % RECENT_NAMES;
        return number;
    }

    void enter() {
        recorder.log.append(entry);
        inside = true;
    }

    /** Starts a call's last record. The message received follows, and then {@link #leave}. */
    Entry end(long nanos, int flags, long endedRequest) {
        stamp(TraceFormat.END, nanos);
        String line = isSampled(lastNanos - lastEndNanos) ? CallSite.sampledLine() : null;
        lastEndNanos = lastNanos;
        if (line == null) {
            entry.put(flags);
        } else {
            entry.put(flags | TraceFormat.HAS_LINE).put(recorder.numberOf(line));
        }
        return entry.put(endedRequest);
    }

    private boolean isSampled(long nanos) {
        random = random * 0x5851_F42D_4C95_7F2DL + 1;
        long certainNanos = TraceFormat.lineNanos(TraceFormat.VERSION, lastNanos - originNanos);
        return ((random >>> Integer.SIZE) * certainNanos) >>> Integer.SIZE < nanos;
    }

    void leave() {
        inside = false;
        recorder.log.append(entry);
    }

    private Entry stamp(int kind, long nanos) {
        long elapsed = Math.max(0, nanos - lastNanos);
        lastNanos += elapsed;
        return entry.begin(kind).put(thread).put(elapsed);
    }
}
