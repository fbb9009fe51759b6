package io.jmpi.fabric;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * The secret of a job, or of two ends of bridges, which is proved and never sent. One thread uses it at a time. It does HMAC-SHA256 itself, since the JDK's
 * {@code Mac} would add the reading of policy files and of several providers to every rank's start.
 */
final class JobKey {
    static final int PROOF_BYTES = 32;

    private static final int BLOCK_BYTES = 64;

    /** Derived from the secret, and no secret itself. */
    final long session;

    private final MessageDigest digest;
    private final byte[] innerKey;
    private final byte[] outerKey;
    private long nonces;

    JobKey(long secret) {
        this(ByteBuffer.allocate(Long.BYTES).putLong(secret).array());
    }

    /** The secret has at most 64 bytes. */
    JobKey(byte[] secret) {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
        innerKey = padded(secret, 0x36);
        outerKey = padded(secret, 0x5C);
        session = ByteBuffer.wrap(proofOf(new byte[0], 0)).getLong();
    }

    private static byte[] padded(byte[] secret, int pad) {
        byte[] block = Arrays.copyOf(secret, BLOCK_BYTES);
        for (int i = 0; i < block.length; i++) {
            block[i] = (byte) (block[i] ^ pad);
        }
        return block;
    }

    /** A number that this rank has not used before. The secret is new for each session, so a count is enough. */
    long newNonce() {
        return ++nonces;
    }

    byte[] proofOf(byte[] text, int length) {
        digest.update(innerKey);
        digest.update(text, 0, length);
        byte[] inner = digest.digest();
        digest.update(outerKey);
        return digest.digest(inner);
    }
}
