package io.jmpi.launch.pmi;

import io.jmpi.launch.host.Entropy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Accepts this host's ranks with the handshake of Hydra's port mode, and gives each a thread. jmpi connects to a
 * Unix-domain socket. MPICH can only use TCP, on which any local user may call, so ranks go by random ids.
 */
public final class PmiServer implements AutoCloseable {
    private static final long DISCONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** The protocol's ids have 31 bits, which is enough only while guesses are few. */
    private static final int MAX_WRONG_IDS = 100;

    private final int size;
    private final PmiHandler handler;
    private final List<ServerSocketChannel> listeners = new ArrayList<>();
    private final Map<Integer, Integer> ranksById = new HashMap<>();
    private final Map<Integer, Integer> idsByRank = new HashMap<>();
    private final Map<Integer, PmiConnection> connections = new HashMap<>();
    private final Set<Integer> exited = new HashSet<>();
    private @Nullable String port;
    private int wrongIds;

    private PmiServer(int size, PmiHandler handler) {
        this.size = size;
        this.handler = handler;
    }

    /** The socket's folder keeps other users out. The caller removes the socket's file. */
    public static PmiServer listen(Path socket, Set<Integer> ranks, int jobSize, PmiHandler handler)
            throws IOException {
        PmiServer server = new PmiServer(jobSize, handler);
        for (int rank : ranks) {
            int id;
            do {
                id = ByteBuffer.wrap(Entropy.bytes(Integer.BYTES)).getInt() >>> 1;
            } while (server.ranksById.putIfAbsent(id, rank) != null);
            server.idsByRank.put(rank, id);
        }
        server.open(StandardProtocolFamily.UNIX, UnixDomainSocketAddress.of(socket));
        return server;
    }

    /** The rank's {@code PMI_ID}. */
    public String idOf(int rank) {
        return String.valueOf(idsByRank.get(rank));
    }

    /** The value of {@code PMI_PORT}. The port is opened by the first call. */
    public synchronized String loopbackPort() throws IOException {
        if (port == null) {
            InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            SocketAddress bound = open(StandardProtocolFamily.INET, new InetSocketAddress(loopback, 0));
            port = "127.0.0.1:" + ((InetSocketAddress) bound).getPort();
        }
        return port;
    }

    public synchronized void reply(int rank, String line) {
        PmiConnection connection = connections.get(rank);
        if (connection != null) {
            connection.accept(line);
        }
    }

    /** The rank's process has ended. Returns when all that it sent has been reported. */
    public synchronized void retire(int rank) throws InterruptedException {
        exited.add(rank);
        awaitDisconnect(rank);
    }

    /** Briefly, since a child of the rank may hold the socket. */
    private synchronized void awaitDisconnect(int rank) throws InterruptedException {
        long deadline = System.nanoTime() + DISCONNECT_NANOS;
        while (connections.containsKey(rank) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    @Override
    public synchronized void close() {
        for (PmiConnection connection : connections.values()) {
            connection.close();
        }
        for (ServerSocketChannel listener : listeners) {
            try {
                listener.close();
            } catch (IOException e) {
                // Nothing more will be accepted.
            }
        }
    }

    private synchronized SocketAddress open(StandardProtocolFamily family, SocketAddress address) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(family);
        try {
            listener.bind(address, size);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        listeners.add(listener);
        Thread.ofPlatform().daemon().name("jmpiexec-pmi").start(new Runnable() {
            @Override
            public void run() {
                acceptAll(listener, family == StandardProtocolFamily.UNIX);
            }
        });
        return listener.getLocalAddress();
    }

    private void acceptAll(ServerSocketChannel listener, boolean isPrivate) {
        try {
            while (true) {
                PmiConnection connection = new PmiConnection(listener.accept());
                Thread.ofPlatform().daemon().name("jmpiexec-pmi-rank").start(new Runnable() {
                    @Override
                    public void run() {
                        serve(connection, isPrivate);
                    }
                });
            }
        } catch (ClosedChannelException e) {
            // The job is over.
        } catch (IOException e) {
            handler.failed("cannot accept a rank's connection: " + e.getMessage());
        }
    }

    private void serve(PmiConnection connection, boolean isPrivate) {
        int rank = -1;
        try {
            String line = connection.read();
            if (isPrivate && ("cmd=jmpi_job".equals(line) || "cmd=jmpi_status".equals(line))) {
                byte[] text = handler.describe("cmd=jmpi_status".equals(line)).getBytes(StandardCharsets.UTF_8);
                connection.accept(new String(text, StandardCharsets.ISO_8859_1));
            } else if (isPrivate && line != null && line.startsWith("cmd=jmpi_listen ")) {
                if (ranksById.containsKey(new PmiRequest(line).number("pmiid"))) {
                    handler.deaths().follow(connection);
                }
            } else if (line != null) {
                rank = admit(new PmiRequest(line), connection, isPrivate);
                while (rank >= 0 && (line = connection.read()) != null) {
                    handler.request(rank, line, connection);
                }
            }
        } catch (ProtocolException e) {
            // A stranger on the port must not be able to end the job.
            if (rank >= 0 || isPrivate) {
                handler.failed((rank < 0 ? "a rank" : "rank " + rank) + " broke the PMI protocol: " + e.getMessage());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            connection.close();
            forget(rank);
        }
    }

    /** The rank, or -1 for a process that has only inherited its id. */
    private synchronized int admit(PmiRequest request, PmiConnection connection, boolean isPrivate)
            throws ProtocolException, InterruptedException {
        if (!request.text("cmd").equals("initack")) {
            throw request.refused("came before cmd=initack");
        }
        Integer rank = ranksById.get(request.number("pmiid"));
        if (rank == null || (!isPrivate && wrongIds >= MAX_WRONG_IDS)) {
            wrongIds = Math.min(wrongIds + 1, MAX_WRONG_IDS);
            throw request.refused("names no rank of this job");
        }
        // A rank may be a script that runs one MPI program after another.
        awaitDisconnect(rank);
        if (exited.contains(rank) || connections.putIfAbsent(rank, connection) != null) {
            connection.accept("cmd=initack jmpi_taken=true");
            return -1;
        }
        connection.accept("cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
        return rank;
    }

    private synchronized void forget(int rank) {
        connections.remove(rank);
        notifyAll();
    }
}
