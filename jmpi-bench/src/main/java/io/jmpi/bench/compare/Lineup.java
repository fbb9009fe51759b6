package io.jmpi.bench.compare;

import io.jmpi.bench.compare.Column.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which libraries and floors take part, builds their programs, and names those that are left out. */
final class Lineup {
    private static final List<String> OPEN_MPI_ON_LIBFABRIC =
            List.of("--mca", "pml", "cm", "--mca", "mtl", "ofi", "--mca", "mtl_ofi_provider_include", "tcp;ofi_rxm");
    /** Naming osc also lifts Debian's ban on the one component that takes windows over TCP. */
    private static final List<String> OPEN_MPI_ON_OWN_TCP =
            List.of("--mca", "pml", "ob1", "--mca", "btl", "tcp,self", "--mca", "osc", "^sm");

    private final Comparison comparison;
    private final Children children;
    private final Loopback loopback;
    private final Consumer<String> notices;
    private final boolean crowded;
    private final Map<String, String> variables = new HashMap<>(Map.of(
            // In a user namespace, everyone is root.
            "OMPI_ALLOW_RUN_AS_ROOT", "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
            // Huge pages for the C buffers too, as a JVM's heap has.
            "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"));
    private final Map<String, Integer> familySizes = new HashMap<>();
    private final List<Column> libraries = new ArrayList<>();
    private final List<Column> tcpFloors = new ArrayList<>();
    private final List<Column> copyFloors = new ArrayList<>();

    Lineup(Comparison comparison, Children children, Loopback loopback, Consumer<String> notices) {
        this.comparison = comparison;
        this.children = children;
        this.loopback = loopback;
        this.notices = notices;
        crowded = comparison.ranks() > Runtime.getRuntime().availableProcessors();
        variables.putAll(comparison.carrier().jmpiVariables());
    }

    /** The C libraries, jmpi, and the floors that have a figure for one of the rows. */
    List<Column> columns(List<CLibrary> candidates) throws IOException {
        for (CLibrary library : candidates) {
            add(library);
        }
        if (libraries.isEmpty()) {
            throw new IOException("no C MPI is left to compare with; this takes Open MPI");
        }
        List<Column> all = new ArrayList<>(libraries);
        List<String> jmpi = new ArrayList<>(comparison.jmpiexec());
        jmpi.addAll(List.of(
                "-n",
                String.valueOf(comparison.ranks()),
                comparison.set().mainClass.getName()));
        all.add(new Column("jmpi", Role.JMPI, comparison.version(), _ -> true, row -> figure(jmpi, row.name())));
        if (tcpFloors.isEmpty() && comparison.carrier() != Carrier.OWN_TCP) {
            notices.accept("skipping the floor openmpi-tcp: it takes Open MPI");
        }
        all.addAll(tcpFloors);
        if (comparison.rows().stream().anyMatch(Row::isLatency)) {
            fabricFloor().ifPresent(all::add);
            all.addAll(copyFloors);
        }
        return all;
    }

    private void add(CLibrary library) throws IOException {
        String version = library.version(children);
        boolean hydra = version.contains("HYDRA");
        boolean openMpi = version.contains("Open MPI") || version.contains("OpenRTE");
        String family = hydra ? "mpich" : openMpi ? "openmpi" : "mpi";
        int number = familySizes.merge(family, 1, Integer::sum);
        String name = number == 1 ? family : family + "-" + number;
        Carrier carrier = comparison.carrier();
        if ((carrier.isTcp() && !openMpi) || (crowded && hydra)) {
            notices.accept("skipping " + name + ": "
                    + (carrier.isTcp() ? "it has no one switch for TCP" : "it spins when ranks share a core"));
            return;
        }
        String description = library.mpicc() + "; "
                + version.lines()
                        .limit(2)
                        .map(String::strip)
                        .collect(Collectors.joining(" "))
                        .replaceAll("\\s+", " ")
                        .strip();
        Path program = library.build(comparison.set(), name, children);
        List<String> placement =
                hydra ? List.of("-bind-to", "core") : openMpi && crowded ? List.of("--oversubscribe") : List.of();
        if (openMpi && tcpFloors.isEmpty() && carrier != Carrier.OWN_TCP) {
            List<String> tcp = command(library, placement, OPEN_MPI_ON_OWN_TCP, program);
            tcpFloors.add(
                    new Column(name + "-tcp", Role.FLOOR, description, _ -> true, row -> figure(tcp, row.name())));
        }
        List<String> transport = switch (carrier) {
            case SHARED_MEMORY -> List.of();
            case LIBFABRIC_TCP -> OPEN_MPI_ON_LIBFABRIC;
            case OWN_TCP -> OPEN_MPI_ON_OWN_TCP;
        };
        List<String> job = command(library, placement, transport, program);
        if (carrier == Carrier.LIBFABRIC_TCP && !startsOnLibfabric(name, job)) {
            return;
        }
        libraries.add(new Column(name, Role.C_LIBRARY, description, _ -> true, row -> figure(job, row.name())));
        if (copyFloors.isEmpty()) {
            copyFloors.add(new Column(
                    "memcpy",
                    Role.FLOOR,
                    "memcpy on one core",
                    Row::isLatency,
                    row -> figure(job, "memcpy-" + row.bytes())));
        }
    }

    /** Not every build of Open MPI has the component. */
    private boolean startsOnLibfabric(String name, List<String> job) {
        try {
            children.run(loopback.around(job), variables);
            return true;
        } catch (IOException e) {
            notices.accept("skipping " + name + ", which does not start on libfabric: " + e.getMessage());
            return false;
        }
    }

    private Optional<Column> fabricFloor() {
        Optional<Path> found = CLibrary.program("fi_pingpong");
        if (found.isEmpty() || !loopback.isPrivate()) {
            notices.accept("skipping the floor libfabric: "
                    + (found.isEmpty()
                            ? "found no fi_pingpong on the PATH (on Debian: libfabric-bin)"
                            : "outside a namespace, fi_pingpong would take a client from any address"));
            return Optional.empty();
        }
        FabricFloor meter = new FabricFloor(found.get(), children, loopback);
        return Optional.of(new Column("libfabric", Role.FLOOR, found.get() + " on tcp", Row::isLatency, meter));
    }

    private List<String> command(CLibrary library, List<String> placement, List<String> transport, Path program) {
        List<String> words = new ArrayList<>(List.of(library.mpiexec().toString()));
        words.addAll(placement);
        words.addAll(transport);
        words.addAll(List.of("-n", String.valueOf(comparison.ranks()), program.toString()));
        return words;
    }

    private double figure(List<String> job, String row) throws IOException {
        List<String> command = Stream.concat(job.stream(), Stream.of(row)).toList();
        return children.run(loopback.around(command), variables)
                .lines()
                .filter(line -> line.matches(row + "\t\\d+(\\.\\d+)?\t.*"))
                .map(line -> Double.valueOf(line.split("\t", -1)[1]))
                .findFirst()
                .orElseThrow(() -> new IOException("it printed no figure"));
    }
}
