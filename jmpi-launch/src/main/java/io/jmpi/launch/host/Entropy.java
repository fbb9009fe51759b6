package io.jmpi.launch.host;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** Unguessable bytes. SecureRandom reads the same device, after loading the security providers. */
public final class Entropy {
    private Entropy() {}

    public static byte[] bytes(int count) throws IOException {
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            byte[] random = new byte[count];
            in.readNBytes(random, 0, count);
            return random;
        }
    }

    public static String name() throws IOException {
        return HexFormat.of().formatHex(bytes(8));
    }
}
