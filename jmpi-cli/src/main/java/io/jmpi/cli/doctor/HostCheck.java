package io.jmpi.cli.doctor;

import io.jmpi.cli.Installation;
import io.jmpi.cli.doctor.Facts.Limits;
import io.jmpi.cli.doctor.Facts.Row;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.MailboxFiles;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.launch.RankJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the facts of this host, in three parts. No part shows a key, or the value of another program's variable. */
final class HostCheck {
    static final String ON_ONE_HOST = "On one host";
    static final String BETWEEN_HOSTS = "Between hosts";

    private static final String SLOW_PATH = "because ";

    private final LinuxFiles linux = LinuxFiles.OF_THIS_HOST;
    private final Settings settings;
    private final int cores;

    /** @param cores how many ranks a job may put here */
    HostCheck(Settings settings, int cores) {
        this.settings = settings;
        this.cores = cores;
    }

    static Row jdk() {
        return new Row("JDK", Runtime.version() + " in " + System.getProperty("java.home"));
    }

    /** Software, hardware and limits. It throws for a bad setting. */
    Facts system() {
        List<String> advice = new ArrayList<>(settings.check(KnownSettings.all()));
        long locked = linux.limit("Max locked memory");
        long openFiles = linux.limit("Max open files");
        long processes = linux.limit("Max processes");
        String model = linux.processorModel();
        List<Row> rows = List.of(
                jdk(),
                new Row("Release", Installation.version()),
                new Row("Settings", listed(givenSettings())),
                new Row(
                        "System",
                        String.join(
                                " ",
                                System.getProperty("os.name"),
                                System.getProperty("os.version"),
                                System.getProperty("os.arch"))),
                new Row("Processors", cores + (model.isEmpty() ? "" : ", " + model)),
                new Row("Memory", linux.memoryBytes() == 0 ? "unknown" : Figures.bytes(linux.memoryBytes())),
                sharedMemory(advice),
                hugePages(advice),
                new Row(
                        "Locked memory",
                        limit(locked, (locked >> 10) + " KiB") + " (ulimit -l; it matters only for RDMA devices)"),
                new Row("Open files", limit(openFiles, Figures.exact(openFiles)) + " (ulimit -n)"),
                // The kernel derives the usual limit from the memory, which differs by some pages between like hosts.
                new Row(
                        "Processes",
                        limit(processes, Figures.exact(processes)) + " (ulimit -u)",
                        limit(processes, "about " + Figures.rough((double) processes)) + " (ulimit -u)"),
                new Row("Network cards", listed(linux.networkCards())));
        Limits limits = openFiles < 0 || processes < 0 ? null : new Limits(cores, openFiles, processes);
        return new Facts(rows, advice, List.of(), null, limits);
    }

    private static String limit(long value, String text) {
        return value < 0 ? "unknown" : value == Long.MAX_VALUE ? "unlimited" : text;
    }

    private static String listed(List<String> items) {
        return items.isEmpty() ? "none" : String.join(", ", items);
    }

    /** Those of libfabric go by their names alone, since some are keys. */
    private List<String> givenSettings() {
        List<String> given = new ArrayList<>();
        for (Setting<?> setting : KnownSettings.all()) {
            String value = settings.given(setting);
            if (value != null && !JoinSettings.ALL.contains(setting)) {
                given.add(setting.name() + "=" + value);
            }
        }
        System.getenv().keySet().stream()
                .filter(name -> name.startsWith("FI_"))
                .sorted()
                .forEach(given::add);
        return given;
    }

    private Row sharedMemory(List<String> advice) {
        Path folder = MailboxFiles.folder(settings);
        try {
            long free = Files.getFileStore(folder).getUsableSpace();
            long ranks = free / MailboxFiles.mostBytesPerRank(settings);
            if (ranks < cores) {
                advice.add(folder + " is too small for a rank on each core. Enlarge it (Docker: --shm-size), or lower"
                        + " jmpi.shm.lanes.");
            }
            return new Row(
                    "Shared memory",
                    folder + " has " + (free >> 20) + " MiB free, enough for " + ranks + " ranks",
                    folder + " has " + (ranks < cores ? "no " : "") + "room for a rank on each core");
        } catch (IOException e) {
            return new Row("Shared memory", "cannot find the free space of " + folder + ": " + e);
        }
    }

    private static Row hugePages(List<String> advice) {
        boolean available = RankJvm.hasHugePages();
        if (!available && Files.isDirectory(Path.of("/sys/kernel/mm/transparent_hugepage"))) {
            advice.add("Large messages are faster on huge pages. As root:"
                    + " echo madvise > /sys/kernel/mm/transparent_hugepage/enabled");
        }
        return new Row("Huge pages", available ? "available" : "off");
    }

    /** What a job of two ranks finds here. */
    static Facts trialJob() throws IOException, InterruptedException {
        Trial trial = Trial.run();
        if (!trial.succeeded()) {
            List<Row> rows = List.of(new Row("Trial job", "failed"), new Row(ON_ONE_HOST, "jobs fail"));
            List<String> causes = new ArrayList<>(trial.messages());
            causes.addFirst("A job of two ranks fails" + (causes.isEmpty() ? "." : ": " + causes.removeFirst()));
            return new Facts(rows, List.of(), causes, null, null);
        }
        String noPinning = trial.finding("pinning");
        String reason = trial.messages().stream()
                .filter(line -> line.contains("slower copying path"))
                .map(line -> line.substring(line.indexOf(SLOW_PATH) + SLOW_PATH.length()))
                .findFirst()
                .orElse("");
        boolean copies = trial.finding("single-copy").equals("true");
        String network = trial.finding("network");
        List<Row> rows = List.of(
                new Row(
                        "Collector",
                        trial.finding("collector") + " under jmpiexec; with other launchers, add `jmpi jvm-options`"),
                new Row("Pinning", noPinning.isEmpty() ? "works" : "no: " + noPinning),
                new Row(
                        "Cross-process copy",
                        copies ? "works" : reason.isEmpty() ? "not used with these settings" : "no: " + reason),
                new Row(
                        ON_ONE_HOST,
                        network.isEmpty()
                                ? "shared memory, with " + (copies ? "one copy" : "two copies") + " of a large message"
                                : network));
        List<String> advice =
                reason.isEmpty() ? List.of() : List.of("Large messages are copied twice, because " + reason + ".");
        return new Facts(rows, advice, List.of(), null, null);
    }

    /** What a job would use between hosts. It loads libfabric. */
    Facts fabric() {
        FabricProvider.Report fabric = FabricProvider.required().inspect(settings);
        String choice = fabric.choiceBetweenHosts();
        List<Row> rows = List.of(
                new Row(
                        "libfabric",
                        fabric.whyUnavailable() != null
                                ? "no: " + fabric.whyUnavailable()
                                : fabric.version() + ", with providers " + String.join(", ", fabric.providers())),
                new Row("RDMA devices", listed(fabric.rdmaDevices())),
                new Row(BETWEEN_HOSTS, choice));
        String provider = choice.equals("none") ? null : choice.split(" on ", 2)[0];
        return new Facts(rows, fabric.problems(), List.of(), provider, null);
    }
}
