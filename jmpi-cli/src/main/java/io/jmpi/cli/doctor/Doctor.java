package io.jmpi.cli.doctor;

import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.MailboxFiles;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.launch.RankJvm;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code jmpi doctor}: what a job on this host would use, and how to fix what is slow. */
public final class Doctor {
    private static final String SLOW_PATH = "because ";

    private final PrintStream out;
    private final Settings settings = Settings.ofProcess(Map.of());
    private final List<String> advice = new ArrayList<>();

    public Doctor(PrintStream out) {
        this.out = out;
    }

    /** Returns the exit code: 0 if a job can run, however slowly. */
    public int examine(String toolsJar) throws IOException, InterruptedException {
        row("JDK", Runtime.version() + " in " + System.getProperty("java.home"));
        try {
            advice.addAll(settings.check(KnownSettings.all()));
        } catch (MpiException e) {
            row("Settings", String.valueOf(e.getMessage()));
            return 1;
        }
        Trial trial = Trial.run(toolsJar);
        reportTrial(trial);
        reportSharedMemory();
        reportHugePages();
        row("Locked memory", lockedMemoryLimit());
        String betweenHosts = reportFabric();
        out.println();
        row("On one host", onOneHost(trial));
        row("Between hosts", betweenHosts);
        out.println();
        out.println(advice.isEmpty() ? "Nothing to fix." : "To fix:");
        advice.forEach(line -> out.println("- " + line));
        return trial.succeeded() ? 0 : 1;
    }

    private void reportTrial(Trial trial) {
        if (!trial.succeeded()) {
            row("Trial job", "failed");
            advice.addAll(trial.messages());
            return;
        }
        row("Collector", trial.finding("collector") + " under jmpiexec; with other launchers, add `jmpi jvm-options`");
        String noPinning = trial.finding("pinning");
        row("Pinning", noPinning.isEmpty() ? "works" : "no: " + noPinning);
        String reason = trial.messages().stream()
                .filter(line -> line.contains("slower copying path"))
                .map(line -> line.substring(line.indexOf(SLOW_PATH) + SLOW_PATH.length()))
                .findFirst()
                .orElse("");
        boolean copies = trial.finding("single-copy").equals("true");
        row(
                "Cross-process copy",
                copies ? "works" : reason.isEmpty() ? "not used with these settings" : "no: " + reason);
        if (!reason.isEmpty()) {
            advice.add("Large messages are copied twice, because " + reason + ".");
        }
    }

    private static String onOneHost(Trial trial) {
        if (!trial.succeeded()) {
            return "jobs fail";
        }
        if (!trial.finding("provider").isEmpty()) {
            return "libfabric, provider " + trial.finding("provider");
        }
        if (trial.finding("own-tcp").equals("true")) {
            return "jmpi's TCP";
        }
        boolean copies = trial.finding("single-copy").equals("true");
        return "shared memory, with " + (copies ? "one copy" : "two copies") + " of a large message";
    }

    private void reportSharedMemory() {
        Path folder = MailboxFiles.folder(settings);
        try {
            long free = Files.getFileStore(folder).getUsableSpace();
            long ranks = free / MailboxFiles.mostBytesPerRank(settings);
            row("Shared memory", folder + " has " + (free >> 20) + " MiB free, enough for " + ranks + " ranks");
            if (ranks < Runtime.getRuntime().availableProcessors()) {
                advice.add(folder + " is too small for a rank on each core. Enlarge it (Docker: --shm-size), or lower"
                        + " jmpi.shm.lanes.");
            }
        } catch (IOException e) {
            row("Shared memory", folder + " cannot be used: " + e);
        }
    }

    private void reportHugePages() {
        boolean available = RankJvm.hasHugePages();
        row("Huge pages", available ? "available" : "off");
        if (!available && Files.isDirectory(Path.of("/sys/kernel/mm/transparent_hugepage"))) {
            advice.add("Large messages are faster on huge pages. As root:"
                    + " echo madvise > /sys/kernel/mm/transparent_hugepage/enabled");
        }
    }

    private static String lockedMemoryLimit() {
        String label = "Max locked memory";
        for (String line : linesOf("/proc/self/limits")) {
            if (line.startsWith(label)) {
                String soft = line.substring(label.length()).strip().split(" ", 2)[0];
                String limit = soft.equals("unlimited") ? soft : (Long.parseLong(soft) >> 10) + " KiB";
                return limit + " (ulimit -l; it matters only for RDMA devices)";
            }
        }
        return "unknown";
    }

    /** Returns what a job would use between hosts. */
    private String reportFabric() {
        FabricProvider.Report fabric = FabricProvider.required().inspect(settings);
        advice.addAll(fabric.problems());
        if (fabric.whyUnavailable() != null) {
            row("libfabric", "no: " + fabric.whyUnavailable());
        } else {
            row("libfabric", fabric.version() + ", with providers " + String.join(", ", fabric.providers()));
        }
        row("RDMA devices", fabric.rdmaDevices().isEmpty() ? "none" : String.join(", ", fabric.rdmaDevices()));
        return fabric.choiceBetweenHosts();
    }

    /** Empty where the system has no such file. */
    private static List<String> linesOf(String file) {
        try {
            return Files.readAllLines(Path.of(file));
        } catch (IOException e) {
            return List.of();
        }
    }

    private void row(String label, String text) {
        out.printf("%-19s %s%n", label, text);
    }
}
