package io.jmpi.fabric;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shares a host's RDMA devices among its ranks. Each rank decides alone, and takes one. */
final class Spreading {
    private static final String NODES = "/sys/devices/system/node";

    /** A network interface, and the length of the prefix of one of its addresses. */
    record Link(String name, int prefixBits) {}

    private final KernelFiles files;
    private final Adapters adapters;
    private final Function<InetAddress, @Nullable Link> links;

    Spreading(KernelFiles files, Adapters adapters, Function<InetAddress, @Nullable Link> links) {
        this.files = files;
        this.adapters = adapters;
        this.links = links;
    }

    static @Nullable Link linkOf(InetAddress address) {
        try {
            NetworkInterface link = NetworkInterface.getByInetAddress(address);
            for (InterfaceAddress each : link == null ? List.<InterfaceAddress>of() : link.getInterfaceAddresses()) {
                if (link != null && address.equals(each.getAddress())) {
                    return new Link(link.getName(), each.getNetworkPrefixLength());
                }
            }
            return null;
        } catch (SocketException e) {
            return null;
        }
    }

    /** The best offer, and the first of each other device that is as fast and on the same network, by device. */
    List<Offer> alike(Offer best, List<Offer> offers) {
        Adapter first = adapters.of(best);
        Interconnect interconnect = Interconnect.of(best.provider());
        if (first == null || interconnect == null || interconnect.choosesDevice()) {
            return List.of(best);
        }
        Map<String, Offer> byDevice = new TreeMap<>(Map.of(first.name(), best));
        for (Offer offer : offers) {
            Adapter adapter = adapters.of(offer);
            if (adapter != null && adapter.gigabits() == first.gigabits() && shareNetwork(best, offer)) {
                byDevice.putIfAbsent(adapter.name(), offer);
            }
        }
        return List.copyOf(byDevice.values());
    }

    /**
     * Verbs finds a peer's device by ARP. Devices in different subnets may have no way to each other. In one subnet, Linux
     * answers for all its addresses on each interface unless told not to, which would lead to the wrong device.
     */
    private boolean shareNetwork(Offer one, Offer other) {
        if (one.address() == null || other.address() == null) {
            return one.address() == null && other.address() == null;
        }
        Link link = links.apply(one.address());
        return link != null
                && new InterfaceFilter("", one.address(), link.prefixBits).accepts(other)
                && answersOnlyForItself(link)
                && answersOnlyForItself(links.apply(other.address()));
    }

    private boolean answersOnlyForItself(@Nullable Link link) {
        int mode = link == null ? 0 : Math.max(arpIgnore("all"), arpIgnore(link.name));
        return mode == 1 || mode == 2;
    }

    private int arpIgnore(String link) {
        return files.number("/proc/sys/net/ipv4/conf/" + link + "/arp_ignore", 0);
    }

    /** One of those that are nearest to this process's processors. {@code localRank} is its place among the host's ranks. */
    Offer pick(List<Offer> alike, int localRank) {
        if (alike.size() == 1) {
            return alike.getFirst();
        }
        Map<Integer, Integer> distances = distances();
        List<Offer> nearest = new ArrayList<>();
        int least = Integer.MAX_VALUE;
        for (Offer offer : alike) {
            Adapter adapter = adapters.of(offer);
            int distance = distances.getOrDefault(adapter == null ? -1 : adapter.node(), Integer.MAX_VALUE);
            if (distance < least) {
                least = distance;
                nearest.clear();
            }
            if (distance == least) {
                nearest.add(offer);
            }
        }
        return nearest.get(turn(localRank, nearest.size()));
    }

    /**
     * The sum of the digits, not the remainder: where ranks are dealt out to two nodes in turn, all on one node are even,
     * and would take the same of its two devices.
     */
    private static int turn(int localRank, int choices) {
        int sum = 0;
        for (int rest = localRank; rest > 0 && choices > 1; rest /= choices) {
            sum += rest % choices;
        }
        return sum % choices;
    }

    /** By NUMA node: its distance from the nearest that this process may run on. */
    private Map<Integer, Integer> distances() {
        List<Integer> nodes = files.list(NODES).stream()
                .filter(name -> name.matches("node\\d{1,5}"))
                .map(name -> Integer.valueOf(name.substring("node".length())))
                .sorted()
                .toList();
        BigInteger allowed = mask(files.field("/proc/self/status", "Cpus_allowed:"));
        Map<Integer, Integer> distances = new TreeMap<>();
        for (int node : nodes) {
            String folder = NODES + "/node" + node;
            if (mask(files.read(folder + "/cpumap")).and(allowed).signum() != 0) {
                // One number for each node that is listed, whose own numbers may have gaps.
                String[] row = files.read(folder + "/distance").split(" ", -1);
                for (int i = 0; i < Math.min(row.length, nodes.size()); i++) {
                    if (row[i].matches("\\d{1,5}")) {
                        distances.merge(nodes.get(i), Integer.valueOf(row[i]), Math::min);
                    }
                }
            }
        }
        return distances;
    }

    private static BigInteger mask(String text) {
        return text.matches("[0-9a-f,]+") ? new BigInteger("0" + text.replace(",", ""), 16) : BigInteger.ZERO;
    }
}
