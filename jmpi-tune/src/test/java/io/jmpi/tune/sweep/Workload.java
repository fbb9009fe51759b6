package io.jmpi.tune.sweep;

import io.jmpi.collectives.Catalogue;
import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Step;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.PlannedCollective;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * What some ranks must do whatever the others do: the time for which each is busy, and the bytes through each host's link. So it
 * bounds a collective's time from below, without planning all ranks.
 */
final class Workload {
    private final Point point;
    private final Hosts hosts;
    private final String algorithm;
    private final Map<Integer, long[]> bytesByHost = new HashMap<>();
    private double seconds;
    private long mostSends;
    private long longestSend;
    private int mostPeers;
    private long longestBurst = 1;

    Workload(Point point, String algorithm) {
        this.point = point;
        this.algorithm = algorithm;
        hosts = point.layout().table(point.costs());
    }

    /** Each rank at most once. */
    void add(int rank) {
        Costs costs = point.costs();
        Call call = PlannedCollective.callOf(point.collective(), point.bytes(), hosts, rank);
        long[] outAndIn = bytesByHost.computeIfAbsent(hosts.hostOf(rank), _ -> new long[2]);
        BitSet peers = new BitSet();
        long sends = 0;
        long burst = 0;
        double busy = 0;
        for (Step step : Catalogue.plan(algorithm, call, Tuning.DEFAULT).steps()) {
            Effect effect = Effect.of(step, call);
            boolean local = effect.peer() < 0 || hosts.hostOf(effect.peer()) == hosts.hostOf(rank);
            burst = step instanceof Step.Await || step instanceof Step.AwaitAll ? 0 : burst;
            if (step instanceof Step.Send) {
                longestBurst = Math.max(longestBurst, ++burst);
                sends++;
                longestSend = Math.max(longestSend, effect.moved());
                peers.set(effect.peer());
                busy += costs.toSend(local);
                outAndIn[0] += local ? 0 : effect.moved();
            } else if (effect.peer() >= 0) {
                busy += costs.toReceive(local, effect.worked());
                outAndIn[1] += local ? 0 : effect.moved();
            } else {
                busy += costs.toCopy(effect.worked());
            }
        }
        seconds = Math.max(Math.max(seconds, busy), Math.max(outAndIn[0], outAndIn[1]) / costs.bandwidth());
        mostSends = Math.max(mostSends, sends);
        mostPeers = Math.max(mostPeers, peers.cardinality());
    }

    double seconds() {
        return seconds;
    }

    /** Whether so many ranks like these can start messages faster than their host's link takes them. */
    boolean floodsLink(int ranks) {
        return ranks * longestSend / point.costs().bandwidth() > point.costs().overhead();
    }

    /** Of the whole collective, if all ranks are like the busiest so far. */
    long messages() {
        return mostSends * hosts.ranks();
    }

    /** How often a rank's messages in flight are replaced by new ones. */
    long generations() {
        return Math.ceilDiv(mostSends, longestBurst);
    }

    /** Likewise, the pairs of a sender and a receiver. */
    long connections() {
        return (long) mostPeers * hosts.ranks();
    }
}
