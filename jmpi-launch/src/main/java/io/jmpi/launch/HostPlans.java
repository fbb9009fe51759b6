package io.jmpi.launch;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.launch.host.HostPlan;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Divides a job among its hosts. */
final class HostPlans {
    private HostPlans() {}

    /**
     * By host, in the order of their first ranks. The launcher's own goes by {@link RankSpec#THIS_HOST}.
     *
     * @param world its number, which is 0 for the first
     * @param otherRanks by host, the living ranks of other worlds
     */
    static Map<String, HostPlan> of(JobSpec spec, String jobId, int world, Map<String, Integer> otherRanks) {
        Map<String, HostPlan> plans = new LinkedHashMap<>();
        Map<String, String> keys = new HashMap<>();
        keys.put(RankSpec.THIS_HOST, RankSpec.THIS_HOST);
        for (int rank = 0; rank < spec.size(); rank++) {
            RankSpec given = named(spec.ranks().get(rank), world, rank);
            String key = keys.get(given.host());
            if (key == null) {
                key = isOwn(given.host()) ? RankSpec.THIS_HOST : given.host();
                keys.put(given.host(), key);
            }
            HostPlan plan = plans.get(key);
            if (plan == null) {
                plan = new HostPlan(
                        jobId,
                        spec.size(),
                        new TreeMap<>(),
                        otherRanks.getOrDefault(key, 0),
                        spec.binding(),
                        spec.inputRank(),
                        spec.policy().grace(),
                        new HashSet<>());
                plans.put(key, plan);
            }
            plan.ranks().put(rank, withAbsolutePaths(given, key.equals(RankSpec.THIS_HOST)));
            addSharedMemoryFolders(given, plan.sharedMemoryFolders());
        }
        return plans;
    }

    static String ownName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return RankSpec.THIS_HOST;
        }
    }

    /** Asks no name server, which can take seconds for each host. An alias that is missed only costs an ssh. */
    private static boolean isOwn(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        String own = ownName().toLowerCase(Locale.ROOT);
        if (name.equals(RankSpec.THIS_HOST)
                || name.equals(own)
                || own.startsWith(name + ".")
                || host.equals(System.getenv("SLURMD_NODENAME"))) {
            return true;
        }
        try {
            InetAddress address = InetAddress.ofLiteral(host);
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IllegalArgumentException | IOException e) {
            return false;
        }
    }

    /** A spawned rank's name has its world's number, so that no two ranks write to one file. */
    private static RankSpec named(RankSpec spec, int world, int rank) {
        if (!(spec.program() instanceof Program.Java java)) {
            return spec;
        }
        List<String> options = java.jvmOptionsOf(world == 0 ? Integer.toString(rank) : world + "." + rank);
        Program program = new Program.Java(options, java.classPath(), java.mainClass(), java.arguments());
        return new RankSpec(spec.host(), spec.application(), program, spec.environment(), spec.folder());
    }

    private static RankSpec withAbsolutePaths(RankSpec rank, boolean local) {
        String folder = rank.folder();
        if (local && folder == null) {
            return rank;
        }
        Program program = rank.program();
        if (program instanceof Program.Java java) {
            List<String> classPath = new ArrayList<>();
            for (String entry : java.classPath()) {
                classPath.add(new File(entry).getAbsolutePath());
            }
            program = new Program.Java(java.jvmOptions(), classPath, java.mainClass(), java.arguments());
        }
        return new RankSpec(
                rank.host(),
                rank.application(),
                program,
                rank.environment(),
                folder == null ? null : new File(folder).getAbsolutePath());
    }

    private static void addSharedMemoryFolders(RankSpec rank, Set<String> folders) {
        String variable = CoreSettings.SHM_DIRECTORY.variable();
        folders.add(rank.environment().getOrDefault(variable, System.getenv().getOrDefault(variable, "/dev/shm")));
        List<String> words = new ArrayList<>();
        if (rank.program() instanceof Program.Java java) {
            words.addAll(java.jvmOptions());
            words.addAll(java.arguments());
        } else if (rank.program() instanceof Program.Executable executable) {
            words.addAll(executable.words());
        }
        for (String word : words) {
            if (word.startsWith("-D" + CoreSettings.SHM_DIRECTORY.name() + "=")
                    || word.startsWith("-Djava.io.tmpdir=")) {
                folders.add(word.substring(word.indexOf('=') + 1));
            }
        }
    }
}
