package io.jmpi.fabric;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a rank listens: the name on its {@link Card}.
 *
 * @param session tells it from an earlier session of the same rank on the same port
 * @param hosts the addresses at which it may be reached, the likeliest first
 */
record TcpAddress(long session, int rank, int port, List<InetAddress> hosts) {
    byte[] encode() {
        ByteBuffer name = ByteBuffer.allocate(16 + 17 * hosts.size());
        name.putLong(session).putInt(rank).putInt(port);
        for (InetAddress host : hosts) {
            name.put((byte) host.getAddress().length).put(host.getAddress());
        }
        return Arrays.copyOf(name.array(), name.position());
    }

    /** Null if it is malformed. */
    static @Nullable TcpAddress decode(byte[] bytes) {
        try {
            ByteBuffer name = ByteBuffer.wrap(bytes);
            long session = name.getLong();
            int rank = name.getInt();
            int port = name.getInt() & 0xFFFF;
            List<InetAddress> hosts = new ArrayList<>();
            do {
                byte[] host = new byte[name.get() & 0xFF];
                name.get(host);
                hosts.add(InetAddress.getByAddress(host));
            } while (name.hasRemaining());
            return new TcpAddress(session, rank, port, hosts);
        } catch (BufferUnderflowException | UnknownHostException e) {
            return null;
        }
    }
}
