package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;

/** The lines of PMI-1: {@code cmd=name key=value ...}, with fields in any order and unknown ones ignored. */
final class PmiConnection {
    /** The longest line that every server takes, with its newline and a C string's terminator. */
    static final int LINE_BYTES = 1024;

    private static final int LONGEST_REPLY = 64 * 1024;

    private final Link link;
    private final Object writeLock = new Object();

    // Guarded by this, which is held from a request to its reply.
    private final byte[] received = new byte[LINE_BYTES];
    private int position;
    private int limit;

    PmiConnection(Link link) {
        this.link = link;
    }

    /** Sends a command and returns its successful reply. */
    synchronized String request(String command, String replyName) throws IOException {
        send(command);
        return receive(replyName);
    }

    /** Does not wait for another thread's request, so that an abort always gets through. */
    void send(String command) throws IOException {
        byte[] line = ("cmd=" + command + "\n").getBytes(ISO_8859_1);
        synchronized (writeLock) {
            link.write(line);
        }
    }

    synchronized String receive(String replyName) throws IOException {
        String reply = readLine();
        String code = field(reply, "rc");
        if (!field(reply, "cmd").equals(replyName) || !(code.isEmpty() || code.equals("0"))) {
            throw new IOException("expected a successful " + replyName + ", but the launcher said '" + reply + "'");
        }
        return reply;
    }

    synchronized void close() throws IOException {
        link.close();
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
