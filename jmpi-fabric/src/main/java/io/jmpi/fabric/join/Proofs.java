package io.jmpi.fabric.join;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The key of a job that has no launcher, or of a port, which then is the leader. It is proved by HMAC, and never sent. A connection opens with four messages:
 *
 * <pre>
 * follower  hello: its claim and a nonce
 * leader    challenge: a nonce
 * follower  its proof, over both
 * leader    its proof, or an empty message if the follower's was wrong
 * </pre>
 *
 * <p>The follower proves first, so a stranger who connects gets nothing to guess the key from.
 */
public final class Proofs {
    static final int NONCE_BYTES = 16;

    private static final String ALGORITHM = "HmacSHA256";

    private final SecureRandom random = new SecureRandom();
    private final Mac mac;

    public Proofs(byte[] key) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    public byte[] newNonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        return nonce;
    }

    public byte[] ofFollower(byte[] hello, byte[] challenge) {
        return sign("follower", List.of(hello, challenge));
    }

    public byte[] ofLeader(byte[] hello, byte[] challenge) {
        return sign("leader", List.of(hello, challenge));
    }

    /** A session's secret, from a nonce of each rank. */
    byte[] secretOf(List<byte[]> nonces) {
        return sign("session", nonces);
    }

    private byte[] sign(String purpose, List<byte[]> parts) {
        return mac.doFinal(Messages.pack(List.of(Messages.bytes(purpose), Messages.pack(parts))));
    }
}
