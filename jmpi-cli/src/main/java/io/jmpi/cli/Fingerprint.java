package io.jmpi.cli;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A 64-bit name for some content, from two checksums with different polynomials. The cache that uses it is the user's
 * own, so it need not resist forgery, and a cryptographic digest would load the security providers at every start.
 */
final class Fingerprint {
    private final CRC32 high = new CRC32();
    private final CRC32C low = new CRC32C();

    Fingerprint add(String text) {
        return add(text.getBytes(StandardCharsets.UTF_8));
    }

    Fingerprint add(byte[] bytes) {
        update((bytes.length + ":").getBytes(StandardCharsets.US_ASCII));
        update(bytes);
        return this;
    }

    String hex() {
        return HexFormat.of().toHexDigits(high.getValue() << 32 | low.getValue());
    }

    private void update(byte[] bytes) {
        high.update(bytes);
        low.update(bytes);
    }
}
