package io.jmpi.tune.placement;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Greedy first placements. Each gives the site of every rank. */
final class GreedyPlacement {
    /** A site is chosen by so many of a rank's heaviest placed partners, which bounds the work on dense traffic. */
    private static final int PARTNERS = 16;

    private GreedyPlacement() {}

    /** Fills the sites, the largest first, each with the ranks that talk most to those it has. */
    static int[] siteBySite(Partners partners, int[] capacities) {
        int[] sites = unplaced(partners);
        double[] toPlaced = new double[sites.length];
        int left = sites.length;
        for (int site : IntStream.range(0, capacities.length)
                .boxed()
                .sorted(Comparator.comparingInt(each -> -capacities[each]))
                .toList()) {
            double[] toSite = new double[sites.length];
            for (int slot = 0; slot < capacities[site] && left > 0; slot++, left--) {
                int rank = mostDrawn(sites, slot == 0 ? toPlaced : toSite);
                sites[rank] = site;
                draw(partners, rank, toSite);
                draw(partners, rank, toPlaced);
            }
        }
        return sites;
    }

    /** Takes the rank that talks most to the placed ones, and puts it as near to them as it can. */
    static int[] rankByRank(Partners partners, int[] capacities, int[][] distances) {
        int[] sites = unplaced(partners);
        int[] free = capacities.clone();
        double[] toPlaced = new double[sites.length];
        for (int placed = 0; placed < sites.length; placed++) {
            int rank = mostDrawn(sites, toPlaced);
            double[] costs = new double[free.length];
            int[] peers = partners.peers[rank];
            for (int i = 0, counted = 0; i < peers.length && counted < PARTNERS; i++) {
                if (sites[peers[i]] < 0) continue;
                counted++;
                int[] from = distances[sites[peers[i]]];
                for (int site = 0; site < free.length; site++) costs[site] += partners.bytes[rank][i] * from[site];
            }
            int best = -1;
            for (int site = 0; site < free.length; site++) {
                if (free[site] > 0 && (best < 0 || costs[site] < costs[best])) best = site;
            }
            sites[rank] = best;
            free[best]--;
            draw(partners, rank, toPlaced);
        }
        return sites;
    }

    private static int[] unplaced(Partners partners) {
        int[] sites = new int[partners.ranks()];
        Arrays.fill(sites, -1);
        return sites;
    }

    private static int mostDrawn(int[] sites, double[] pull) {
        int best = -1;
        for (int rank = 0; rank < sites.length; rank++) {
            if (sites[rank] < 0 && (best < 0 || pull[rank] > pull[best])) best = rank;
        }
        return best;
    }

    private static void draw(Partners partners, int rank, double[] pull) {
        for (int i = 0; i < partners.peers[rank].length; i++) pull[partners.peers[rank][i]] += partners.bytes[rank][i];
    }
}
