package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A rank's listening socket. Only a job that spans hosts and names no interface listens on all of them, and its peers then find
 * out which one connects.
 *
 * @param hosts the addresses to publish, the likeliest first
 */
record TcpListener(ServerSocketChannel channel, int port, List<InetAddress> hosts) {
    /** More would only delay the error for a host that cannot be reached. */
    private static final int MOST_ADDRESSES = 16;

    /** How many the kernel keeps until they are accepted. */
    private static final int CALLERS_FROM_OTHER_JOBS = 1024;

    static TcpListener open(Settings settings, int rank, int ranks, boolean oneHost) throws IOException {
        InterfaceFilter filter = settings.get(FabricSettings.INTERFACE);
        List<InetAddress> hosts = oneHost && filter.isAny()
                ? List.of()
                : chosenOffers(filter).stream().map(Offer::address).toList();
        hosts = hosts.isEmpty() ? List.of(InetAddress.getLoopbackAddress()) : hosts;
        InetAddress only = hosts.size() == 1 ? hosts.getFirst() : null;
        PortRange ports = settings.get(FabricSettings.PORTS);
        BindException failure = null;
        for (int tried = 0; tried < ports.count(); tried++) {
            // The ranks of a host start at different ports.
            int port = ports.first() + (rank + tried) % ports.count();
            try {
                ServerSocketChannel channel = listen(only, port, ranks);
                return new TcpListener(channel, ((InetSocketAddress) channel.getLocalAddress()).getPort(), hosts);
            } catch (BindException e) {
                failure = e;
            }
        }
        throw new MpiException(
                ErrorClass.OTHER,
                FabricSettings.PORTS.name() + " (" + FabricSettings.PORTS.variable() + ") is \"" + ports
                        + "\", and each rank needs one, but " + RdmaHost.name() + " gives none: "
                        + Objects.requireNonNull(failure).getMessage(),
                failure);
    }

    /** For a bridge or a port. */
    static TcpListener forOtherJobs(Settings settings, boolean beyondHost) throws IOException {
        try {
            return open(settings, 0, CALLERS_FROM_OTHER_JOBS, !beyondHost);
        } catch (MpiException e) {
            String cure = e.getCause() instanceof BindException
                    ? ". An open port takes one more, and a rank that meets other jobs up to two: widen the range"
                    : "";
            throw new MpiException(ErrorClass.PORT, "cannot listen for other jobs: " + e.getMessage() + cure, e);
        }
    }

    private static ServerSocketChannel listen(@Nullable InetAddress only, int port, int ranks) throws IOException {
        ServerSocketChannel channel = only instanceof Inet4Address
                ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                : ServerSocketChannel.open();
        try {
            channel.bind(new InetSocketAddress(only, port), Math.max(TcpAcceptor.SPARE_CALLERS, ranks))
                    .configureBlocking(false);
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** The best one that the filter names, or else all that can mean something to another host. */
    static List<Offer> chosenOffers(InterfaceFilter filter) throws SocketException {
        List<Offer> offers = offers();
        List<Offer> chosen = offers.stream()
                .filter(offer -> filter.isAny() ? offer.reachesOut() : filter.accepts(offer))
                .sorted(Comparator.comparingInt(Offer::merit).reversed())
                .limit(filter.isAny() ? MOST_ADDRESSES : 1)
                .toList();
        if (chosen.isEmpty() && !filter.isAny()) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    FabricSettings.INTERFACE.name() + " (" + FabricSettings.INTERFACE.variable() + ") is \"" + filter
                            + "\", but " + RdmaHost.name() + " has only "
                            + String.join(
                                    ", ", offers.stream().map(Offer::place).toList()) + ". Name one of those.");
        }
        return chosen;
    }

    private static List<Offer> offers() throws SocketException {
        List<Offer> offers = new ArrayList<>();
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                Offer offer = new Offer(Offer.OWN_TCP, device.getName(), address);
                if (device.isUp() && (offer.reachesOut() || address.isLoopbackAddress())) {
                    offers.add(offer);
                }
            }
        }
        return offers;
    }

    /** Such as {@code port 4711 of 10.1.0.4 or 172.18.0.1}. */
    String place() {
        StringBuilder place = new StringBuilder("port ").append(port);
        for (int i = 0; i < hosts.size(); i++) {
            place.append(i == 0 ? " of " : " or ").append(hosts.get(i).getHostAddress());
        }
        return place.toString();
    }
}
