package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Choosing among the networks of two hosts, which are network namespaces. Only one network joins them. */
@Tag("process")
class InterfaceTest {
    /** On {@code silent} packets vanish, and on {@code apart} there is no route to the other host. Both have 172.18.0.1.
     * libfabric lists these before {@code joined}, since they are younger. */
    private static final String HOSTS = """
            mount -t tmpfs run /run
            ip link set lo up
            for host in 0 1; do
              ip netns add host$host
            done
            ip link add joined netns host0 type veth peer name joined netns host1
            for host in 0 1; do
              for name in silent apart; do ip -n host$host link add $name type veth peer name $name-end; done
              ip -n host$host addr add 10.1.0.1$host/24 dev joined
              ip -n host$host addr add 10.1.1.1$host/24 dev silent
              ip -n host$host addr add 10.2.$host.1/24 dev apart
              ip -n host$host addr add 172.18.0.1/16 dev apart-end
              [[ $JMPI_FABRIC_INTERFACE != *:* ]] || ip -n host$host addr add fd00::1$host/64 dev joined nodad
              for name in lo joined silent silent-end apart apart-end; do ip -n host$host link set $name up; done
              ip -n host$host neigh add 10.1.1.1$((1 - host)) lladdr 02:00:00:00:00:01 dev silent
            done
            for host in 0 1; do
              until (($(ip -n host$host -o link | grep -c 'state UP') == 5)); do sleep 0.05; done
            done
            exec "$@"
            """;

    private static final String RANK = """
            exec nsenter --net=/run/netns/host$PMI_RANK unshare -m sh -ec 'mount -t tmpfs shm /dev/shm; exec "$@"' - "$@"
            """;

    private static String classPath = "";

    @BeforeAll
    static void requireNamespaces() {
        Requires.program("ip");
        Requires.that(Command.of("unshare", "-rnm", "true").run().exitCode() == 0, "user and network namespaces");
        classPath = Checkout.classPath() + File.pathSeparator + Job.locationOf(InterfaceProbe.class);
    }

    @ParameterizedTest
    @CsvSource({"TCP, joined", "TCP, 10.1.0.0/24", "TCP_LIBFABRIC2, 10.1.0.8/29"})
    void theNamedNetworkCarriesTheData(Transport transport, String network) {
        Outcome outcome = run(transport, network, 30).assertSuccess();
        assertTrue(outcome.stdout().contains("fabric.provider.tcp=1"), outcome::toString);
        assertEquals("", outcome.stderr());
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void libfabricTakesTheNetworkThatConnects(Transport transport) {
        Outcome outcome = run(transport, "auto", 30).assertSuccess();
        assertTrue(outcome.stdout().contains("fabric.provider.tcp=1"), outcome::toString);
    }

    /** It is the default, and needs no libfabric. */
    @ParameterizedTest
    @ValueSource(strings = {"auto", "joined", "fd00::/64"})
    void ownTcpFindsTheNetworkThatConnects(String network) {
        Outcome outcome = run(Transport.OWN_TCP, network, 30).assertSuccess();
        assertTrue(outcome.stdout().contains("tcp.connections.made=1"), outcome::toString);
        assertEquals("", outcome.stderr());
    }

    @Test
    void ownTcpNamesBothAddressesIfNoneConnects() {
        assertRefused(run(Transport.OWN_TCP, "silent", 1), "of 10.1.1.10", "of 10.1.1.11", "JMPI_FABRIC_INTERFACE");
    }

    @ParameterizedTest
    @CsvSource({
        "TCP,            silent,      10.1.1.10, 10.1.1.11",
        "TCP,            10.2.0.0/16, 10.2.0.1,  10.2.1.1",
        "TCP_LIBFABRIC2, 10.1.1.0/24, 10.1.1.10, 10.1.1.11",
        "TCP_LIBFABRIC2, apart,       10.2.0.1,  10.2.1.1"
    })
    void hostsThatCannotMeetNameBothAddresses(Transport transport, String network, String one, String other) {
        assertRefused(run(transport, network, 1), "(" + one + ")", "(" + other + ")", "JMPI_FABRIC_INTERFACE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib7", "10.1.0.0/29"})
    void aMissingNetworkIsNotSwapped(String network) {
        for (Transport transport : List.of(Transport.OWN_TCP, Transport.TCP)) {
            assertRefused(run(transport, network, 30), "\"" + network + "\"", "joined (10.1.0.1");
        }
    }

    @Test
    void aMalformedSubnetIsRefused() {
        assertRefused(run(Transport.TCP, "10.1.0.0/33", 30), "10.1.0.0/33", "a subnet such as");
    }

    private static Outcome run(Transport transport, String network, int connectSeconds) {
        Map<String, String> variables = transport.environment();
        boolean own = transport == Transport.OWN_TCP;
        return Command.jmpiexec("-n", "2", "bash", "-ec", RANK, "rank")
                .append(Checkout.plainJvm(
                        "--enable-native-access=ALL-UNNAMED", "-cp", classPath, InterfaceProbe.class.getName()))
                .prefix("env", "-u", "FI_TCP_IFACE", "unshare", "-rnm", "bash", "-ec", HOSTS, "hosts")
                .env(
                        "JMPI_FABRIC_LIBRARY",
                        own ? "/no/libfabric" : variables.getOrDefault("JMPI_FABRIC_LIBRARY", "libfabric.so.1"))
                .env("JMPI_FABRIC_PROVIDER", own ? "auto" : "tcp")
                .env("JMPI_FABRIC_INTERFACE", network)
                .env("JMPI_FABRIC_CONNECT_TIMEOUT", String.valueOf(connectSeconds))
                // Less than the kernel's own patience with a connection.
                .timeout(Duration.ofSeconds(60))
                .run();
    }

    private static void assertRefused(Outcome outcome, String... phrases) {
        assertEquals("", outcome.assertFailure().stdout());
        for (String phrase : phrases) {
            assertTrue(outcome.stderr().contains(phrase), outcome::toString);
        }
    }
}
