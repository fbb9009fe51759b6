package io.jmpi.core.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the one process that a rank names to Yama, which then admits it and its descendants. It reads /proc itself,
 * since ProcessHandle knows no sessions.
 */
final class ProcessTree {
    /** The kernel's names of the processes by which launchers start a job's ranks on a host. */
    private static final Set<String> LAUNCHERS = Set.of(
            "hydra_pmi_proxy",
            "pmi_proxy",
            "slurmstepd",
            "orted",
            "orterun",
            "prted",
            "prterun",
            "mpirun",
            "mpiexec",
            "mpirun.openmpi",
            "mpiexec.openmpi",
            "flux-shell");

    /** Ends a walk that reused process ids have led in a circle. */
    private static final int DEEPEST = 64;

    private final Path proc;

    /** All but the id are empty or 0 if the process cannot be seen. */
    private record Entry(int pid, String name, int parent, int group, int session) {}

    ProcessTree(Path proc) {
        this.proc = proc;
    }

    /** A process that is, or is an ancestor of, each peer, and whose descendants are all the job's. 0 if there is none. */
    int jobRoot(int self, int[] peers) {
        if (peers.length < 2) {
            return peers.length == 1 && peers[0] > 1 ? peers[0] : 0;
        }
        List<Entry> line = new ArrayList<>();
        List<Integer> ids = new ArrayList<>();
        for (int pid = self;
                pid > 0 && line.size() < DEEPEST;
                pid = line.getLast().parent()) {
            line.add(entry(pid));
            ids.add(pid);
        }
        int highest = 0;
        for (int peer : peers) {
            int ancestor = peer;
            for (int steps = 0; !ids.contains(ancestor); steps++) {
                if (ancestor <= 1 || steps == DEEPEST) {
                    return 0;
                }
                ancestor = entry(ancestor).parent();
            }
            highest = Math.max(highest, ids.indexOf(ancestor));
        }
        Entry root = line.get(highest);
        return servesOnlyTheJob(root, line.getFirst()) ? root.pid() : 0;
    }

    /**
     * A daemon or a login shell leads a session, and an interactive shell puts each command in a process group of its
     * own. Launchers may do either, and may be a container's first process, so they go by name.
     */
    private boolean servesOnlyTheJob(Entry ancestor, Entry rank) {
        if (ancestor.pid() > 1
                && ancestor.session() != ancestor.pid()
                && ancestor.group() != 0
                && ancestor.group() == rank.group()) {
            return true;
        }
        return LAUNCHERS.contains(ancestor.name()) || isJmpiLauncher(ancestor);
    }

    private boolean isJmpiLauncher(Entry process) {
        String words = read(process.pid(), "cmdline");
        return process.name().equals("java")
                && (words.contains("\0io.jmpi.cli.") || words.contains("\0io.jmpi.launch."));
    }

    /** The file reads "pid (name) state parent group session ...", and the name may hold any character. */
    private Entry entry(int pid) {
        String stat = read(pid, "stat");
        int nameEnd = stat.lastIndexOf(')');
        if (nameEnd < 0) {
            return new Entry(pid, "", 0, 0, 0);
        }
        String[] fields = stat.substring(nameEnd + 2).split(" ", 5);
        return new Entry(
                pid,
                stat.substring(stat.indexOf('(') + 1, nameEnd),
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                Integer.parseInt(fields[3]));
    }

    private String read(int pid, String file) {
        try (InputStream in = new FileInputStream(
                proc.resolve(Integer.toString(pid)).resolve(file).toFile())) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
