package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What planning allocates, which bounds what a plan keeps, grows with the logarithm of the job. */
class PlanGrowthTest {
    /** One array of ints by rank, or by host, passes this in the larger job. */
    private static final long MOST_BYTES_FOR_A_DOUBLING = 1024;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Those that have a step for each peer are left out, unless they work their steps out as they are read. */
    static Stream<Choice> choices() {
        return Choice.all().filter(choice -> switch (choice.collective()) {
            case BARRIER, BCAST, REDUCE, ALLREDUCE ->
                !choice.algorithm().matches("direct.*|star|ring|scatter-allgather");
            case ALLTOALL -> true;
            default -> false;
        });
    }

    @ParameterizedTest
    @MethodSource("choices")
    void planningAllocatesLittle(Choice choice) {
        Planner planner = choice.planner();
        // The circulant allreduce goes there and back, with two messages where its blocks wrap round.
        int rounds = choice.collective() == Collective.ALLREDUCE
                        && choice.algorithm().equals("circulant")
                ? 4
                : 1;
        for (int ranks : new int[] {4096, 100_000}) {
            long most = rounds * MOST_BYTES_FOR_A_DOUBLING * (Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1));
            for (int perHost : new int[] {1, 8}) {
                int[] labels =
                        IntStream.range(0, ranks).map(rank -> rank / perHost).toArray();
                for (boolean rdma : new boolean[] {false, true}) {
                    Hosts hosts = new Hosts(labels, false, rdma);
                    for (int rank : new int[] {0, ranks / 2, ranks - 1}) {
                        for (boolean usual : new boolean[] {true, false}) {
                            Call call = call(choice.collective(), rank, hosts, usual);
                            long bytes = allocated(planner, call);
                            assertTrue(
                                    bytes <= most,
                                    bytes + " bytes for rank " + rank + " of " + ranks + ", " + perHost + " a host");
                        }
                    }
                }
            }
        }
    }

    /** An unusual call is in place, with a program's own operator that does not commute. */
    private static Call call(Collective collective, int rank, Hosts hosts, boolean usual) {
        long count = collective == Collective.BARRIER ? 0 : 1;
        return new Call(collective, rank, hosts, 0, count, 8, !usual, usual, usual, null, null, null);
    }

    private static long allocated(Planner planner, Call call) {
        planner.plan(call); // loads the classes
        long before = THREADS.getCurrentThreadAllocatedBytes();
        planner.plan(call);
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }
}
