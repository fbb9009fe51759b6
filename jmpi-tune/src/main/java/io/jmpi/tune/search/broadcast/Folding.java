package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.symmetry.Group;
import io.jmpi.tune.search.symmetry.Permutation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * A problem folded by a group of symmetries. Only one sender of each orbit is scheduled, and the others use images of its
 * tree. These never meet if the channels of an orbit count as one channel, and likewise the CPUs. Immutable.
 */
final class Folding {
    final ScheduleProblem problem;
    final FlatTopology network;
    /** The senders that are scheduled, ascending. */
    final List<Integer> origins;

    final int[] channelOrbit;
    final int[] cpuOrbit;
    final int channelOrbits;
    final int cpuOrbits;
    private final List<Permutation> elements;

    /** The group must keep the senders and receivers, and {@link #movesEveryRouter}. */
    Folding(ScheduleProblem problem, FlatTopology network, Group group) {
        this.problem = problem;
        this.network = network;
        elements = group.elements();
        channelOrbit = orbits(network.channels, (element, channel) -> {
            Permutation map = elements.get(element);
            return network.topology.channel(map.of(network.tail[channel]), map.of(network.head[channel]));
        });
        cpuOrbit = orbits(network.topology.cpus(), (element, cpu) -> image(elements.get(element), cpu));
        channelOrbits = Arrays.stream(channelOrbit).max().orElse(-1) + 1;
        cpuOrbits = Arrays.stream(cpuOrbit).max().orElse(-1) + 1;
        origins = problem.senders().stream()
                .filter(cpu -> elements.stream().allMatch(map -> image(map, cpu) >= cpu))
                .toList();
    }

    /** Otherwise a transfer could meet its own image. A host must also stay a host. */
    static boolean movesEveryRouter(Group group, FlatTopology network) {
        int hosts = network.topology.hostRouters();
        return group.elements().stream()
                .skip(1)
                .allMatch(map -> IntStream.range(0, network.routers)
                        .allMatch(router -> map.of(router) != router && (map.of(router) < hosts) == (router < hosts)));
    }

    private int[] orbits(int size, IntBinaryOperator image) {
        int[] orbits = new int[size];
        Arrays.fill(orbits, -1);
        int count = 0;
        for (int member = 0; member < size; member++) {
            if (orbits[member] < 0) {
                for (int element = 0; element < elements.size(); element++) {
                    orbits[image.applyAsInt(element, member)] = count;
                }
                count++;
            }
        }
        return orbits;
    }

    private int image(Permutation map, int cpu) {
        int perRouter = network.topology.cpusPerRouter();
        return map.of(cpu / perRouter) * perRouter + cpu % perRouter;
    }

    /** A transfer and all its images. */
    List<Transfer> unfold(Transfer transfer) {
        List<Transfer> images = new ArrayList<>(List.of(transfer));
        for (Permutation map : elements.subList(1, elements.size())) {
            images.add(new Transfer(
                    image(map, transfer.origin()),
                    image(map, transfer.from()),
                    image(map, transfer.to()),
                    transfer.path().stream().map(map::of).toList()));
        }
        return images;
    }
}
