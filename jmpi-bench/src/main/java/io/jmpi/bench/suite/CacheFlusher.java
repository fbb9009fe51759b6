package io.jmpi.bench.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Pushes a benchmark's buffers out of the caches by writing to more memory than they hold. */
final class CacheFlusher {
    private static final long LEAST_BYTES = 32 << 20;
    private static final long MOST_BYTES = 256 << 20;
    private static final int LONGS_PER_LINE = 8;

    private final long[] memory =
            new long[(int) (Math.clamp(2 * largestCacheBytes(), LEAST_BYTES, MOST_BYTES) / Long.BYTES)];

    void flush() {
        for (int i = 0; i < memory.length; i += LONGS_PER_LINE) {
            memory[i]++;
        }
    }

    /** Linux lists the caches from the smallest up, each with a size such as {@code 32768K}. */
    private static long largestCacheBytes() {
        long bytes = 0;
        for (int index = 0; ; index++) {
            try {
                String size = Files.readString(Path.of("/sys/devices/system/cpu/cpu0/cache/index" + index + "/size"));
                bytes = Math.max(bytes, Long.parseLong(size.strip().replace("K", "")) << 10);
            } catch (IOException | NumberFormatException endOfList) {
                return bytes;
            }
        }
    }
}
