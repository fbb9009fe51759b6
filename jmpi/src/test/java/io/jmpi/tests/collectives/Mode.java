package io.jmpi.tests.collectives;

import io.jmpi.Comm;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.util.function.Function;

/** The three ways to run a collective. */
enum Mode {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT;

    /** The buffers must be filled by {@code fill}, which runs again before a persistent request's second start. */
    void run(Comm comm, Runnable fill, Runnable blocking, Function<Operations<?>, Request> request, Runnable check) {
        if (this == PERSISTENT) {
            try (PersistentRequest persistent = (PersistentRequest) request.apply(comm.persistent())) {
                for (int start = 0; start < 2; start++) {
                    fill.run();
                    persistent.start();
                    persistent.await();
                    check.run();
                }
            }
            return;
        }
        fill.run();
        if (this == BLOCKING) {
            blocking.run();
        } else {
            request.apply(comm.nonblocking()).await();
        }
        check.run();
    }
}
