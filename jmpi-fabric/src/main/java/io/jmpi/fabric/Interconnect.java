package io.jmpi.fabric;

import org.jspecify.annotations.Nullable;

/** The providers that drive an RDMA device, in the order in which {@code auto} tries them. */
enum Interconnect {
    /** HPE Slingshot. */
    CXI("cxi", "HPE's (`module load libfabric`)"),
    /** AWS's Elastic Fabric Adapter. */
    EFA("efa", "that of AWS's EFA installer (/opt/amazon/efa)"),
    /** Omni-Path. */
    OPX("opx", "Cornelis's"),
    /** Intel's Ethernet adapters. */
    PSM3("psm3", "that of Intel's Ethernet Fabric Suite"),
    /** InfiniBand, RoCE and iWARP. */
    VERBS(Offer.VERBS, "the system's");

    /** As libfabric names it, with its layers. */
    final String provider;

    /** Which libfabric has it. */
    final String source;

    Interconnect(String provider, String source) {
        this.provider = provider;
        this.source = source;
    }

    /** Null for a provider that needs no such device. Layers do not matter. */
    static @Nullable Interconnect of(String provider) {
        for (Interconnect each : values()) {
            if (Offer.coreOf(each.provider).equals(Offer.coreOf(provider))) {
                return each;
            }
        }
        return null;
    }

    /** Whether the provider itself spreads processes over the devices, by NUMA node. */
    boolean choosesDevice() {
        return this == OPX || this == PSM3;
    }
}
