package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import java.util.List;

/**
 * One instruction of a simulated rank. Peers are ranks of the whole job. A message matches the earliest receive with its
 * context, source and tag; tags below 0 belong to collectives. A request is a number of the program's choosing, from 0
 * up, which names an operation until the rank has waited for it.
 */
public sealed interface Action {
    /** In place of a request: the rank waits for the operation at once. */
    int BLOCKING = -1;

    record Compute(double seconds) implements Action {}

    /** The path lists the routers on the way, or is empty to leave them to the network. */
    record Send(int request, int context, int peer, int tag, long bytes, Step.SendProtocol protocol, List<Integer> path)
            implements Action {
        public Send(int request, int context, int peer, int tag, long bytes) {
            this(request, context, peer, tag, bytes, Step.SendProtocol.STANDARD, List.of());
        }

        Send along(List<Integer> routers) {
            return new Send(request, context, peer, tag, bytes, protocol, routers);
        }
    }

    /** The rank combines {@code combinedBytes} of the message with its own data, once it has waited for it. */
    record Receive(int request, int context, int peer, int tag, long combinedBytes) implements Action {
        public Receive(int request, int context, int peer, int tag) {
            this(request, context, peer, tag, 0);
        }
    }

    /**
     * This rank's part in a collective, which proceeds beside the rank unless it blocks. The members start a context's
     * collectives in the same order.
     *
     * @param members the job's rank for each rank that the schedule names
     */
    record Collective(int request, int context, List<Integer> members, Schedule schedule, int elementBytes)
            implements Action {}

    /** Passes at once if the rank has waited for the request before. */
    record Wait(int request) implements Action {}

    /** Waits for each request in the order of their starts. The end of a program does this too. */
    record WaitAll() implements Action {}

    /** Waits until every rank has come to its next one, and costs nothing: a common clock, which no real job has. */
    record Align() implements Action {}
}
