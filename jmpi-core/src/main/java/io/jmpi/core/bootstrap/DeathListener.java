package io.jmpi.core.bootstrap;

import static io.jmpi.core.bootstrap.PmiConnection.field;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ClosedSelectorException;

/** A thread that hears of deaths on a connection of its own, on which no request can hold the news up. */
final class DeathListener implements Runnable {
    /** Bounded, since the listener may want a lock that the closing thread holds. */
    private static final long END_MILLIS = 200;

    private final Link link;
    private final PmiConnection connection;
    private final JobControl.Deaths listener;
    private final Thread thread;

    DeathListener(SocketAddress socket, int id, JobControl.Deaths listener) throws IOException {
        this.link = SocketLink.connect(socket);
        this.connection = new PmiConnection(link);
        this.listener = listener;
        this.thread = Thread.ofPlatform().daemon().name("jmpi-deaths").unstarted(this);
        connection.send("jmpi_listen pmiid=" + id);
    }

    void start() {
        thread.start();
    }

    @Override
    public void run() {
        try {
            while (true) {
                String line = connection.receive("jmpi_death");
                listener.onDeath(field(line, "job"), Integer.parseInt(field(line, "rank")));
            }
        } catch (IOException | ClosedSelectorException _) {
            // The rank has finished, or the launcher is gone.
        }
    }

    void close() throws IOException {
        link.close();
        try {
            if (!thread.equals(Thread.currentThread())) {
                thread.join(END_MILLIS);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
