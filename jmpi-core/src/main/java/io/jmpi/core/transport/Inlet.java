package io.jmpi.core.transport;

/**
 * The frames of one peer, for a caller that looks at the next one itself instead of polling the whole transport. Under
 * the engine's lock, and not during a poll. All but {@link #hasFrame} need a frame to be there.
 */
public interface Inlet {
    boolean hasFrame();

    /** The payload's length if the frame has this kind and first word, and that length as its second word; else -1. */
    int lengthIf(int kind, long first);

    /** Copies the payload, of that length, into an array, and consumes the frame. */
    void take(Object array, long offset, int bytes);
}
