package io.jmpi.launch.remote;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** The port at which an agent takes a link from a parent. It admits only those who prove the {@link JobSecret}. */
final class AgentListener implements AutoCloseable {
    private static final int PROOF_MILLIS = 10_000;

    /** Further callers wait, so that strangers cannot use up the agent's threads and descriptors. */
    private static final int MAX_CALLERS = 64;

    private final ServerSocket port;
    private final String address;
    private final JobSecret secret;
    private final Consumer<Link> server;
    private final Semaphore room = new Semaphore(MAX_CALLERS);

    /** The {@code server} has a thread of its own for each link, and returns when that has ended. */
    AgentListener(InetAddress own, JobSecret secret, Consumer<Link> server) throws IOException {
        this.port = new ServerSocket(0, MAX_CALLERS, own);
        this.address = own.getHostAddress() + ":" + port.getLocalPort();
        this.secret = secret;
        this.server = server;
        Background.start("jmpiexec-listen", this::acceptAll);
    }

    /** The address by which this host would reach that one. Nothing is sent, and no name is looked up. */
    static InetAddress addressTowards(String literal) throws IOException {
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(new InetSocketAddress(InetAddress.ofLiteral(literal), 1));
            if (probe.getLocalAddress().isAnyLocalAddress()) {
                throw new IOException("no route to " + literal);
            }
            return probe.getLocalAddress();
        } catch (IllegalArgumentException e) {
            throw new IOException("\"" + literal + "\" is no address", e);
        }
    }

    static InetSocketAddress parse(String address) {
        int colon = address.lastIndexOf(':');
        return new InetSocketAddress(
                InetAddress.ofLiteral(address.substring(0, Math.max(0, colon))),
                Integer.parseInt(address.substring(colon + 1)));
    }

    /** Joins a link to the listener at that address, and returns when that has closed the connection. */
    static void bridge(Link parent, String address) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(parse(address), PROOF_MILLIS);
            Link agent = Link.over(socket);
            Background.start("jmpiexec-bridge", () -> parent.pourInto(agent));
            agent.pourInto(parent);
        } catch (IOException e) {
            throw new IOException("its agent has gone: " + e.getMessage(), e);
        }
    }

    String address() {
        return address;
    }

    @Override
    public void close() throws IOException {
        port.close();
    }

    private void acceptAll() {
        try {
            while (true) {
                room.acquire();
                Socket socket = port.accept();
                Background.start("jmpiexec-parent", () -> serve(socket));
            }
        } catch (IOException | InterruptedException e) {
            // A parent that calls in vain reports that.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            Link link = Link.over(socket);
            try {
                socket.setSoTimeout(PROOF_MILLIS);
                secret.proveAsListener(link, address);
                socket.setSoTimeout(0);
                server.accept(link);
            } finally {
                link.close();
            }
        } catch (IOException e) {
            // A stranger must not be able to end the job.
        } finally {
            room.release();
        }
    }
}
