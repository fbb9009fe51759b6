package io.jmpi.launch.pmi;

import java.util.Arrays;

/** The value of {@code PMI_process_mapping}, from which MPICH learns which ranks share a host. */
final class ProcessMapping {
    /** What fits in a reply of 1,024 bytes. */
    private static final int MAX_LENGTH = 960;

    private ProcessMapping() {}

    /** Empty for a placement too irregular to fit. */
    static String of(int[] hostOfRank) {
        String text = blocks(hostOfRank);
        if (text.length() > MAX_LENGTH) {
            // The reader repeats the blocks until every rank has a host.
            int size = hostOfRank.length;
            int period = 1;
            while (!Arrays.equals(hostOfRank, 0, size - period, hostOfRank, period, size)) {
                period++;
            }
            text = blocks(Arrays.copyOf(hostOfRank, period));
        }
        return text.length() > MAX_LENGTH ? "" : text;
    }

    /** A block is a first host, a number of consecutive hosts, and the number of ranks on each. */
    private static String blocks(int[] hostOfRank) {
        StringBuilder text = new StringBuilder("(vector");
        int rank = 0;
        while (rank < hostOfRank.length) {
            int first = hostOfRank[rank];
            int each = runLength(hostOfRank, rank);
            int hosts = 0;
            while (rank < hostOfRank.length
                    && hostOfRank[rank] == first + hosts
                    && runLength(hostOfRank, rank) == each) {
                hosts++;
                rank += each;
            }
            text.append(",(" + first + "," + hosts + "," + each + ")");
        }
        return text.append(')').toString();
    }

    private static int runLength(int[] hostOfRank, int start) {
        int end = start;
        while (end < hostOfRank.length && hostOfRank[end] == hostOfRank[start]) {
            end++;
        }
        return end - start;
    }
}
