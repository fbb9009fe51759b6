package io.jmpi.tune.placement;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Who talks to whom: for each rank its partners, the heaviest first, and the bytes in both directions together. */
final class Partners {
    final int[][] peers;
    final double[][] bytes;

    private Partners(int ranks) {
        peers = new int[ranks][];
        bytes = new double[ranks][];
    }

    static Partners of(long[][] traffic) {
        int ranks = traffic.length;
        for (long[] row : traffic) {
            if (row.length != ranks) throw new IllegalArgumentException("a traffic matrix must be square");
            for (long bytes : row) {
                if (bytes < 0) throw new IllegalArgumentException("a traffic matrix cannot hold " + bytes + " bytes");
            }
        }
        Partners partners = new Partners(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            double[] both = new double[ranks];
            for (int peer = 0; peer < ranks; peer++) {
                if (peer != rank) both[peer] = (double) traffic[rank][peer] + (double) traffic[peer][rank];
            }
            partners.peers[rank] = IntStream.range(0, ranks)
                    .filter(peer -> both[peer] > 0)
                    .boxed()
                    .sorted(Comparator.comparingDouble(peer -> -both[peer]))
                    .mapToInt(Integer::intValue)
                    .toArray();
            partners.bytes[rank] = IntStream.of(partners.peers[rank])
                    .mapToDouble(peer -> both[peer])
                    .toArray();
        }
        return partners;
    }

    int ranks() {
        return peers.length;
    }

    /** Bytes times distance, with each pair counted once. */
    double cost(int[] siteOfRank, int[][] distances) {
        double sum = 0;
        for (int rank = 0; rank < ranks(); rank++) {
            int[] from = distances[siteOfRank[rank]];
            for (int i = 0; i < peers[rank].length; i++) sum += bytes[rank][i] * from[siteOfRank[peers[rank][i]]];
        }
        return sum / 2;
    }
}
