package io.jmpi.collectives.timetable;

import io.jmpi.text.HeapShortage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule file says: who passes which message to whom in each step, for all ranks. Every message arrives once,
 * and is forwarded only after it has arrived. Whether the paths suit a network is not checked.
 *
 * @param pattern null if the file names none and nothing is forwarded, so that it serves both
 * @param cpus 0 if the file does not say; so is {@code cpusPerRouter}
 * @param senders ascending; so are the receivers
 * @param topology the network's name, or empty
 * @param links the network's channels, each a pair of routers; empty if the file lists none
 */
public record Timetable(
        Path file,
        @Nullable Pattern pattern,
        int cpus,
        int cpusPerRouter,
        List<Integer> senders,
        List<Integer> receivers,
        String topology,
        List<List<Integer>> links,
        List<List<Move>> steps) {
    /** What each sender has. */
    public enum Pattern {
        /** A different message for each receiver, sent directly. */
        SCATTER,
        /** One message for all receivers, who may forward it. */
        BROADCAST
    }

    /**
     * The message of CPU {@code origin}, passed from one CPU to another.
     *
     * @param path the routers on the way, both ends included; empty if the file gives none
     */
    public record Move(int origin, int from, int to, List<Integer> path) {}

    /** Reads and checks a file. The message of an exception names the file, the cause and, if there is one, the line. */
    public static Timetable read(Path file) throws IOException {
        try {
            return new TimetableReader(file).read();
        } catch (OutOfMemoryError e) {
            throw HeapShortage.reading(file, e);
        } catch (LinkageError e) {
            throw new IOException("reading " + file + " takes Gson 2.12 or later on the class path: " + e, e);
        }
    }

    /** The number of CPUs that the file states, or else the least that has all its senders and receivers. */
    public int leastCpus() {
        return Math.max(cpus, 1 + Math.max(last(senders), last(receivers)));
    }

    /** Whether this many ranks can follow it. */
    public boolean fits(int ranks) {
        return cpus == 0 ? ranks >= leastCpus() : ranks == cpus;
    }

    private static int last(List<Integer> cpus) {
        return cpus.isEmpty() ? -1 : cpus.getLast();
    }
}
