package io.jmpi.fabric;

import io.jmpi.core.settings.Setting;
import java.util.List;

/** The settings of the transports between hosts. */
final class FabricSettings {
    static final Setting<String> PROVIDER = Setting.text(
            "jmpi.fabric.provider",
            "auto",
            "auto, none, verbs, cxi, efa, opx, psm3, tcp, sockets, or any libfabric name",
            "The libfabric provider. auto is that of the host's RDMA device if the job spans hosts, or else none, which is jmpi's own TCP. With jmpi.transport=fabric, tcp takes the place of none.");

    static final Setting<InterfaceFilter> INTERFACE =
            new Setting<>(
                    "jmpi.fabric.interface",
                    "auto",
                    "The network between hosts. It is used or the job fails. auto is the first that connects.") {
                @Override
                public String expected() {
                    return "auto, an interface such as ib0, or a subnet such as 10.1.0.0/16";
                }

                @Override
                protected InterfaceFilter parse(String text) {
                    return InterfaceFilter.parse(text);
                }
            };

    static final Setting<String> LIBRARY = Setting.text(
            "jmpi.fabric.library",
            "libfabric.so.1",
            "a file",
            "The libfabric library, version 1.17 or later. A bare name is looked for where the system's loader looks.");

    static final Setting<Long> EAGER_LIMIT = Setting.number(
            "jmpi.fabric.eager-limit",
            "256k",
            0,
            1 << 30,
            "The longest message, in bytes, that goes through the network before its receive is posted.");

    static final Setting<String> COALESCE = Setting.choice(
            "jmpi.fabric.coalesce",
            List.of("on", "off"),
            "Whether a quick run of small messages shares packets. Its end may wait 2 ms if the sender then computes.");

    static final Setting<Long> CONNECT_TIMEOUT = Setting.number(
            "jmpi.fabric.connect-timeout",
            "60",
            1,
            1_000_000,
            "Seconds for which a peer may fail to take a connection, or to join a job that has no launcher, before it counts as lost.");

    static final Setting<PortRange> PORTS =
            new Setting<>(
                    "jmpi.tcp.ports",
                    "any",
                    "The ports on which ranks listen with jmpi's TCP. Each rank of a host takes one.") {
                @Override
                public String expected() {
                    return "any, a port, or a range such as 20000-20099";
                }

                @Override
                protected PortRange parse(String text) {
                    return PortRange.parse(text);
                }
            };

    static final List<Setting<?>> ALL =
            List.of(PROVIDER, INTERFACE, LIBRARY, EAGER_LIMIT, COALESCE, CONNECT_TIMEOUT, PORTS);

    private FabricSettings() {}
}
