package io.jmpi.tune.topology;

import java.util.Arrays;

/** The regular networks. Their numbering is documented, and schedule files depend on it. */
final class Families {
    private Families() {}

    static Wiring grid(int[] sides, boolean wraps) {
        long routers = 1;
        for (int side : sides) {
            require(side >= 1, "each side is at least 1");
            routers = times(routers, side);
        }
        Wiring wiring = new Wiring(routers, routers, sides);
        int stride = 1;
        for (int side : sides) {
            for (int router = 0; router < routers; router++) {
                int place = router / stride % side;
                if (place + 1 < side) {
                    wiring.link(router, router + stride);
                } else if (wraps) {
                    wiring.link(router, router - place * stride);
                }
            }
            stride *= side;
        }
        return wiring;
    }

    static Wiring hypercube(int routers) {
        require(
                routers >= 2 && Integer.bitCount(routers) == 1,
                "a hypercube takes its number of routers, a power of two such as hypercube:64");
        int[] sides = new int[Integer.numberOfTrailingZeros(routers)];
        Arrays.fill(sides, 2);
        return grid(sides, false);
    }

    static Wiring spidergon(int routers) {
        require(routers >= 4 && routers % 2 == 0, "a spidergon has an even number of routers, at least 4");
        Wiring wiring = new Wiring(routers);
        for (int router = 0; router < routers; router++) {
            wiring.link(router, (router + 1) % routers);
            wiring.link(router, (router + routers / 2) % routers);
        }
        return wiring;
    }

    static Wiring petersen() {
        Wiring wiring = new Wiring(10);
        for (int outer = 0; outer < 5; outer++) {
            wiring.link(outer, (outer + 1) % 5);
            wiring.link(outer, outer + 5);
            wiring.link(outer + 5, (outer + 2) % 5 + 5);
        }
        return wiring;
    }

    static Wiring heawood() {
        Wiring wiring = new Wiring(14);
        for (int router = 0; router < 14; router++) {
            wiring.link(router, (router + 1) % 14);
            if (router % 2 == 0) {
                wiring.link(router, (router + 5) % 14);
            }
        }
        return wiring;
    }

    /** Several Kautz networks can have one size; degree 3 is the usual one in the literature on schedules. */
    static Wiring kautz(int routers) {
        for (int turn = 1; turn < Math.min(routers, Wiring.MAX_ROUTERS); turn++) {
            int degree = turn == 1 ? 3 : turn;
            for (int diameter = 2;
                    kautzRouters(degree, diameter) <= Math.min(routers, Wiring.MAX_ROUTERS);
                    diameter++) {
                if (kautzRouters(degree, diameter) == routers) {
                    return kautz(degree, diameter);
                }
            }
        }
        throw new IllegalArgumentException(
                "no Kautz network has that many routers; try kautz:12, kautz:36 or kautz:DEGREE,DIAMETER");
    }

    /** Routers are the words with no letter twice in a row, in alphabetical order; a channel shifts a letter in. */
    static Wiring kautz(int degree, int diameter) {
        require(
                degree >= 2 && diameter >= 1,
                "a Kautz network has a degree of at least 2 and a diameter of at least 1");
        long routers = kautzRouters(degree, diameter);
        Wiring wiring = new Wiring(routers);
        int perLetter = (int) routers / (degree + 1);
        for (int router = 0; router < routers; router++) {
            // The first digit is a letter; each later digit counts the letters other than the one before it.
            int first = router / perLetter;
            int rest = router % perLetter * degree;
            for (int last = 0; last < degree; last++) {
                int digit = (rest + last) / perLetter;
                wiring.channel(router, (digit < first ? digit : digit + 1) * perLetter + (rest + last) % perLetter);
            }
        }
        return wiring;
    }

    private static long kautzRouters(int degree, int diameter) {
        return times(degree + 1L, power(degree, diameter - 1));
    }

    static Wiring oneSwitch(int hosts) {
        require(hosts >= 2, "a switch joins at least 2 hosts");
        return fatTree(hosts, 1);
    }

    static Wiring fatTree(int hosts) {
        require(
                hosts >= 2 && Integer.bitCount(hosts) == 1,
                "a fat tree takes a power of two, such as fattree:64, or fattree:ARITY,LEVELS");
        int bits = Integer.numberOfTrailingZeros(hosts);
        return bits % 2 == 0 ? fatTree(4, bits / 2) : fatTree(2, bits);
    }

    /** A k-ary n-tree: the hosts, then each level of switches from the leaves up. */
    static Wiring fatTree(int arity, int levels) {
        require(arity >= 2 && levels >= 1, "a fat tree has an arity of at least 2 and at least 1 level");
        long allHosts = power(arity, levels);
        Wiring wiring = new Wiring(allHosts + allHosts / arity * levels, allHosts, new int[0]);
        int hosts = (int) allHosts;
        int width = hosts / arity;
        for (int host = 0; host < hosts; host++) {
            wiring.link(host, hosts + host / arity);
        }
        for (int level = 0, stride = 1; level + 1 < levels; level++, stride *= arity) {
            int start = hosts + level * width;
            for (int place = 0; place < width; place++) {
                int firstParent = start + width + place - place / stride % arity * stride;
                for (int digit = 0; digit < arity; digit++) {
                    wiring.link(start + place, firstParent + digit * stride);
                }
            }
        }
        return wiring;
    }

    private static long power(int base, int exponent) {
        long result = 1;
        for (int i = 0; i < exponent && result < Integer.MAX_VALUE; i++) {
            result = times(result, base);
        }
        return result;
    }

    /** Saturates far above any network's size. */
    private static long times(long a, long b) {
        return Math.min(a * b, Integer.MAX_VALUE);
    }

    static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
