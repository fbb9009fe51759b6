package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Hosts;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The CPU of each rank. No two ranks share one. */
public record Mapping(List<Integer> cpus) {
    public Mapping {
        cpus = List.copyOf(cpus);
        Set<Integer> taken = new HashSet<>();
        for (int cpu : cpus) {
            if (!taken.add(cpu)) {
                throw new IllegalArgumentException("the mapping gives CPU " + cpu + " to two ranks");
            }
        }
        if (cpus.isEmpty()) {
            throw new IllegalArgumentException("the mapping has no ranks");
        }
    }

    /** Rank r on CPU r, which fills one router after another. */
    public static Mapping block(Topology topology, int ranks) {
        return new Mapping(first(topology, ranks).boxed().toList());
    }

    /** Deals the ranks to the routers in turn. */
    public static Mapping cyclic(Topology topology, int ranks) {
        int routers = topology.hostRouters();
        return new Mapping(first(topology, ranks)
                .mapToObj(rank -> rank % routers * topology.cpusPerRouter() + rank / routers)
                .toList());
    }

    public static Mapping random(Topology topology, int ranks, long seed) {
        List<Integer> all = new ArrayList<>(block(topology, topology.cpus()).cpus);
        Collections.shuffle(all, new Random(seed));
        return new Mapping(first(topology, ranks).mapToObj(all::get).toList());
    }

    /** From each rank's router. */
    public static Mapping onRouters(Topology topology, List<Integer> routers) {
        int[] taken = new int[topology.hostRouters()];
        List<Integer> cpus = new ArrayList<>();
        for (int router : routers) {
            if (router >= taken.length) {
                throw new IllegalArgumentException("the mapping needs host " + router + ", but " + topology.name()
                        + " has hosts 0 to " + (taken.length - 1));
            } else if (taken[router] == topology.cpusPerRouter()) {
                throw new IllegalArgumentException("the mapping needs --cpus-per-router "
                        + Collections.frequency(routers, router) + " for host " + router);
            }
            cpus.add(router * topology.cpusPerRouter() + taken[router]++);
        }
        return new Mapping(cpus);
    }

    private static IntStream first(Topology topology, int ranks) {
        if (ranks > topology.cpus()) {
            throw new IllegalArgumentException(
                    ranks + " ranks do not fit on the " + topology.cpus() + " CPUs of " + topology.name());
        }
        return IntStream.range(0, ranks);
    }

    public int ranks() {
        return cpus.size();
    }

    /** The layout as a planner sees it: a router is a host. */
    public Hosts hosts(Network network) {
        Topology topology = network.topology();
        return new Hosts(
                IntStream.of(cpusOn(topology)).map(topology::routerOf).toArray(),
                false,
                network.costs().rdma());
    }

    int[] cpusOn(Topology topology) {
        for (int cpu : cpus) {
            if (cpu < 0 || cpu >= topology.cpus()) {
                throw new IllegalArgumentException("CPU " + cpu + " is out of range: " + topology.name()
                        + " has CPUs 0 to " + (topology.cpus() - 1));
            }
        }
        return cpus.stream().mapToInt(Integer::intValue).toArray();
    }
}
