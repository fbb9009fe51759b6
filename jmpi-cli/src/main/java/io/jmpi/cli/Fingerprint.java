package io.jmpi.cli;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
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
        update(bytes, bytes.length);
        return endItem(bytes.length);
    }

    /** The same as adding the file's bytes. */
    Fingerprint add(File file) throws IOException {
        long length = 0;
        try (InputStream in = new FileInputStream(file)) {
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                update(buffer, count);
                length += count;
            }
        }
        return endItem(length);
    }

    String hex() {
        return HexFormat.of().toHexDigits(high.getValue() << 32 | low.getValue());
    }

    private Fingerprint endItem(long length) {
        byte[] end = (":" + length + ";").getBytes(StandardCharsets.US_ASCII);
        update(end, end.length);
        return this;
    }

    private void update(byte[] bytes, int count) {
        high.update(bytes, 0, count);
        low.update(bytes, 0, count);
    }
}
