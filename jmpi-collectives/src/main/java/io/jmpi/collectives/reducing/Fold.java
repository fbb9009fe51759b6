package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Combines one message from each of several peers with this rank's operand. They combine in the order given, never in
 * that of arrival, and a lower rank's goes on the left.
 *
 * <p>A message that is combined as it arrives needs no temporary memory, but must wait for the one before it. Where
 * that wait costs more than a copy, later messages are received ahead of their turn, into scratch memory.
 */
final class Fold {
    private static final long SHORT_BYTES = 4 << 10;
    private static final long MOST_STAGED_BYTES = 8 << 20;

    /** Without a landing place, the receive has not started. */
    private record Operand(int peer, @Nullable Slice landing, int receive) {}

    private final Draft draft;
    private final Slice own;
    private final Slice into;
    private final boolean stages;
    private final List<Operand> later = new ArrayList<>();
    private int firstReceive = -1;

    Fold(Draft draft, Slice own, Slice into) {
        this.draft = draft;
        this.own = own;
        this.into = into;
        Hosts hosts = draft.call.hosts();
        stages = hosts.crowded() || hosts.count() > 1 || bytes() <= SHORT_BYTES;
    }

    /** Adds every other rank, outwards from this one, which keeps rank order. */
    void addAllPeers() {
        for (int peer = draft.call.rank() - 1; peer >= 0; peer--) {
            add(peer);
        }
        for (int peer = draft.call.rank() + 1; peer < draft.call.size(); peer++) {
            add(peer);
        }
    }

    void add(int peer) {
        if (firstReceive < 0) {
            firstReceive = draft.steps.receiveReduce(peer, own, into, isLeft(peer));
        } else if (stages && (later.size() + 1) * bytes() <= MOST_STAGED_BYTES) {
            Slice landing = draft.steps.scratch(own.count());
            later.add(new Operand(peer, landing, draft.steps.receive(peer, landing)));
        } else {
            later.add(new Operand(peer, null, -1));
        }
    }

    /** Waits until the result is complete. */
    void finish() {
        Schedule.Builder steps = draft.steps;
        if (firstReceive < 0) {
            steps.copy(own, into);
            return;
        }
        steps.await(firstReceive);
        for (Operand operand : later) {
            Slice landing = operand.landing();
            if (landing == null) {
                steps.await(steps.receiveReduce(operand.peer(), into, into, isLeft(operand.peer())));
            } else {
                steps.await(operand.receive());
                draft.combine(landing, into, into, isLeft(operand.peer()));
            }
        }
    }

    private boolean isLeft(int peer) {
        return peer < draft.call.rank();
    }

    private long bytes() {
        return own.count() * draft.call.elementBytes();
    }
}
