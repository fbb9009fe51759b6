package io.jmpi.jni;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Whether a JVM keeps a pinned array in place and goes on collecting. The JNI specification promises neither. */
public final class PinSupport {
    private PinSupport() {}

    /** Why {@link Jni#pin} refuses in this process, or null. The first call takes tens of milliseconds. */
    public static @Nullable String whyNot() {
        return ThisJvm.WHY_NOT;
    }

    /** The name by which users know the garbage collector. */
    public static String collector() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = bean.getName();
            if (name.startsWith("Shenandoah") && bean.getMemoryPoolNames().length > 1) {
                return "generational Shenandoah"; // a pin in its old generation can corrupt the heap (JDK-8386287)
            }
            return name.equals("Copy") ? "Serial" : name.startsWith("PS ") ? "Parallel" : name.split(" ", 2)[0];
        }
        return "unknown";
    }

    /** Whether an array stays in place when it is pinned within one call, as the specification says. It is quick. */
    static boolean pinsBriefly() {
        return isSound(Runtime.version()) && Jni.pinsInPlace(new long[1]);
    }

    /** No probe can show that an array never moves, so only what is known to be sound passes. */
    static @Nullable String whyNot(String vmName, Runtime.Version release, String collector) {
        if (!vmName.startsWith("OpenJDK ") && !vmName.startsWith("Java HotSpot")) {
            return "this JVM (" + vmName + ") is not known to keep pinned arrays in place; use a build of OpenJDK";
        }
        if (!isSound(release)) {
            return "JDK " + release + " may move pinned arrays (JDK-8377811); use the latest update, 25.0.3 at least";
        }
        return collector.equals("G1") || collector.equals("Shenandoah")
                ? null
                : "the garbage collector (" + collector + ") cannot pin arrays; use -XX:+UseG1GC";
    }

    private static boolean isSound(Runtime.Version release) {
        int firstSoundUpdate = switch (release.feature()) {
            case 25 -> 3;
            case 26 -> 2;
            default -> release.feature() < 25 ? Integer.MAX_VALUE : 0;
        };
        // An early build of that update may be older than the fix.
        String stage = release.pre().orElse("");
        boolean early = stage.equals("ea") || stage.equals("beta");
        return early ? release.update() > firstSoundUpdate : release.update() >= firstSoundUpdate;
    }

    private static final class ThisJvm {
        static final @Nullable String WHY_NOT = examine();

        private static @Nullable String examine() {
            String reason = Jni.unavailable();
            if (reason == null) {
                reason = whyNot(System.getProperty("java.vm.name"), Runtime.version(), collector());
            }
            // Last, since the probe itself pins.
            return reason != null || Jni.pinsInPlace(new long[1])
                    ? reason
                    : "-Xcheck:jni copies arrays instead of pinning them";
        }
    }
}
