package io.jmpi.tune.search.symmetry;

import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.topology.Topology.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Recognises a ring, torus or hypercube, however its routers are numbered. */
final class Translations {
    private Translations() {}

    /** For each dimension the shift by one along it, or nothing if the network is no product of rings. */
    static List<Permutation> of(FlatTopology network, SplittableRandom random) {
        int routers = network.routers;
        if (network.channels % routers != 0) {
            return List.of();
        }
        for (List<Integer> sides : shapes(routers, network.channels / routers, 2)) {
            List<Permutation> shifts = shifts(routers, sides);
            Permutation map = Isomorphism.find(torus(routers, shifts), network, new int[routers], random);
            if (map != null) {
                return shifts.stream()
                        .map(shift -> map.after(shift).after(map.inverse()))
                        .toList();
            }
        }
        return List.of();
    }

    /** The ascending lists of sides that give so many routers of this degree. A side of 4 is two sides of 2. */
    private static List<List<Integer>> shapes(int routers, int degree, int leastSide) {
        if (routers == 1) {
            return degree == 0 ? List.of(List.of()) : List.of();
        }
        List<List<Integer>> shapes = new ArrayList<>();
        for (int side = leastSide; side <= routers; side++) {
            if (routers % side == 0 && side != 4) {
                for (List<Integer> rest : shapes(routers / side, degree - (side == 2 ? 1 : 2), side)) {
                    List<Integer> shape = new ArrayList<>(rest);
                    shape.addFirst(side);
                    shapes.add(shape);
                }
            }
        }
        return shapes;
    }

    private static List<Permutation> shifts(int routers, List<Integer> sides) {
        List<Permutation> shifts = new ArrayList<>();
        int product = 1;
        for (int side : sides) {
            int stride = product;
            int span = product * side;
            shifts.add(new Permutation(routers, router -> router - router % span + (router + stride) % span));
            product = span;
        }
        return shifts;
    }

    private static FlatTopology torus(int routers, List<Permutation> shifts) {
        List<Channel> channels = new ArrayList<>();
        for (Permutation shift : shifts) {
            IntStream.range(0, routers).forEach(router -> {
                channels.add(new Channel(router, shift.of(router)));
                channels.add(new Channel(shift.of(router), router));
            });
        }
        return new FlatTopology(new Topology("torus", routers, routers, 1, new int[0], channels));
    }
}
