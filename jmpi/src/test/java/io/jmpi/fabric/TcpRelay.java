package io.jmpi.fabric;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Stands before a listener on loopback, passes bytes on in pieces of any length, and breaks connections at any byte. */
final class TcpRelay implements AutoCloseable {
    /** All that has passed, either way. */
    final ByteArrayOutputStream seen = new ByteArrayOutputStream();

    private final TcpAddress target;
    private final RandomGenerator random;
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final List<Connection> connections = new ArrayList<>();
    private final List<SocketChannel> all = new ArrayList<>();

    private record Connection(SocketChannel in, SocketChannel out, ByteBuffer up, ByteBuffer down) {}

    TcpRelay(TcpAddress target, RandomGenerator random) throws IOException {
        this.target = target;
        this.random = random;
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .configureBlocking(false);
    }

    TcpAddress address() {
        return new TcpAddress(target.session(), target.rank(), listener.socket().getLocalPort(), target.hosts());
    }

    void pump() throws IOException {
        for (SocketChannel in; (in = listener.accept()) != null; ) {
            SocketChannel out =
                    SocketChannel.open(new InetSocketAddress(target.hosts().getFirst(), target.port()));
            for (SocketChannel each : List.of(in, out)) {
                each.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
                all.add(each);
            }
            connections.add(new Connection(in, out, ByteBuffer.allocate(1 << 17), ByteBuffer.allocate(1 << 17)));
        }
        for (Connection each : List.copyOf(connections)) {
            try {
                pass(each.in, each.up, each.out);
                pass(each.out, each.down, each.in);
            } catch (IOException e) {
                connections.remove(each);
                each.in.close();
                each.out.close();
            }
        }
    }

    private void pass(SocketChannel from, ByteBuffer held, SocketChannel to) throws IOException {
        if (from.read(held) < 0 && held.position() == 0) {
            throw new IOException("closed");
        }
        int end = held.position();
        int passed = to.write(held.flip().limit(Math.min(end, 1 + random.nextInt(1 << random.nextInt(3, 18)))));
        seen.write(held.array(), held.arrayOffset(), passed);
        held.limit(end).compact();
    }

    /** Drops what one connection holds. Each end gets a reset or an orderly close, and one of them perhaps no word at all. */
    boolean breakOne() throws IOException {
        if (connections.isEmpty()) {
            return false;
        }
        Connection broken = connections.remove(random.nextInt(connections.size()));
        List<SocketChannel> ends = List.of(broken.in, broken.out);
        int untold = random.nextInt(6);
        for (int i = 0; i < 2; i++) {
            if (i != untold) {
                ends.get(i)
                        .setOption(StandardSocketOptions.SO_LINGER, random.nextBoolean() ? 0 : -1)
                        .close();
            }
        }
        return true;
    }

    void resetAll() throws IOException {
        for (Connection each : connections) {
            each.in.setOption(StandardSocketOptions.SO_LINGER, 0).close();
            each.out.setOption(StandardSocketOptions.SO_LINGER, 0).close();
        }
        connections.clear();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (SocketChannel each : all) {
            each.close();
        }
    }
}
