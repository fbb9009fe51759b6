package io.jmpi.tune.topology;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Connected random regular networks. {@link Random} is specified to the bit, so a seed names one network for good. */
final class RandomRegular {
    private static final int SWAPS_PER_LINK = 10;

    private record Link(int low, int high) {
        static Link of(int a, int b) {
            return new Link(Math.min(a, b), Math.max(a, b));
        }
    }

    private RandomRegular() {}

    static Wiring of(int routers, int degree, int seed) {
        Families.require(
                degree >= 2 && degree < routers, "the degree is at least 2 and less than the number of routers");
        Families.require(routers % 2 == 0 || degree % 2 == 0, "the number of routers or the degree must be even");
        Families.require(
                routers <= Wiring.MAX_ROUTERS && (long) routers * degree <= Wiring.MAX_CHANNELS,
                "a network has at most " + Wiring.MAX_ROUTERS + " routers and " + Wiring.MAX_CHANNELS + " channels");
        List<Link> links = circulant(routers, degree);
        Set<Link> present = new HashSet<>(links);
        Random random = new Random(seed);
        while (true) {
            for (int swap = 0; swap < SWAPS_PER_LINK * links.size(); swap++) {
                swapEnds(links, present, random);
            }
            Wiring wiring = new Wiring(routers);
            links.forEach(link -> wiring.link(link.low(), link.high()));
            if (Connectivity.isStronglyConnected(wiring.topology("", 1))) {
                return wiring;
            }
        }
    }

    private static List<Link> circulant(int routers, int degree) {
        List<Link> links = new ArrayList<>();
        for (int router = 0; router < routers; router++) {
            for (int jump = 1; jump <= degree / 2; jump++) {
                links.add(Link.of(router, (router + jump) % routers));
            }
            if (degree % 2 == 1 && router < routers / 2) {
                links.add(Link.of(router, router + routers / 2));
            }
        }
        return links;
    }

    /** Keeps every degree. */
    private static void swapEnds(List<Link> links, Set<Link> present, Random random) {
        int i = random.nextInt(links.size());
        int j = random.nextInt(links.size());
        Link a = links.get(i);
        Link b = links.get(j);
        boolean crossed = random.nextBoolean();
        Link c = Link.of(a.low(), crossed ? b.high() : b.low());
        Link d = Link.of(a.high(), crossed ? b.low() : b.high());
        if (c.low() != c.high() && d.low() != d.high() && !present.contains(c) && !present.contains(d)) {
            present.remove(a);
            present.remove(b);
            present.add(c);
            present.add(d);
            links.set(i, c);
            links.set(j, d);
        }
    }
}
