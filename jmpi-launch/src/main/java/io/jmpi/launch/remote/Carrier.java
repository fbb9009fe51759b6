package io.jmpi.launch.remote;

import java.io.IOException;

/** The process or socket through which a parent has a {@link Link} to its child. */
interface Carrier {
    /** Makes carriers, without waiting for a host. */
    interface Factory {
        Carrier open(Target target) throws IOException;

        static Factory of(JobSecret secret) {
            return target -> target.way() == Target.Way.CALL
                    ? new SocketCarrier(target.address(), secret)
                    : new ShellCarrier(target, secret);
        }
    }

    /** Waits until the agent is there. */
    Link connect() throws IOException;

    /** After the link has ended. It may take a moment. */
    String whyGone();

    /** Asks it to end, which also ends a {@link #connect} that is under way. */
    void cancel();

    /** Ends it, whatever state it is in. */
    void cut();

    /** Once the link has ended in both directions: waits until the host has cleaned up, if that can be seen. */
    void awaitEnd() throws InterruptedException;
}
