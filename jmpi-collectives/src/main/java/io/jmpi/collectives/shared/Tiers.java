package io.jmpi.collectives.shared;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.BoardShape;
import io.jmpi.core.schedule.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A host's ranks in nested <em>domains</em>: those that share a cache, then a NUMA node, then all. So data crosses between two
 * domains once, and not once for each pair of ranks. Further tiers keep the parts of a domain few. Tier 0 has each rank alone.
 */
final class Tiers {
    /** Times the radix. Where ranks take turns on the cores, a round costs more than reading many posts. */
    private static final int PARTS = 2;

    private static final int CROWDED_PARTS = 8;

    private final Domain top;
    private final int height;

    static final class Domain {
        /** In ascending order. */
        final int[] ranks;

        /** The domains of the tier below, in the order in which they combine. */
        final List<Domain> parts;

        private Domain(int rank) {
            ranks = new int[] {rank};
            parts = List.of();
        }

        private Domain(List<Domain> parts) {
            this.parts = parts;
            int size = 0;
            for (Domain part : parts) {
                size += part.ranks.length;
            }
            ranks = new int[size];
            for (Domain part : parts) {
                size -= part.ranks.length;
                System.arraycopy(part.ranks, 0, ranks, size, part.ranks.length);
            }
            Arrays.sort(ranks);
        }

        boolean has(int rank) {
            return Arrays.binarySearch(ranks, rank) >= 0;
        }
    }

    /** If the call's operator does not commute, each domain is a run of the host's ranks. */
    Tiers(Call call, Tuning tuning) {
        int[] ranks = call.hosts().ranksOn(call.hosts().hostOf(call.rank()));
        int mostParts = tuning.radix() * (call.hosts().crowded() ? CROWDED_PARTS : PARTS);
        List<Domain> tier = new ArrayList<>();
        for (int rank : ranks) {
            tier.add(new Domain(rank));
        }
        int tiers = 0;
        if (ranks.length > mostParts) {
            BoardShape board = Objects.requireNonNull(call.board());
            for (int[] labels : List.of(board.caches(), board.nodes(), new int[ranks.length])) {
                for (List<Domain> next; ; tier = next, tiers++) {
                    next = merge(alike(tier, ranks, labels, call.commutative()), mostParts);
                    if (next.size() == tier.size()) {
                        break;
                    }
                }
            }
        }
        top = tiers == 0 ? new Domain(tier) : tier.getFirst();
        height = Math.max(1, tiers);
    }

    private static List<List<Domain>> alike(List<Domain> tier, int[] ranks, int[] labels, boolean inAnyOrder) {
        List<List<Domain>> groups = new ArrayList<>();
        Map<Integer, List<Domain>> open = new HashMap<>();
        for (Domain domain : tier) {
            int label = labels[Arrays.binarySearch(ranks, domain.ranks[0])];
            if (!open.containsKey(label)) {
                if (!inAnyOrder) {
                    open.clear();
                }
                groups.add(new ArrayList<>());
                open.put(label, groups.getLast());
            }
            Objects.requireNonNull(open.get(label)).add(domain);
        }
        return groups;
    }

    /** A group with too many parts becomes several domains of nearly equal numbers. */
    private static List<Domain> merge(List<List<Domain>> groups, int mostParts) {
        List<Domain> merged = new ArrayList<>();
        for (List<Domain> group : groups) {
            int domains = Math.ceilDiv(group.size(), mostParts);
            for (int i = 0; i < domains; i++) {
                merged.add(new Domain(group.subList(i * group.size() / domains, (i + 1) * group.size() / domains)));
            }
        }
        return merged;
    }

    /** The tier of the domain that has all ranks; 1 at least. */
    int height() {
        return height;
    }

    /** The rank's domain in each tier. */
    Domain[] domainsOf(int rank) {
        Domain[] domains = new Domain[height + 1];
        domains[height] = top;
        for (int tier = height; tier > 0; tier--) {
            for (Domain part : domains[tier].parts) {
                domains[tier - 1] = part.has(rank) ? part : domains[tier - 1];
            }
        }
        return domains;
    }
}
