package io.jmpi.core.protocol;

import org.jspecify.annotations.Nullable;

/** Sends that wait for room, oldest first. The links live in the sends, so a cancelled one leaves in constant time. */
final class SendQueue {
    /** The others follow by {@code behind}. */
    @Nullable
    Send first;

    private @Nullable Send last;

    boolean isEmpty() {
        return first == null;
    }

    void add(Send send) {
        send.ahead = last;
        if (last == null) {
            first = send;
        } else {
            last.behind = send;
        }
        last = send;
    }

    /** Tells whether the send, which is in no other such queue, was there. */
    @SuppressWarnings("ReferenceEquality")
    boolean remove(Send send) {
        if (send.ahead == null && send != first) {
            return false;
        }
        if (send.ahead == null) {
            first = send.behind;
        } else {
            send.ahead.behind = send.behind;
        }
        if (send.behind == null) {
            last = send.ahead;
        } else {
            send.behind.ahead = send.ahead;
        }
        send.ahead = null;
        send.behind = null;
        return true;
    }
}
