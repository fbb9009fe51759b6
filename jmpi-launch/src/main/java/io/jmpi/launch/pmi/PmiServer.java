package io.jmpi.launch.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Accepts ranks on a Unix-domain socket with the handshake of Hydra's port mode, and gives each a thread. */
public final class PmiServer implements AutoCloseable {
    private static final long DISCONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final ServerSocketChannel listener;
    private final int size;
    private final PmiEvents events;
    private final PmiService service;
    private final Map<Integer, PmiConnection> connections = new HashMap<>();

    private PmiServer(ServerSocketChannel listener, String jobId, int size, PmiEvents events) {
        this.listener = listener;
        this.size = size;
        this.events = events;
        this.service = new PmiService("jmpi_" + jobId, size, events);
    }

    /** The socket's folder is all that keeps other users out. The caller removes the socket's file. */
    public static PmiServer listen(Path socket, String jobId, int size, PmiEvents events) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), size);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        PmiServer server = new PmiServer(listener, jobId, size, events);
        Thread.ofPlatform().daemon().name("jmpiexec-pmi").start(new Runnable() {
            @Override
            public void run() {
                server.acceptAll();
            }
        });
        return server;
    }

    /** Waits until all that a rank sent has been reported; briefly, since a child of it may hold the socket. */
    public synchronized void awaitDisconnect(int rank) throws InterruptedException {
        long deadline = System.nanoTime() + DISCONNECT_NANOS;
        while (connections.containsKey(rank) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    @Override
    public synchronized void close() throws IOException {
        for (PmiConnection connection : connections.values()) {
            connection.close();
        }
        listener.close();
    }

    private void acceptAll() {
        try {
            while (true) {
                PmiConnection connection = new PmiConnection(listener.accept());
                Thread.ofPlatform().daemon().name("jmpiexec-pmi-rank").start(new Runnable() {
                    @Override
                    public void run() {
                        serve(connection);
                    }
                });
            }
        } catch (ClosedChannelException e) {
            // The job is over.
        } catch (IOException e) {
            events.failed("cannot accept a rank's connection: " + e.getMessage());
        }
    }

    private void serve(PmiConnection connection) {
        int rank = -1;
        try {
            PmiRequest request = connection.read();
            if (request != null) {
                rank = admit(request, connection);
                while ((request = connection.read()) != null) {
                    service.answer(rank, request, connection);
                }
            }
        } catch (ProtocolException e) {
            events.failed((rank < 0 ? "a rank" : "rank " + rank) + " broke the PMI protocol: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            connection.close();
            forget(rank);
        }
    }

    private synchronized int admit(PmiRequest request, PmiConnection connection)
            throws ProtocolException, InterruptedException {
        if (!request.text("cmd").equals("initack")) {
            throw request.refused("came before cmd=initack");
        }
        int rank = request.number("pmiid");
        if (rank < 0 || rank >= size) {
            throw request.refused("names no rank of this job");
        }
        // A rank may be a script that runs one MPI program after another.
        awaitDisconnect(rank);
        if (connections.putIfAbsent(rank, connection) != null) {
            throw request.refused("names a rank that is connected already");
        }
        connection.reply("cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
        return rank;
    }

    private synchronized void forget(int rank) {
        connections.remove(rank);
        notifyAll();
    }
}
