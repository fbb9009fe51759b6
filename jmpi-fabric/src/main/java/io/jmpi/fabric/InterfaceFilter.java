package io.jmpi.fabric;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The value of {@code jmpi.fabric.interface}: any interface, one by its name, or those in a subnet. */
record InterfaceFilter(String text, @Nullable InetAddress subnet, int prefixBits) {
    static final InterfaceFilter ANY = new InterfaceFilter("auto", null, 0);

    /** Looks up no name. Throws {@link IllegalArgumentException} for a malformed subnet. */
    static InterfaceFilter parse(String text) {
        if (text.equalsIgnoreCase(ANY.text)) {
            return ANY;
        }
        int slash = text.indexOf('/');
        if (slash < 0) {
            return new InterfaceFilter(text, null, 0);
        }
        InetAddress subnet = InetAddress.ofLiteral(text.substring(0, slash).strip());
        int bits = Integer.parseInt(text.substring(slash + 1).strip());
        if (bits < 0 || bits > Byte.SIZE * subnet.getAddress().length) {
            throw new IllegalArgumentException();
        }
        return new InterfaceFilter(text, subnet, bits);
    }

    boolean isAny() {
        return text.equals(ANY.text);
    }

    boolean accepts(Offer offer) {
        InetAddress address = offer.address();
        if (subnet != null) {
            return address != null && sharePrefix(subnet.getAddress(), address.getAddress());
        }
        return isAny() || text.equals(offer.device()) || (address != null && namedInterfaceHas(address));
    }

    private boolean sharePrefix(byte[] one, byte[] other) {
        boolean same = one.length == other.length;
        for (int bit = 0; same && bit < prefixBits; bit++) {
            same = ((one[bit / Byte.SIZE] ^ other[bit / Byte.SIZE]) & (0x80 >> (bit % Byte.SIZE))) == 0;
        }
        return same;
    }

    /** Verbs names the RDMA device, such as mlx5_0, so its interface, such as ib0, is known by the address. */
    private boolean namedInterfaceHas(InetAddress address) {
        try {
            NetworkInterface named = NetworkInterface.getByName(text);
            return named != null && Collections.list(named.getInetAddresses()).contains(address);
        } catch (SocketException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
