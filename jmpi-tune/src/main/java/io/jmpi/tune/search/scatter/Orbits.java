package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.scatter.Messages.Message;
import io.jmpi.tune.search.symmetry.Group;
import io.jmpi.tune.search.symmetry.Permutation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A scatter under a group of its symmetries: one message stands for all its images. Immutable. */
final class Orbits {
    final ScheduleProblem problem;
    final FlatTopology network;
    final Group group;

    /** One of each orbit, the longest first. */
    final List<Message> messages = new ArrayList<>();

    Orbits(ScheduleProblem problem, FlatTopology network, Group group, List<Message> all) {
        this.problem = problem;
        this.network = network;
        this.group = group;
        BitSet covered = new BitSet();
        for (Message message : all) {
            if (!covered.get(pair(message.from(), message.to()))) {
                messages.add(message);
                for (Permutation element : group.elements()) {
                    covered.set(pair(image(element, message.from()), image(element, message.to())));
                }
            }
        }
    }

    /** A number for each ordered pair of CPUs. */
    int pair(int from, int to) {
        return from * problem.topology().cpus() + to;
    }

    int image(Permutation element, int cpu) {
        int perRouter = problem.topology().cpusPerRouter();
        return perRouter == 1 ? element.of(cpu) : element.of(cpu / perRouter) * perRouter + cpu % perRouter;
    }

    int channelImage(Permutation element, int channel) {
        return problem.topology().channel(element.of(network.tail[channel]), element.of(network.head[channel]));
    }
}
