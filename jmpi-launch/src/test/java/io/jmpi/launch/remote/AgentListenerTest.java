package io.jmpi.launch.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who gets a link to an agent that listens, here on loopback. */
@Timeout(60)
class AgentListenerTest {
    private final JobSecret secret = new JobSecret();
    private final AtomicInteger admitted = new AtomicInteger();
    private final AgentListener listener = new AgentListener(InetAddress.getLoopbackAddress(), secret, this::echo);

    AgentListenerTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        listener.close();
    }

    @Test
    void onlyTheJobIsAdmitted() throws IOException {
        Carrier otherJob = new SocketCarrier(listener.address(), new JobSecret());
        assertThrows(IOException.class, otherJob::connect);
        otherJob.cut();
        try (Socket otherAgents = call();
                Socket withoutProof = call();
                Socket silent = call()) {
            assertThrows(IOException.class, () -> secret.proveAsCaller(Link.over(otherAgents), "127.0.0.1:1"));
            Link link = Link.over(withoutProof);
            link.send(new Frame(Kind.PING, 1));
            assertThrows(IOException.class, link::receive);
            link.close();
            assertEquals(0, admitted.get());

            Carrier ownJob = new SocketCarrier(listener.address(), secret);
            Link own = ownJob.connect();
            own.send(new Frame(Kind.PING, 7));
            assertEquals(7, own.receive().number());
            own.close();
            ownJob.cut();
            assertEquals(0, silent.getInputStream().available());
        }
    }

    @Test
    void aCallerRefusesAListenerThatOnlyEchoes() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Background.start("echo", () -> {
                try (Socket socket = other.accept()) {
                    socket.getInputStream().transferTo(socket.getOutputStream());
                } catch (IOException e) {
                    // The caller has hung up.
                }
            });
            String address = other.getInetAddress().getHostAddress() + ":" + other.getLocalPort();
            Carrier carrier = new SocketCarrier(address, secret);
            assertEquals(
                    "the other end is not of this job",
                    assertThrows(IOException.class, carrier::connect).getMessage());
            carrier.cut();
        }
    }

    private Socket call() throws IOException {
        Socket socket = new Socket();
        socket.connect(AgentListener.parse(listener.address()));
        return socket;
    }

    private void echo(Link link) {
        admitted.incrementAndGet();
        try {
            while (true) {
                link.send(link.receive());
            }
        } catch (IOException e) {
            // The caller has hung up.
        }
    }
}
