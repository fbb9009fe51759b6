package io.jmpi.fabric.port;

import io.jmpi.fabric.join.Messages;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;

/**
 * What one end brings to a meeting.
 *
 * @param connectTimeout for a port to answer a caller at all
 * @param peerTimeout for which the other end may be silent after that
 */
public record PortTerms(String release, Duration connectTimeout, Duration peerTimeout) {
    // They differ, since a socket can connect to itself.
    static final String HELLO = "jmpi port?";
    static final String CHALLENGE = "jmpi port!";

    /** A hello or a challenge. Its form must stay the same in all releases, so that each can name the other. */
    byte[] greeting(String kind, byte[] nonce) {
        return Messages.pack(List.of(Messages.bytes(kind), Messages.bytes(release), nonce));
    }

    static String releaseIn(byte[] greeting, String kind) throws ProtocolException {
        List<byte[]> parts = Messages.unpack(greeting, 3);
        Messages.require(Messages.text(parts.getFirst()).equals(kind));
        return Messages.text(parts.get(1));
    }
}
