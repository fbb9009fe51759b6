package io.jmpi.core.protocol;

import io.jmpi.Status;
import java.util.Arrays;

/** One thread's recent statuses. A solver gets the same few again and again, and then allocates none. */
public final class StatusCache {
    private static final int SLOTS = 32;

    private final MessageStatus[] recent = new MessageStatus[SLOTS];

    public StatusCache() {
        Arrays.fill(recent, MessageStatus.EMPTY);
    }

    public Status of(int source, int tag, long count, long bytes) {
        int slot = (7 * source + tag) & (SLOTS - 1);
        MessageStatus status = recent[slot];
        if (!status.is(source, tag, count, bytes)) {
            status = new MessageStatus(source, tag, count, bytes, false);
            recent[slot] = status;
        }
        return status;
    }
}
