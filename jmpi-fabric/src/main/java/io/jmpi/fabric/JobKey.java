package io.jmpi.fabric;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The job's secret, which is proved and never sent. One thread uses it at a time. */
final class JobKey {
    static final int PROOF_BYTES = 32;

    private static final String ALGORITHM = "HmacSHA256";

    /** Derived from the secret, and no secret itself. */
    final long session;

    private final Mac mac;
    private long nonces;

    JobKey(long secret) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(
                    ByteBuffer.allocate(Long.BYTES).putLong(secret).array(), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
        session = ByteBuffer.wrap(mac.doFinal()).getLong();
    }

    /** A number that this rank has not used before. The secret is new for each session, so a count is enough. */
    long newNonce() {
        return ++nonces;
    }

    byte[] proofOf(byte[] text, int length) {
        mac.update(text, 0, length);
        return mac.doFinal();
    }
}
