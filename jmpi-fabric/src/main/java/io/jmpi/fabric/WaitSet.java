package io.jmpi.fabric;

/** What the helper thread sleeps on. {@link #sleep} runs on it and {@link #wake} anywhere, the rest under the engine's lock. */
interface WaitSet {
    /** Why a sleep ended. */
    enum Event {
        TIMEOUT,
        WAKE,
        TRAFFIC
    }

    /** Whether the wire can end a sleep at all. */
    boolean seesTraffic();

    /** Whether the wire has nothing to do before its next traffic. Only if it {@link #seesTraffic}. */
    boolean mayWait();

    /** Says whether traffic ends a sleep, present or future. It does so once. Only if it {@link #seesTraffic}. */
    void watchTraffic(boolean watched);

    Event sleep(int millis);

    /** Ends the present sleep, or else the next. */
    void wake();

    void close();
}
