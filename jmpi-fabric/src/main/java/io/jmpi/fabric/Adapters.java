package io.jmpi.fabric;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The RDMA devices of a host, and the providers that they call for. It loads no library. */
final class Adapters {
    private static final String VERBS_CLASS = "/sys/class/infiniband";
    private static final String CXI_CLASS = "/sys/class/cxi";

    private final KernelFiles files;
    private final List<Adapter> all = new ArrayList<>();

    Adapters(KernelFiles files) {
        this.files = files;
        for (String name : files.list(CXI_CLASS)) {
            all.add(readCxi(name));
        }
        for (String name : files.list(VERBS_CLASS)) {
            all.add(readVerbs(name));
        }
    }

    static boolean exist(KernelFiles files) {
        return !files.list(VERBS_CLASS).isEmpty() || !files.list(CXI_CLASS).isEmpty();
    }

    /** It has no ports, so its Ethernet interface stands for its link. A container may see none. */
    private Adapter readCxi(String name) {
        String device = CXI_CLASS + "/" + name + "/device";
        boolean up = true;
        for (String link : files.list(device + "/net")) {
            up &= !files.read(device + "/net/" + link + "/operstate").equals("down");
        }
        return new Adapter(name, Interconnect.CXI, up, false, files.number(device + "/numa_node", -1), 0);
    }

    private Adapter readVerbs(String name) {
        String folder = VERBS_CLASS + "/" + name;
        boolean up = false;
        int gigabits = 0;
        for (String port : files.list(folder + "/ports")) {
            if (files.read(folder + "/ports/" + port + "/state").contains("ACTIVE")) {
                up = true;
                gigabits = Math.max(gigabits, files.number(folder + "/ports/" + port + "/rate", 0));
            }
        }
        boolean iwarp = files.read(folder + "/node_type").endsWith("RNIC");
        // By the driver, since udev renames devices. psm3 needs datagrams, which iWARP lacks.
        Interconnect interconnect = switch (files.field(folder + "/device/uevent", "DRIVER=")) {
            case "efa" -> Interconnect.EFA;
            case "hfi1" -> Interconnect.OPX;
            case "ice", "idpf" -> iwarp ? Interconnect.VERBS : Interconnect.PSM3;
            default -> Interconnect.VERBS;
        };
        return new Adapter(name, interconnect, up, iwarp, files.number(folder + "/device/numa_node", -1), gigabits);
    }

    List<String> names() {
        return namesOf(all);
    }

    /** Those that are up, and that the provider can drive. */
    List<Adapter> usableBy(Interconnect interconnect) {
        return all.stream()
                .filter(adapter -> adapter.up() && adapter.suits(interconnect))
                .toList();
    }

    @Nullable
    Adapter of(Offer offer) {
        return all.stream()
                .filter(adapter -> adapter.carries(offer))
                .findFirst()
                .orElse(null);
    }

    boolean isSoftIwarp(Offer offer) {
        Adapter adapter = of(offer);
        return adapter != null
                && files.read(VERBS_CLASS + "/" + adapter.name() + "/node_desc").startsWith("Software iWARP");
    }

    /** What {@code auto} tries, in order. Devices that are down count only if all are, so that the failure is explained. */
    List<Interconnect> interconnects() {
        boolean anyIsUp = all.stream().anyMatch(Adapter::up);
        Set<Interconnect> wanted = EnumSet.noneOf(Interconnect.class);
        for (Adapter adapter : all) {
            if (adapter.up() || !anyIsUp) {
                wanted.add(adapter.interconnect());
            }
        }
        // Beside another maker's RDMA device, an Intel Ethernet adapter is for management or storage.
        if (wanted.contains(Interconnect.VERBS)) {
            wanted.remove(Interconnect.PSM3);
        } else if (anyIsUp && !usableBy(Interconnect.VERBS).isEmpty()) {
            wanted.add(Interconnect.VERBS);
        }
        return List.copyOf(wanted);
    }

    /** Why libfabric offers nothing of this provider here, as sentences with the cure. */
    String whyNotOffered(Interconnect interconnect) {
        String core = Offer.coreOf(interconnect.provider);
        List<Adapter> suited =
                all.stream().filter(adapter -> adapter.suits(interconnect)).toList();
        if (suited.isEmpty()) {
            return "There is no RDMA device for " + core + " in "
                    + (interconnect == Interconnect.CXI ? CXI_CLASS : VERBS_CLASS)
                    + ". Load the adapter's driver, or set " + FabricSettings.PROVIDER.variable() + "=tcp.";
        }
        String names = String.join(", ", namesOf(suited));
        if (usableBy(interconnect).isEmpty()) {
            return "No port of " + names + " is active. Bring its link up (see `rdma link` or `ip link`); InfiniBand"
                    + " and Omni-Path also need a subnet manager.";
        }
        if (interconnect != Interconnect.VERBS) {
            return "libfabric does not offer " + core + " for " + names + ". Name a libfabric that has that provider,"
                    + " such as " + interconnect.source + ", in " + FabricSettings.LIBRARY.variable()
                    + ", and check that `fi_info -p " + core + "` lists the device.";
        }
        if (!files.isWritable("/dev/infiniband/rdma_cm")) {
            return "/dev/infiniband/rdma_cm cannot be opened. Run `modprobe rdma_ucm`, and pass /dev/infiniband into"
                    + " a container.";
        }
        return "libfabric finds no IP address for " + names + ". Give its network interface one (IPoIB, on"
                + " InfiniBand), install its user-space driver (ibverbs-providers or rdma-core), and check that"
                + " `fi_info -p verbs` lists it.";
    }

    private static List<String> namesOf(List<Adapter> adapters) {
        return adapters.stream().map(Adapter::name).toList();
    }
}
