package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.NeighborOperations;
import io.jmpi.Neighborhood;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.TopologyComm;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A reference for the neighbourhood collectives: a numbered wire for each edge, known at both its ends. What a wire
 * carries follows from its number, so each rank works out alone what it must receive.
 */
record Wiring(List<Wire> incoming, List<Wire> outgoing) {
    /** Either end may be PROC_NULL. */
    record Wire(int number, int from, int to) {}

    private enum Form {
        ALLGATHER,
        ALLGATHERV,
        ALLTOALL,
        ALLTOALLV,
        ALLTOALLW
    }

    /** A rank's wires, in the order of the list. */
    static Wiring of(List<Wire> all, int rank) {
        return new Wiring(
                all.stream().filter(wire -> wire.to == rank).toList(),
                all.stream().filter(wire -> wire.from == rank).toList());
    }

    int[] sources() {
        return incoming.stream().mapToInt(Wire::from).toArray();
    }

    int[] destinations() {
        return outgoing.stream().mapToInt(Wire::to).toArray();
    }

    /** Runs every collective in every mode, with blocks of about {@code unit} ints. */
    void assertCollectives(TopologyComm comm, int unit) {
        assertArrayEquals(sources(), comm.neighborhood().sources());
        assertArrayEquals(destinations(), comm.neighborhood().destinations());
        for (Form form : Form.values()) {
            assertCollective(comm, form, unit);
        }
    }

    private void assertCollective(TopologyComm comm, Form form, int unit) {
        boolean gathers = form == Form.ALLGATHER || form == Form.ALLGATHERV;
        boolean even = form == Form.ALLGATHER || form == Form.ALLTOALL;
        List<Wire> sent = gathers ? List.of(new Wire(0, comm.rank(), 0)) : outgoing;
        Layout out = new Layout(sent, gathers, even, gathers || even ? 0 : 1, unit);
        Layout in = new Layout(incoming, gathers, even, even ? 0 : 2, unit);
        int[] source = new int[out.length];
        int[] target = new int[in.length];
        Buf<int[]> from = Buf.of(source);
        Buf<int[]> into = Buf.of(target);
        Neighborhood neighbors = comm.neighborhood();
        Runnable blocking = () -> {
            switch (form) {
                case ALLGATHER -> neighbors.allgather(from, into);
                case ALLGATHERV -> neighbors.allgatherv(from, into.blocks(in.counts, in.offsets));
                case ALLTOALL -> neighbors.alltoall(from, into);
                case ALLTOALLV ->
                    neighbors.alltoallv(from.blocks(out.counts, out.offsets), into.blocks(in.counts, in.offsets));
                case ALLTOALLW -> neighbors.alltoallw(out.slices(from), in.slices(into));
            }
        };
        Function<NeighborOperations<?>, Request> deferred = calls -> switch (form) {
            case ALLGATHER -> calls.allgather(from, into);
            case ALLGATHERV -> calls.allgatherv(from, into.blocks(in.counts, in.offsets));
            case ALLTOALL -> calls.alltoall(from, into);
            case ALLTOALLV -> calls.alltoallv(from.blocks(out.counts, out.offsets), into.blocks(in.counts, in.offsets));
            case ALLTOALLW -> calls.alltoallw(out.slices(from), in.slices(into));
        };
        try (PersistentRequest persistent = (PersistentRequest) deferred.apply(neighbors.persistent())) {
            for (int round = 0; round < 4; round++) {
                System.arraycopy(out.contents(round), 0, source, 0, source.length);
                Arrays.fill(target, Layout.UNTOUCHED);
                if (round == 0) {
                    blocking.run();
                } else if (round == 1) {
                    deferred.apply(neighbors.nonblocking()).await();
                } else {
                    persistent.start();
                    persistent.await();
                }
                assertArrayEquals(in.contents(round), target, form + " in round " + round + " on " + this);
            }
        }
    }

    /** Where the wires' blocks lie in a buffer. Uneven ones may be empty, and lie backwards if they have gaps. */
    private static final class Layout {
        static final int UNTOUCHED = -1;

        final int[] counts;
        final int[] offsets;
        final int length;
        private final List<Wire> wires;
        private final int[] keys;

        Layout(List<Wire> wires, boolean gathers, boolean even, int gap, int unit) {
            this.wires = wires;
            keys = wires.stream()
                    .mapToInt(wire -> gathers ? wire.from : wire.number)
                    .toArray();
            counts = Arrays.stream(keys)
                    .map(key -> even ? unit : unit * Math.floorMod(key + 1, 3))
                    .toArray();
            offsets = new int[keys.length];
            int end = 0;
            for (int turn = 0; turn < keys.length; turn++) {
                int block = gap == 0 ? turn : keys.length - 1 - turn;
                offsets[block] = end + gap;
                end = offsets[block] + counts[block];
            }
            length = end;
        }

        int[] contents(int round) {
            int[] all = new int[length];
            Arrays.fill(all, UNTOUCHED);
            for (int i = 0; i < keys.length; i++) {
                if (wires.get(i).from != Comm.PROC_NULL) {
                    System.arraycopy(pattern(1000L * round + keys[i], counts[i]), 0, all, offsets[i], counts[i]);
                }
            }
            return all;
        }

        List<Buf<int[]>> slices(Buf<int[]> all) {
            return IntStream.range(0, keys.length)
                    .mapToObj(i -> all.slice(offsets[i], counts[i]))
                    .toList();
        }
    }
}
