package io.jmpi.bench.compare;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps the contestants on this host and its loopback interface. */
final class Loopback {
    /** Variables by which a launcher or a library would find other hosts or interfaces. */
    private static final List<String> DROPPED_PREFIXES = List.of(
            "SLURM_",
            "PBS_",
            "LSB_",
            "PE_HOSTFILE",
            "LOADL_",
            "COBALT_",
            "HYDRA_HOST_FILE",
            "I_MPI_HYDRA_HOST_FILE",
            "OMPI_MCA_btl_tcp_if_",
            "OMPI_MCA_oob_tcp_if_",
            "JMPI_TRANSPORT",
            "JMPI_FABRIC_PROVIDER",
            "JMPI_FABRIC_INTERFACE");

    private static final List<String> INTERFACE_VARIABLES = List.of(
            "FI_TCP_IFACE",
            "FI_SOCKETS_IFACE",
            "UCX_NET_DEVICES",
            "HYDRA_IFACE",
            "OMPI_MCA_btl_tcp_if_include",
            "OMPI_MCA_oob_tcp_if_include");

    private static final String RAISE_LOOPBACK = "PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec \"$@\"";

    private final List<String> prefix;

    private Loopback(List<String> prefix) {
        this.prefix = prefix;
    }

    /** Finds out whether this user may make a network namespace: as root, or inside a user namespace. */
    static Loopback probe(Children children) {
        return Stream.of("-n", "-rn")
                .map(flags -> new Loopback(List.of("unshare", flags, "sh", "-c", RAISE_LOOPBACK, "sh")))
                .filter(candidate -> candidate.works(children))
                .findFirst()
                .orElse(new Loopback(List.of()));
    }

    private boolean works(Children children) {
        try {
            children.run(around(List.of("true")), Map.of());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    static void pin(Map<String, String> environment) {
        environment.keySet().removeIf(name -> DROPPED_PREFIXES.stream().anyMatch(name::startsWith));
        INTERFACE_VARIABLES.forEach(name -> environment.put(name, "lo"));
        environment.put("OMPI_MCA_orte_default_hostfile", "none");
    }

    boolean isPrivate() {
        return !prefix.isEmpty();
    }

    /** The command in a new network namespace, if there can be one. */
    List<String> around(List<String> command) {
        return Stream.concat(prefix.stream(), command.stream()).toList();
    }
}
