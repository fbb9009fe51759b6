package io.jmpi.core.window;

import io.jmpi.core.operation.Service;

/** The messages on a window's private communicator. Replies match their requests by order alone. */
final class Tags {
    static final int ORDER = Service.REQUEST_TAG;
    static final int BODY = ORDER + 1;
    static final int REPLY = ORDER + 2;

    /** Not a reply, because later orders may be answered before it. */
    static final int GRANT = ORDER + 3;

    static final int POSTED = ORDER + 4;
    static final int COMPLETED = ORDER + 5;

    /** Orders that the target carries out in its fence. */
    static final int BATCH = ORDER + 6;

    /** Never sent: see {@link io.jmpi.core.operation.RemoteWindow#over}. */
    static final int UNUSED = ORDER + 7;

    private Tags() {}
}
