package io.jmpi.core.shm;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Reads the short files of /proc and /sys, with classes that a JVM has loaded anyway when a rank starts. */
final class KernelFiles {
    private static final int MOST_BYTES = 1 << 16;

    private KernelFiles() {}

    static String read(File file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(MOST_BYTES), StandardCharsets.ISO_8859_1).strip();
        }
    }
}
