package io.jmpi.fabric.join;

import java.io.Closeable;
import java.io.IOException;

/** For sockets and selectors whose contents nothing waits for. */
public final class Sockets {
    private Sockets() {}

    public static void discard(Closeable socket) {
        try {
            socket.close();
        } catch (IOException _) {
            // The descriptor is gone all the same.
        }
    }
}
