package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topology;
import java.util.List;
import java.util.Map;

/** A topology with its routes and costs. Immutable, so any number of runs can share it, at once too. */
public final class Network {
    private final Topology topology;
    private final Routes routes;
    private final boolean allPorts;
    private final Costs costs;
    private final Map<Integer, Double> sendingRates;

    /** Without {@code allPorts}, a CPU reaches its router through one port each way, as fast as a channel. */
    public Network(Topology topology, Routing routing, boolean allPorts, Costs costs) {
        this(topology, routing.on(topology), allPorts, costs, Map.of());
    }

    private Network(
            Topology topology, Routes routes, boolean allPorts, Costs costs, Map<Integer, Double> sendingRates) {
        this.sendingRates = sendingRates;
        this.topology = topology;
        this.routes = routes;
        this.allPorts = allPorts;
        this.costs = costs;
    }

    /** Keeps the routes, which may have been dear to find. */
    public Network with(Costs others) {
        return new Network(topology, routes, allPorts, others, sendingRates);
    }

    /** The channels that leave each of these routers get its rate, in bytes a second. */
    public Network withSendingRates(Map<Integer, Double> byRouter) {
        return new Network(topology, routes, allPorts, costs, Map.copyOf(byRouter));
    }

    double rateOf(int channel) {
        return sendingRates.isEmpty()
                ? costs.bandwidth()
                : sendingRates.getOrDefault(topology.channels().get(channel).from(), costs.bandwidth());
    }

    public Topology topology() {
        return topology;
    }

    public Costs costs() {
        return costs;
    }

    /** The numbers of the channels from one router with CPUs to another. */
    public int[] route(int fromRouter, int toRouter) {
        return routes.between(fromRouter, toRouter);
    }

    boolean allPorts() {
        return allPorts;
    }

    /** The channels of a path of routers that is to join two CPUs. */
    int[] channelsOf(List<Integer> path, int fromCpu, int toCpu) {
        int from = topology.routerOf(fromCpu);
        int to = topology.routerOf(toCpu);
        if (path.isEmpty() || path.getFirst() != from || path.getLast() != to) {
            throw new IllegalArgumentException("the path " + path + " does not lead from CPU " + fromCpu + " on router "
                    + from + " to CPU " + toCpu + " on router " + to);
        }
        int[] channels = new int[path.size() - 1];
        for (int hop = 0; hop < channels.length; hop++) {
            channels[hop] = topology.channel(path.get(hop), path.get(hop + 1));
            if (channels[hop] < 0) {
                throw new IllegalArgumentException("the path " + path + " needs the link " + path.get(hop) + " -> "
                        + path.get(hop + 1) + ", which " + topology.name() + " lacks");
            }
        }
        return channels;
    }
}
