package io.jmpi.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

/** libfabric's providers beyond those of {@link Transport}, which every test of a transport would otherwise run on. */
public enum Provider {
    SHM("shm"),
    SHM_LIBFABRIC2("shm"),
    RXD("udp;ofi_rxd"),
    RXD_LIBFABRIC2("udp;ofi_rxd"),
    /** Over sockets, in the libfabric that JMPITEST_LIBFABRIC_PSM3 names. Neither Debian nor conda-forge builds it. */
    PSM3("psm3"),
    /** The system's tcp, which {@code posing_fabric.c} gives that provider's name and modes. */
    POSING_AS_CXI("cxi"),
    POSING_AS_EFA("efa"),
    POSING_AS_OPX("opx"),
    POSING_AS_PSM3("psm3");

    /** psm3 takes only an interface whose link is up, which loopback's never is. */
    private static final String OWN_LINK = """
            set -e
            PATH=$PATH:/usr/sbin:/sbin
            mount -t sysfs sys /sys
            ip link add near type veth peer name far
            ip address add 192.0.2.1/24 dev near
            for link in lo near far; do ip link set $link up; done
            exec "$@"
            """;

    /** The value of {@code jmpi.fabric.provider}. */
    public final String setting;

    Provider(String setting) {
        this.setting = setting;
    }

    /** Its name without its layers. */
    public String core() {
        return setting.split(";", -1)[0];
    }

    /** The job on this provider, held to loopback or to a network of its own. */
    public Command command(Job job) {
        Command command = job.command().env(environment());
        return this == PSM3 ? command.prefix("unshare", "-rnm", "sh", "-c", OWN_LINK, "sh") : command;
    }

    /** The variables that select it. */
    public Map<String, String> environment() {
        Map<String, String> variables =
                new HashMap<>((name().endsWith("LIBFABRIC2") ? Transport.TCP_LIBFABRIC2 : Transport.TCP).environment());
        variables.put("JMPI_FABRIC_PROVIDER", setting);
        if (this == PSM3) {
            String library = System.getenv().getOrDefault("JMPITEST_LIBFABRIC_PSM3", "");
            Assumptions.assumeTrue(Files.isRegularFile(Path.of(library)), "runs with JMPITEST_LIBFABRIC_PSM3");
            variables.putAll(Map.of("JMPI_FABRIC_LIBRARY", library, "PSM3_HAL", "sockets", "PSM3_NIC", "near"));
            // Or else ranks of one host would use its shared memory.
            variables.putAll(Map.of("PSM3_DEVICES", "self,nic", "PSM3_NIC_LOOPBACK", "1"));
        } else if (name().startsWith("POSING")) {
            Requires.that(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "libfabric's headers");
            Requires.program("cc");
            variables.putAll(Map.of("JMPI_FABRIC_LIBRARY", Poser.LIBRARY, "JMPITEST_POSE", setting));
        }
        return variables;
    }

    private static final class Poser {
        static final String LIBRARY = build();

        /** Under another name first, since tests in another JVM may be using it. */
        private static String build() {
            Path library = Path.of(Checkout.file("jmpi-tests/target/posing-fabric.so"));
            Path fresh = Path.of(library + "." + ProcessHandle.current().pid());
            Command.of("cc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-Wl,-Bsymbolic")
                    .append("-DREAL_LIBRARY=\"libfabric.so.1\"", "-o", fresh.toString())
                    .append(Checkout.file("jmpi-tests/src/test/c/posing_fabric.c"))
                    .run()
                    .assertSuccess();
            try {
                return Files.move(fresh, library, StandardCopyOption.ATOMIC_MOVE)
                        .toString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
