package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Hosts;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The default algorithm between hosts: what was best in the simulator, on the nearest layout of the sweep. A <em>layout</em> such
 * as {@code 8x4} is 8 hosts with 4 ranks each. In {@link SweptTable}, the line {@code binomial 12k circulant: 8x1, 8x4,} says that
 * on those two layouts the second algorithm takes over at 12 KiB. Like a {@link Rule}, it looks only at what all ranks agree on.
 */
final class SweptChoice {
    // Layouts that differ in one of these ways count as so many times as far apart.
    private static final double ONE_RANK_A_HOST = 16;
    private static final double RANKS_A_POWER_OF_TWO = 4;
    private static final double HOSTS_A_POWER_OF_TWO = 1.5;
    private static final double RANKS_A_HOST_A_POWER_OF_TWO = 3;

    /** The longest block of a v form, against their mean. */
    private static final double MOST_SKEW = 4;

    /** The sweep ends here, and a tree would take temporary memory for half of a longer gather or scatter. */
    private static final long MOST_ROOT_BYTES = 256 << 20;

    /** Each layout's hosts, and then its ranks on a host. */
    private static final int[] LAYOUTS = numbersIn(SweptTable.LAYOUTS);

    private SweptChoice() {}

    /** Null if no such call was swept, or the algorithm cannot serve the call. */
    static @Nullable String of(Call call) {
        Hosts hosts = call.hosts();
        Collective collective = call.collective() == Collective.ALLGATHERV ? Collective.ALLGATHER : call.collective();
        String table = hosts.rdma() ? SweptTable.infiniband(collective) : SweptTable.ethernet(collective);
        long bytes = call.agreedBytes();
        boolean hasRootBuffer = collective == Collective.GATHER || collective == Collective.SCATTER;
        if (table.isEmpty() || isSkewed(call) || (hasRootBuffer && bytes > MOST_ROOT_BYTES / hosts.ranks())) {
            return null;
        }
        int layout = nearest(hosts);
        int found = table.indexOf(" " + LAYOUTS[layout] + "x" + LAYOUTS[layout + 1] + ",");
        String[] words = table.substring(table.lastIndexOf('\n', found) + 1, table.lastIndexOf(':', found))
                .split(" ", -1);
        double growth = (double) hosts.ranks() / (LAYOUTS[layout] * LAYOUTS[layout + 1]);
        String chosen = words[0];
        for (int i = 1; i < words.length; i += 2) {
            if (bytes >= size(words[i]) * (paysLaterOnMoreRanks(collective, words[i + 1]) ? growth : 1)) {
                chosen = words[i + 1];
            }
        }
        // Without a commutative operator the ring carries a second message, which was not swept.
        boolean suits = call.commutative()
                || !(Catalogue.needsCommutative(collective, chosen)
                        || (collective == Collective.ALLREDUCE && chosen.equals("ring")));
        return suits ? chosen : null;
    }

    /** The sweep had even blocks. A ring would pass one long block on from rank to rank, while all others wait. */
    private static boolean isSkewed(Call call) {
        Extents blocks = call.inputBlocks() != null ? call.inputBlocks() : call.outputBlocks();
        long longest = 0;
        for (int rank = 0; blocks != null && rank < call.size(); rank++) {
            longest = Math.max(longest, blocks.count(rank));
        }
        return blocks != null && longest > MOST_SKEW * blocks.total() / call.size();
    }

    /** These take a step for each rank over the same data, so the size from which they pay grows with the ranks. */
    private static boolean paysLaterOnMoreRanks(Collective collective, String algorithm) {
        return switch (algorithm) {
            case "chain", "circuit", "scatter-allgather", "direct-blocks" -> true;
            case "ring" -> collective == Collective.ALLREDUCE;
            default -> false;
        };
    }

    /** Its index in {@link #LAYOUTS}. */
    private static int nearest(Hosts hosts) {
        int perHost = Math.ceilDiv(hosts.ranks(), hosts.count());
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < LAYOUTS.length; i += 2) {
            // The ranks on a host count twice, since they share its link.
            double sharing = ratio(perHost, LAYOUTS[i + 1]);
            double distance = ratio(hosts.count(), LAYOUTS[i])
                    * sharing
                    * sharing
                    * (agreeInPower(perHost, LAYOUTS[i + 1]) ? 1 : RANKS_A_HOST_A_POWER_OF_TWO)
                    * ((perHost == 1) == (LAYOUTS[i + 1] == 1) ? 1 : ONE_RANK_A_HOST)
                    * (agreeInPower(hosts.ranks(), LAYOUTS[i] * LAYOUTS[i + 1]) ? 1 : RANKS_A_POWER_OF_TWO)
                    * (agreeInPower(hosts.count(), LAYOUTS[i]) ? 1 : HOSTS_A_POWER_OF_TWO);
            if (distance < least) {
                least = distance;
                nearest = i;
            }
        }
        return nearest;
    }

    private static double ratio(int one, int other) {
        return one > other ? (double) one / other : (double) other / one;
    }

    private static boolean agreeInPower(int one, int other) {
        return ((one & (one - 1)) == 0) == ((other & (other - 1)) == 0);
    }

    private static double size(String word) {
        int shift = word.endsWith("m") ? 20 : word.endsWith("k") ? 10 : 0;
        return Integer.parseInt(word, 0, word.length() - (shift > 0 ? 1 : 0), 10) << shift;
    }

    /** By hand, since a pattern would take milliseconds of a job's first collective. */
    private static int[] numbersIn(String text) {
        int[] numbers = new int[text.length()];
        int count = 0;
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter >= '0' && letter <= '9') {
                numbers[count] = 10 * numbers[count] + letter - '0';
            } else if (numbers[count] > 0) {
                count++;
            }
        }
        return Arrays.copyOf(numbers, count);
    }
}
