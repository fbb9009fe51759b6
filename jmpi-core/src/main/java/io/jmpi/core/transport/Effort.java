package io.jmpi.core.transport;

/** How much bulk copying a poll should take on: whoever waits does the copying. */
public enum Effort {
    /** The caller waits, and only a frame of this transport can bring work. The poll may spin for a few microseconds. */
    IDLING,
    /** The caller has nothing else to do. */
    WAITING,
    /** The caller takes time from a computation, so it copies only what no waiting peer will. */
    HELPING,
    /** The caller is on its way out of a non-blocking call, and copies no bulk data. */
    PASSING
}
