package io.jmpi.cli;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * How busy other processes keep this machine.
 *
 * @param share of the processors' time; negative if the system does not say
 */
public record OtherLoad(double share) {
    private static final Duration SAMPLE = Duration.ofMillis(300);

    /** Ranks poll, so one that loses its core for a moment spoils a time. */
    private static final double TOO_BUSY = 0.2;

    /** Takes a moment, in which no rank of this command may run. */
    public static OtherLoad measure() throws InterruptedException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Each answer covers the time since the last.
        system.getCpuLoad();
        system.getProcessCpuLoad();
        Thread.sleep(SAMPLE);
        double all = system.getCpuLoad();
        return new OtherLoad(all < 0 ? -1 : Math.max(0, all - Math.max(0, system.getProcessCpuLoad())));
    }

    /** Measures, and speaks only if the machine is too busy. */
    public static void warn(Consumer<String> report) throws InterruptedException {
        OtherLoad load = measure();
        if (load.share >= TOO_BUSY) {
            report.accept(load.text());
        }
    }

    public String text() {
        return share < 0
                ? "unknown"
                : "other processes take " + Math.round(100 * share) + "% of the processors' time"
                        + (share >= TOO_BUSY ? ", so this machine is too busy to measure; stop them first" : "");
    }
}
