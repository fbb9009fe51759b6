package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_domain_attr;
import io.jmpi.fabric.bindings.fi_fabric_attr;
import io.jmpi.fabric.bindings.fi_info;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code fi_info} offers, or one address of an interface.
 *
 * @param provider its name with its layers, such as {@code tcp;ofi_rxm}
 * @param device a network interface, or an RDMA device
 * @param address null if the provider's addresses are not IP's
 */
record Offer(String provider, String device, @Nullable InetAddress address) {
    static final String VERBS = "verbs;ofi_rxm";

    /** Stands for jmpi's own TCP where a provider is named. */
    static final String OWN_TCP = "jmpi's TCP";

    /** The bridges of container and guest managers, which have the same address on every host. */
    private static final List<String> PRIVATE_BRIDGES = List.of("docker", "virbr", "podman", "lxcbr", "lxdbr");

    /** The providers that move data through the kernel's sockets, so that no device ever holds an address. */
    private static final List<String> ON_SOCKETS = List.of("tcp", "sockets", "net", "udp", OWN_TCP);

    /**
     * The providers whose descriptor shows all that they must be called for. psm3 has one that stays silent, opx has none,
     * and rxd and efa resend by timers. cxi's came late, and has not been tried.
     */
    private static final List<String> SIGNALLING = List.of("tcp", "sockets", "net", "verbs");

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;

    static Offer of(MemorySegment info) {
        MemorySegment device = fi_domain_attr.name(fi_info.domain_attr(info));
        int format = fi_info.addr_format(info);
        boolean ip = format == C.FI_SOCKADDR() || format == C.FI_SOCKADDR_IN() || format == C.FI_SOCKADDR_IN6();
        return new Offer(
                fi_fabric_attr.prov_name(fi_info.fabric_attr(info)).getString(0),
                device.address() == 0 ? "" : device.getString(0),
                ip ? addressIn(fi_info.src_addr(info), fi_info.src_addrlen(info)) : null);
    }

    /** Reads a {@code sockaddr_in} or a {@code sockaddr_in6}. */
    private static @Nullable InetAddress addressIn(MemorySegment socket, long bytes) {
        int family = socket.address() == 0 || bytes < 16 ? 0 : socket.get(JAVA_SHORT_UNALIGNED, 0);
        if (family != AF_INET && (family != AF_INET6 || bytes < 24)) {
            return null;
        }
        try {
            MemorySegment address = family == AF_INET ? socket.asSlice(4, 4) : socket.asSlice(8, 16);
            return InetAddress.getByAddress(address.toArray(JAVA_BYTE));
        } catch (UnknownHostException e) {
            throw new IllegalStateException("an address of 4 or 16 bytes was refused", e);
        }
    }

    /** A provider's name without its layers, such as {@code tcp}. */
    static String coreOf(String provider) {
        int end = provider.indexOf(';');
        return end < 0 ? provider : provider.substring(0, end);
    }

    static boolean runsOnSockets(String provider) {
        return ON_SOCKETS.contains(coreOf(provider));
    }

    static boolean isVerbs(String provider) {
        return coreOf(provider).equals("verbs");
    }

    /** psm3 connects within the first send, and aborts the process if nobody answers. So all must know who has left. */
    static boolean abortsAtAbsentPeer(String provider) {
        return Interconnect.of(provider) == Interconnect.PSM3;
    }

    /** Whether a rank may sleep on the provider's descriptor. Otherwise it looks up once a tick. */
    boolean signalsTraffic() {
        return SIGNALLING.contains(coreOf(provider)) && !isRxd();
    }

    /** Whether it has the layer that makes datagrams reliable. */
    boolean isRxd() {
        return provider.contains("ofi_rxd");
    }

    /** Whether the address can mean something to another host. An IPv6 link-local one holds this host's scope. */
    boolean reachesOut() {
        return address != null
                && !address.isLoopbackAddress()
                && !address.isAnyLocalAddress()
                && !(address.isLinkLocalAddress() && !isIpv4());
    }

    /** Prefers an interface that reaches other hosts, then one that is no bridge, then IPv4. */
    int merit() {
        boolean bridge = false;
        for (String prefix : PRIVATE_BRIDGES) {
            bridge |= device.startsWith(prefix);
        }
        return (reachesOut() ? 4 : 0) + (bridge ? 0 : 2) + (isIpv4() ? 1 : 0);
    }

    boolean isIpv4() {
        return address != null && address.getAddress().length == 4;
    }

    /** Such as {@code eth0 (10.1.0.4)}. */
    String place() {
        return address == null ? device : device + " (" + address.getHostAddress() + ")";
    }

    @Override
    public String toString() {
        return provider + " on " + place();
    }
}
