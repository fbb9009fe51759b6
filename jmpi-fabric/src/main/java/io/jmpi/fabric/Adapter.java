package io.jmpi.fabric;

/**
 * An RDMA device, as the kernel describes it.
 *
 * @param interconnect the best provider for it
 * @param node its NUMA node, or -1
 * @param gigabits the speed of its fastest active port, or zero if that is unknown
 */
record Adapter(String name, Interconnect interconnect, boolean up, boolean iwarp, int node, int gigabits) {
    /** Providers add to the name, as in {@code efa_0-rdm}. */
    boolean carries(Offer offer) {
        return offer.device().equals(name) || offer.device().startsWith(name + "-");
    }

    /** Whether that provider can drive it. */
    boolean suits(Interconnect other) {
        return other == interconnect || (other == Interconnect.VERBS && interconnect.choosesDevice());
    }
}
