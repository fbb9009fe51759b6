package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;

/** The lines of PMI-1: {@code cmd=name key=value ...}, with fields in any order and unknown ones ignored. */
final class PmiConnection {
    /** The longest line that every server takes, with its newline and a C string's terminator. */
    static final int LINE_BYTES = 1024;

    private static final int LONGEST_REPLY = 64 * 1024;
    private static final String QUESTION = "cmd=jmpi_ask";

    private final Link link;
    private final Object writeLock = new Object();
    private final ReentrantLock readLock = new ReentrantLock();

    // Guarded by readLock, which is held from a request to its reply.
    private final byte[] received = new byte[LINE_BYTES];
    private int position;
    private int limit;
    private boolean asked;

    /** Whether {@link #takeQuestion} has found the connection closed. */
    volatile boolean closedByLauncher;

    PmiConnection(Link link) {
        this.link = link;
    }

    /** Sends a command and returns its successful reply. */
    String request(String command, String replyName) throws IOException {
        readLock.lock();
        try {
            send(command);
            return receive(replyName);
        } finally {
            readLock.unlock();
        }
    }

    /** Does not wait for another thread's request, so that an abort always gets through. */
    void send(String command) throws IOException {
        byte[] line = ("cmd=" + command + "\n").getBytes(ISO_8859_1);
        synchronized (writeLock) {
            link.write(line);
        }
    }

    /** Whether jmpiexec has asked for this rank's state. It never waits for another thread's request. */
    boolean takeQuestion() {
        if (!readLock.tryLock()) {
            return false;
        }
        try {
            if (position >= limit) {
                position = 0;
                limit = link.readNow(received);
                closedByLauncher = limit < 0;
            }
            // With no request open, a line can only be the question.
            boolean wasAsked = (position < limit && readLine().equals(QUESTION)) || asked;
            asked = false;
            return wasAsked;
        } catch (IOException _) {
            return false;
        } finally {
            readLock.unlock();
        }
    }

    /** Only within a request, or before any other thread has the connection. */
    String receive(String replyName) throws IOException {
        String reply = readLine();
        for (; reply.equals(QUESTION); reply = readLine()) {
            asked = true;
        }
        String code = field(reply, "rc");
        if (!field(reply, "cmd").equals(replyName) || !(code.isEmpty() || code.equals("0"))) {
            throw new IOException("expected a successful " + replyName + ", but the launcher said '" + reply + "'");
        }
        return reply;
    }

    void close() throws IOException {
        readLock.lock();
        try {
            link.close();
        } finally {
            readLock.unlock();
        }
    }

    /** The value of a field, or the empty string if the line has none. */
    static String field(String line, String key) {
        int start = (" " + line).indexOf(" " + key + "=");
        if (start < 0) {
            return "";
        }
        start += key.length() + 1;
        int end = line.indexOf(' ', start);
        return line.substring(start, end < 0 ? line.length() : end);
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        while (line.length() < LONGEST_REPLY) {
            if (position >= limit) {
                limit = link.read(received);
                position = 0;
                if (limit < 0) {
                    throw new EOFException("the launcher closed the connection");
                }
            }
            char next = (char) (received[position++] & 0xff);
            if (next > ' ') {
                line.append(next);
            } else if (!line.isEmpty()) {
                if (next == '\n') {
                    return line.toString();
                }
                line.append(' ');
            }
        }
        throw new IOException("the launcher sent a line of more than " + LONGEST_REPLY + " bytes");
    }
}
