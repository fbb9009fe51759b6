package io.jmpi.tune.bound;

/** A set of routers that changes one router at a time, and the bounds that follow from what must enter it. */
final class Region {
    private final Traffic traffic;
    private final boolean[] inside;
    private int entering;
    private long senders;
    private long receivers;
    private long both;
    private long sendPorts;
    private long receivePorts;

    Region(Traffic traffic) {
        this.traffic = traffic;
        inside = new boolean[traffic.routers()];
    }

    /** Takes the router in, or puts it out. */
    void toggle(int router) {
        int sign = inside[router] ? -1 : 1;
        int change = 0;
        for (int channel : traffic.topology.entering(router)) {
            change += traffic.from[channel] != router && !inside[traffic.from[channel]] ? 1 : 0;
        }
        for (int channel : traffic.topology.leaving(router)) {
            change -= traffic.to[channel] != router && inside[traffic.to[channel]] ? 1 : 0;
        }
        inside[router] = !inside[router];
        entering += sign * change;
        senders += (long) sign * traffic.senders[router];
        receivers += (long) sign * traffic.receivers[router];
        both += (long) sign * traffic.both[router];
        sendPorts += (long) sign * traffic.senders[router] * traffic.ports[router];
        receivePorts += (long) sign * traffic.receivers[router] * traffic.ports[router];
    }

    /** A scatter sends in a message for each pair; a broadcast's message need enter only once. */
    int crossingBound() {
        long sendersOutside = traffic.problem.senders().size() - senders;
        return Traffic.steps(sendersOutside * (traffic.scatter ? receivers : Math.min(1, receivers)), entering);
    }

    /**
     * In the first step nobody has anything to forward. So a message that a receiver in here gets then has either taken
     * one of the entering channels for itself, or comes straight from a sender in here, which has only its ports and
     * gives each other receiver at most one. What is left must pass the receivers' ports in the later steps.
     */
    int firstStepBound() {
        long needed = traffic.problem.senders().size() * receivers - both;
        long fromInside = Math.min(sendPorts, senders * receivers - both);
        long inFirstStep = Math.min(receivePorts, entering + fromInside);
        return needed == 0 ? 0 : 1 + Traffic.steps(needed - inFirstStep, receivePorts);
    }
}
