package io.jmpi.fabric.join;

import java.net.ProtocolException;
import java.util.List;

/**
 * What a rank says of itself. All releases must keep this form, and the {@link Proofs}, so that they can name each other.
 *
 * @param token random, so that a rank that connects again differs from another with its number
 */
record Claim(String release, int rank, int size, String host, String token) {
    private static final String HELLO = "jmpi join?";

    byte[] hello(byte[] nonce) {
        return Messages.pack(List.of(
                Messages.bytes(HELLO),
                Messages.bytes(release),
                Messages.bytes(rank),
                Messages.bytes(size),
                Messages.bytes(host),
                Messages.bytes(token),
                nonce));
    }

    static Claim ofHello(byte[] hello) throws ProtocolException {
        List<byte[]> parts = Messages.unpack(hello, 7);
        Messages.require(Messages.text(parts.getFirst()).equals(HELLO));
        return new Claim(
                Messages.text(parts.get(1)),
                Messages.number(parts.get(2)),
                Messages.number(parts.get(3)),
                Messages.text(parts.get(4)),
                Messages.text(parts.get(5)));
    }

    /** Such as {@code rank 1 on h2}. */
    String who() {
        return "rank " + rank + " on " + host;
    }
}
