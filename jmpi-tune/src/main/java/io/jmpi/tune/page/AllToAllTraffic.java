package io.jmpi.tune.page;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.util.List;

/** The blocks that ranks address to each other in all-to-all calls, whichever way an algorithm then carries them. */
final class AllToAllTraffic {
    private AllToAllTraffic() {}

    static boolean occursIn(Summary summary) {
        return summary.collectives().stream().anyMatch(use -> isAllToAll(use.collective()));
    }

    static HeatMap of(Trace trace) throws IOException {
        HeatMap map = new HeatMap(trace.ranks().size(), "block");
        for (Trace.Rank rank : trace.ranks()) {
            trace.read(rank.rank(), event -> {
                if (event instanceof Event.CollectiveCall call
                        && isAllToAll(call.collective())
                        && call.span().outcome() != Event.Outcome.THREW) {
                    add(map, rank.rank(), trace.communicators().get(call.comm()).members(), call);
                }
            });
        }
        return map;
    }

    private static void add(HeatMap map, int from, List<Integer> members, Event.CollectiveCall call) {
        List<Long> blocks = call.inputBytes();
        for (int member = 0; member < members.size(); member++) {
            long bytes = member < blocks.size() ? blocks.get(member) : call.bytes();
            int to = members.get(member);
            if (bytes > 0 && to != from) {
                map.add(from, to, 1, bytes);
            }
        }
    }

    private static boolean isAllToAll(Collective collective) {
        return collective == Collective.ALLTOALL || collective == Collective.ALLTOALLV;
    }
}
