package io.jmpi.launch.remote;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;

/** A TCP connection to an {@link AgentListener}. */
final class SocketCarrier implements Carrier {
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final String address;
    private final JobSecret secret;

    SocketCarrier(String address, JobSecret secret) {
        this.address = address;
        this.secret = secret;
    }

    @Override
    public Link connect() throws IOException {
        socket.connect(AgentListener.parse(address));
        Link link = Link.over(socket);
        try {
            secret.proveAsCaller(link, address);
            return link;
        } catch (IOException e) {
            link.close();
            throw e;
        }
    }

    @Override
    public String whyGone() {
        return "the connection to its agent has ended";
    }

    @Override
    public void cancel() {
        cut();
    }

    @Override
    public void cut() {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more will be read or written.
        }
    }

    @Override
    public void awaitEnd() {
        cut();
    }
}
