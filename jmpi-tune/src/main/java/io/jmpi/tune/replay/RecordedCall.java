package io.jmpi.tune.replay;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.tune.trace.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's arguments to a collective. Equal ones have equal schedules. {@code rank} counts within the communicator. */
record RecordedCall(
        int comm,
        int rank,
        Collective collective,
        int root,
        long count,
        int elementBytes,
        boolean commutative,
        @Nullable Extents inputBlocks,
        @Nullable Extents outputBlocks) {
    static RecordedCall of(Event.CollectiveCall event, int rank) {
        int elementBytes = Math.max(1, event.elementBytes());
        return new RecordedCall(
                event.comm(),
                rank,
                event.collective(),
                event.root(),
                event.bytes() / elementBytes,
                elementBytes,
                event.commutative(),
                blocks(event.inputBytes(), elementBytes),
                blocks(event.outputBytes(), elementBytes));
    }

    private static @Nullable Extents blocks(List<Long> bytes, int elementBytes) {
        return bytes.isEmpty()
                ? null
                : Extents.packed(
                        bytes.stream().mapToLong(block -> block / elementBytes).toArray());
    }

    /** Not in place, which changes no message. */
    Call on(Hosts hosts) {
        return new Call(
                collective, rank, hosts, root, count, elementBytes, false, commutative, inputBlocks, outputBlocks);
    }
}
