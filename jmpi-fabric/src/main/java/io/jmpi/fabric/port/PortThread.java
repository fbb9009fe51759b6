package io.jmpi.fabric.port;

import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Set;

/** A daemon that serves the sockets of a selector, so that they answer whatever the program does. */
final class PortThread {
    final Selector selector;

    private final Thread thread;

    /** Both methods run on the thread. */
    interface Work {
        /** Runs when sockets are ready, and at least once a beat. An exception ends the thread. */
        void turn(Set<SelectionKey> ready) throws IOException;

        void onEnd(Throwable cause);
    }

    /** It takes over the selector. */
    PortThread(String name, Selector selector, Work work) {
        this.selector = selector;
        thread = new Thread(null, () -> serve(work), name, 0, false);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    private void serve(Work work) {
        try {
            while (true) {
                var _ = Thread.interrupted(); // or no selection would last
                selector.select(Heartbeat.BEAT_MILLIS);
                Set<SelectionKey> ready = Set.copyOf(selector.selectedKeys());
                selector.selectedKeys().clear();
                work.turn(ready);
            }
        } catch (ClosedSelectorException _) {
            // It was stopped.
        } catch (IOException | RuntimeException | Error e) {
            work.onEnd(e);
        } finally {
            Sockets.discard(selector);
        }
    }

    /** Returns once it has ended. The caller holds no monitor that the work needs. */
    void stop() {
        Sockets.discard(selector);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
