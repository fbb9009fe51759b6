package io.jmpi.cli.tune.system;

import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.schedule.Collective;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A collective at one size, which stands for the sizes around it.
 *
 * @param bytes of one block, where there are blocks
 */
public record Probe(Collective collective, int bytes) {
    private static final List<Integer> SIZES = List.of(32, 1 << 10, 8 << 10, 128 << 10, 2 << 20);
    private static final List<String> RANGES = List.of("..256", "257..2k", "2049..32k", "32769..512k", "524289..8m");
    private static final long LARGEST_BUFFER = 32 << 20;

    /** The ranks of these do not know each other's sizes, so no rule can depend on one. */
    private static final List<Collective> UNSIZED =
            List.of(Collective.GATHERV, Collective.SCATTERV, Collective.ALLTOALLV);

    /** Smallest first, so that a job that runs out of time loses the costliest. */
    public static List<Probe> all(int ranks) {
        List<Probe> all = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            for (int bytes : collective == Collective.BARRIER ? List.of(0) : SIZES) {
                Probe probe = new Probe(collective, bytes);
                if (!UNSIZED.contains(collective) && probe.bufferBytes(ranks) <= LARGEST_BUFFER) {
                    all.add(probe);
                }
            }
        }
        all.sort(Comparator.comparingInt(Probe::bytes));
        return all;
    }

    static Probe ofWord(String word) {
        int colon = word.indexOf(':');
        return new Probe(Collective.valueOf(word.substring(0, colon)), Integer.parseInt(word.substring(colon + 1)));
    }

    public String word() {
        return collective.name() + ":" + bytes;
    }

    public String setting() {
        return "jmpi.collective." + collective.label();
    }

    /** Without auto. */
    List<String> algorithms() {
        return KnownSettings.all().stream()
                .filter(setting -> setting.name().equals(setting()))
                .flatMap(setting -> List.of(setting.expected().split(", ", -1)).stream())
                .filter(name -> !name.equals("auto"))
                .toList();
    }

    /** The key of a profile's rule for sizes and numbers of ranks near those that were timed. */
    public String key(int ranks) {
        String sizes = collective == Collective.BARRIER ? "" : "[" + RANGES.get(SIZES.indexOf(bytes)) + "]";
        return setting() + sizes + "[ranks " + (ranks - ranks / 4) + ".." + (ranks + (ranks - 1) / 2) + "]";
    }

    long bufferBytes(int ranks) {
        return switch (collective) {
            case BARRIER, BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> bytes;
            default -> (long) bytes * ranks;
        };
    }
}
