package io.jmpi.tune.sweep;

import io.jmpi.collectives.Catalogue;
import io.jmpi.core.schedule.Collective;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** All algorithms at one point. It simulates only those whose lower bounds leave them a chance. */
final class Contest {
    /** In a larger layout, an algorithm is dropped once it cannot be faster than the best so far by this factor. */
    private static final double SLACK = 1.08;

    /** The same for one that reaches all peers, which is dearest to simulate. */
    private static final double WIDE_SLACK = 1.15;

    private static final int MOST_RANKS_WITHOUT_SLACK = 32;

    /** Times that differ by less are equal, and the algorithm that the catalogue names first wins. */
    private static final double TIE = 1.001;

    final Point point;
    private final List<Contender> contenders;

    Contest(Point point, Notebook notebook) {
        this.point = point;
        contenders = algorithms(point.collective()).stream()
                .map(name -> new Contender(point, name, notebook))
                .toList();
        for (Optional<Contender> next = nextToRefine(); next.isPresent(); next = nextToRefine()) {
            next.get().refine(bestSeconds());
        }
    }

    /** All but the one that needs a board. */
    static List<String> algorithms(Collective collective) {
        return Catalogue.names(collective).stream()
                .filter(name -> !name.equals("shared"))
                .toList();
    }

    private Optional<Contender> nextToRefine() {
        double best = bestSeconds();
        return contenders.stream()
                .filter(each -> each.canRefine() && each.seconds() * slack(each) < best)
                .min(Comparator.comparingDouble(
                        each -> each.seconds() * (each.isHeavy() || each.reachesAll() ? slack(each) : 1)));
    }

    private double slack(Contender contender) {
        return point.layout().ranks() <= MOST_RANKS_WITHOUT_SLACK ? TIE : contender.reachesAll() ? WIDE_SLACK : SLACK;
    }

    /** The least time that has been simulated. */
    double bestSeconds() {
        return contenders.stream()
                .filter(Contender::isExact)
                .mapToDouble(Contender::seconds)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    boolean restsOnEstimates() {
        return contenders.stream().anyMatch(Contender::isEstimate);
    }

    /** No algorithm is faster. */
    double leastSeconds() {
        return contenders.stream().mapToDouble(Contender::seconds).min().orElseThrow();
    }

    /** Of those that have been simulated. */
    Optional<Contender> best() {
        double best = bestSeconds();
        return contenders.stream()
                .filter(each -> each.isExact() && each.seconds() <= best * TIE)
                .findFirst();
    }

    /** The first of those that may be the fastest, simulated or not. */
    Contender favourite() {
        double least = leastSeconds();
        return contenders.stream()
                .filter(each -> each.seconds() <= least * TIE)
                .findFirst()
                .orElseThrow();
    }

    Contender of(String algorithm) {
        return contenders.stream()
                .filter(each -> each.algorithm.equals(algorithm))
                .findFirst()
                .orElseThrow();
    }

    /** Simulates the algorithm to its end, unless that is too dear. */
    Contender finish(String algorithm) {
        Contender contender = of(algorithm);
        while (contender.canRefine()) {
            contender.refine(Double.POSITIVE_INFINITY);
        }
        return contender;
    }

    /** Refines all that may be faster than this, as far as it can. */
    void examineBelow(double seconds) {
        for (Contender contender : contenders) {
            while (contender.canRefine() && contender.seconds() < Math.min(seconds, bestSeconds())) {
                contender.refine(bestSeconds());
            }
        }
    }
}
