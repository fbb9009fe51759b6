package io.jmpi.launch;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Decides whether a rank starts from the AOT cache that the commands' {@code start.sh} has made. A JVM that turns a cache
 * down also goes without the JDK's own archive, and starts slower than with none, so a rank gets it only if it will fit.
 */
public final class RankCache {
    /** Names the folder of {@code rank.aot} and of {@code rank.path}, its class path. Whoever sets it has checked both. */
    public static final String FOLDER_PROPERTY = "io.jmpi.launch.caches";

    /** The cache is for compressed references, which end a little below 32 GiB. */
    private static final long LARGEST_HEAP = 30L << 30;

    /**
     * Affects only the methods that were compiled when the cache was made, which are jmpi's. They reach C2 after 200,000
     * calls, when it has about as much to gain as it costs on the rank's own core.
     */
    private static final String LATE_C2 = "-XX:Tier2ProfileDelayFactor=1000";

    private static final List<String> HARMLESS =
            List.of("-D", "-ea", "-da", "-Xss", "-Xlog:", "-verbose", "-XX:CompileCommand=", "-XX:Tier");
    private static final List<String> READ_BY_THE_JDK = List.of("-Djava.system.", "-Djava.lang.", "-Djdk.");

    private RankCache() {}

    /**
     * The options that use the cache, or none.
     *
     * @param heapShare the part of this host's memory that the heap may take, unless an option sizes it
     */
    static List<String> options(Program.Java java, double heapShare) {
        String folder = System.getProperty(FOLDER_PROPERTY, "");
        if (folder.isEmpty() || !areHarmless(java.jvmOptions())) {
            return List.of();
        }
        File cache = new File(folder, "rank.aot");
        File path = new File(folder, "rank.path");
        try {
            boolean fits = cache.canRead()
                    && String.join(":", java.classPath()).startsWith(start(path).concat(":"))
                    && (limitsHeap(java.jvmOptions()) || hostMemory() * heapShare <= LARGEST_HEAP);
            return fits
                    ? List.of(
                            "-XX:AOTCache=".concat(cache.getPath()),
                            "-Xlog:aot*=off,cds*=off",
                            "-XX:+UnlockDiagnosticVMOptions",
                            LATE_C2)
                    : List.of();
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException e) {
            return List.of();
        }
    }

    private static boolean areHarmless(List<String> options) {
        for (String option : options) {
            if (!isSmallHeap(option) && (!startsWithAny(option, HARMLESS) || startsWithAny(option, READ_BY_THE_JDK))) {
                return false;
            }
        }
        return true;
    }

    private static boolean limitsHeap(List<String> options) {
        for (String option : options) {
            if (option.startsWith("-Xmx")) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSmallHeap(String option) {
        if (!option.startsWith("-Xmx") && !option.startsWith("-Xms")) {
            return false;
        }
        int unit = "kmg".indexOf(Character.toLowerCase(option.charAt(option.length() - 1)));
        try {
            return unit >= 0
                    && Long.parseLong(option.substring(4, option.length() - 1)) <= LARGEST_HEAP >> (10 * (unit + 1));
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static boolean startsWithAny(String option, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (option.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The file begins as in {@code MemTotal:  8000000 kB}. */
    private static long hostMemory() throws IOException {
        String text = start(new File("/proc/meminfo"));
        return 1024
                * Long.parseLong(text.substring(text.indexOf(':') + 1, text.indexOf("kB"))
                        .strip());
    }

    private static String start(File file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(1 << 15), StandardCharsets.UTF_8);
        }
    }
}
