package io.jmpi.trace;

/** Records the calls of one thread, to which it belongs. */
final class Caller {
    private final Recorder recorder;
    private final int thread;
    private final Entry entry = new Entry();
    private long lastNanos;
    private boolean inside;

    Caller(Recorder recorder, int thread, long originNanos) {
        this.recorder = recorder;
        this.thread = thread;
        lastNanos = originNanos;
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
        return stamp(kind, nanos).put(recorder.numberOf(name)).put(mode).put(request);
    }

    void enter() {
        recorder.log.append(entry);
        inside = true;
    }

    /** Starts a call's last record. The message received follows, and then {@link #leave}. */
    Entry end(long nanos, int flags, long endedRequest) {
        return stamp(TraceFormat.END, nanos).put(flags).put(endedRequest);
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
