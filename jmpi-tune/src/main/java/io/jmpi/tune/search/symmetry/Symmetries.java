package io.jmpi.tune.search.symmetry;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.search.FlatTopology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Automorphisms of a network that keep a problem's senders and receivers, found from the channels alone. A CPU keeps its
 * place on its router. Immutable.
 */
public final class Symmetries {
    private static final int MOST_ROUTERS = 1024;
    private static final int SAMPLES = 16;
    private static final int TRIES_PER_GROUP = 60;

    private final Group trivial;
    private final int[] colours;
    private final int[] busyRouters;
    private final List<Permutation> samples = new ArrayList<>();
    private final List<Permutation> shifts = new ArrayList<>();
    private final Group translations;

    public Symmetries(ScheduleProblem problem, FlatTopology network) {
        trivial = Group.trivial(network.routers);
        colours = colours(problem, network);
        busyRouters = IntStream.range(0, problem.topology().cpus())
                .filter(cpu ->
                        problem.senders().contains(cpu) || problem.receivers().contains(cpu))
                .map(problem.topology()::routerOf)
                .distinct()
                .toArray();
        Group generated = trivial;
        if (network.routers <= MOST_ROUTERS) {
            SplittableRandom random = new SplittableRandom(0);
            for (int sample = 0; sample < SAMPLES; sample++) {
                Permutation found = Isomorphism.find(network, network, colours, random);
                if (found != null && !trivial.elements().contains(found)) {
                    samples.add(found);
                }
            }
            for (Permutation shift : Translations.of(network, random)) {
                Group larger = generated.with(shift, this::keepsColours);
                generated = larger == null ? generated : larger;
                shifts.add(shift);
            }
        }
        translations = generated;
    }

    /** Routers of one colour have CPUs in the same roles, and as many routers at each distance. */
    private static int[] colours(ScheduleProblem problem, FlatTopology network) {
        Set<Integer> senders = Set.copyOf(problem.senders());
        Set<Integer> receivers = Set.copyOf(problem.receivers());
        int perRouter = problem.topology().cpusPerRouter();
        Map<List<Integer>, Integer> known = new HashMap<>();
        int[] colours = new int[network.routers];
        for (int router = 0; router < network.routers; router++) {
            List<Integer> traits = new ArrayList<>();
            for (int cpu = router * perRouter; cpu < (router + 1) * perRouter; cpu++) {
                traits.add((senders.contains(cpu) ? 1 : 0) + (receivers.contains(cpu) ? 2 : 0));
            }
            traits.add(Arrays.stream(network.hopsTo[router])
                    .map(hops -> hops * hops * hops)
                    .sum());
            known.putIfAbsent(traits, known.size());
            colours[router] = known.getOrDefault(traits, 0);
        }
        return colours;
    }

    private boolean keepsColours(Permutation permutation) {
        return IntStream.range(0, colours.length)
                .allMatch(router -> colours[permutation.of(router)] == colours[router]);
    }

    public Group trivial() {
        return trivial;
    }

    /** For a ring, torus or hypercube, the shift by one along each dimension, whatever it does to the CPUs' roles. */
    public List<Permutation> shifts() {
        return List.copyOf(shifts);
    }

    /** The shifts of a ring or torus, or the XOR masks of a hypercube; trivial on other networks. */
    public Group translations() {
        return translations;
    }

    /**
     * A random group, grown until it has the order wished for or will not grow.
     *
     * @param mostFixed how many routers with a sender or receiver an element may leave in place
     */
    public Group randomGroup(int wishedOrder, int mostFixed, SplittableRandom random) {
        Group group = trivial;
        Permutation walk = trivial.elements().getFirst();
        for (int tries = 0; tries < TRIES_PER_GROUP && group.order() < wishedOrder && !samples.isEmpty(); tries++) {
            walk = walk.after(samples.get(random.nextInt(samples.size())));
            Group larger = group.with(walk.power(1 + random.nextInt(4)), element -> fixed(element) <= mostFixed);
            group = larger == null ? group : larger;
        }
        return group;
    }

    private int fixed(Permutation permutation) {
        int fixed = 0;
        for (int router : busyRouters) {
            fixed += permutation.of(router) == router ? 1 : 0;
        }
        return fixed;
    }
}
