package io.jmpi.fabric.port;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.transport.PortLine;
import io.jmpi.fabric.join.Line;
import io.jmpi.fabric.join.Messages;
import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A line whose ends have proved the secret. A thread of its own reads and writes it, and shows that this end lives. The bytes of a
 * swap get a receipt, so that closing the line right afterwards cannot take them from the other end.
 */
final class TendedLine implements PortLine, PortThread.Work {
    // The kinds of message.
    private static final int ACCEPTED = 0;
    private static final int BYTES = 1;
    private static final int RECEIPT = 2;

    private final Line line;
    private final Heartbeat heartbeat;
    private final PortThread thread;
    private final String otherEnd;

    // The monitor guards these, and the line.
    private final ArrayDeque<byte[]> arrived = new ArrayDeque<>();
    private boolean accepted;
    private boolean awaitsReceipt;
    private boolean swapping;
    private @Nullable String whyEnded;

    private TendedLine(Line line, Selector selector, Duration timeout, String otherEnd) {
        this.line = line;
        this.otherEnd = otherEnd;
        heartbeat = new Heartbeat(line, timeout);
        thread = new PortThread("jmpi-port-line", selector, this);
    }

    /** It takes over the line, unless it throws. */
    static TendedLine tend(Line line, Duration timeout, String otherEnd) throws IOException {
        Selector selector = Selector.open();
        try {
            line.moveTo(selector);
            line.trust();
            TendedLine tended = new TendedLine(line, selector, timeout, otherEnd);
            tended.thread.start();
            return tended;
        } catch (IOException | RuntimeException | Error e) {
            Sockets.discard(selector);
            throw e;
        }
    }

    /** At the port's end. */
    synchronized void tellAccepted() {
        accepted = true;
        send(ACCEPTED, List.of());
    }

    /** At the caller's end. */
    void awaitAccepted(Waiting waiting) {
        while (true) {
            waiting.checkIfDue();
            synchronized (this) {
                if (accepted) {
                    return;
                }
                requireOpen();
                waiting.pauseOn(this);
            }
        }
    }

    @Override
    public byte[] swap(byte[] mine, Runnable check) {
        beginSwap(mine);
        try (Waiting waiting = new Waiting(check)) {
            while (true) {
                waiting.checkIfDue();
                synchronized (this) {
                    if (!awaitsReceipt && !arrived.isEmpty()) {
                        swapping = false;
                        return arrived.removeFirst();
                    }
                    requireOpen();
                    waiting.pauseOn(this);
                }
            }
        }
    }

    private synchronized void beginSwap(byte[] mine) {
        if (mine.length > MOST_BYTES) {
            throw new MpiException(
                    ErrorClass.PORT,
                    "a port carries at most " + MOST_BYTES + " bytes at once, not " + mine.length
                            + "; connect smaller groups");
        }
        requireOpen();
        if (swapping) {
            throw new MpiException(
                    ErrorClass.PORT, "an earlier exchange with " + otherEnd + " has not ended; connect anew");
        }
        swapping = true;
        awaitsReceipt = true;
        send(BYTES, List.of(mine));
    }

    private void send(int kind, List<byte[]> values) {
        if (whyEnded == null) {
            line.send(Messages.ofRound(kind, values));
            if (line.hasUnsent()) {
                thread.selector.wakeup(); // a selection that is under way does not wait for room
            }
        }
    }

    private void requireOpen() {
        if (whyEnded != null) {
            throw new MpiException(ErrorClass.PORT, "lost " + otherEnd + ": " + whyEnded);
        }
    }

    @Override
    public synchronized void turn(Set<SelectionKey> ready) throws IOException {
        for (byte[] message; whyEnded == null && (message = heartbeat.poll()) != null; ) {
            List<byte[]> parts = Messages.unpack(message, 1);
            switch (Messages.number(parts.getFirst())) {
                case ACCEPTED -> accepted = true;
                case RECEIPT -> awaitsReceipt = false;
                case BYTES -> {
                    Messages.require(parts.size() == 2 && arrived.size() < 2); // the other end is a swap ahead at most
                    arrived.addLast(parts.getLast());
                    send(RECEIPT, List.of());
                }
                default -> Messages.require(false);
            }
            notifyAll();
        }
    }

    @Override
    public synchronized void onEnd(Throwable cause) {
        if (cause instanceof SocketTimeoutException) {
            end(String.valueOf(cause.getMessage()));
        } else if (cause instanceof IOException) {
            end((accepted ? "it has given up" : "it was closed") + ", or its process has ended (" + cause.getMessage()
                    + "). Look at the output of that job");
        } else {
            end(cause.toString());
        }
    }

    private synchronized void end(String cause) {
        whyEnded = whyEnded != null ? whyEnded : cause;
        line.close();
        notifyAll();
    }

    @Override
    public void close() {
        end("this end has closed the line");
        thread.stop();
    }
}
