package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.Species;
import io.jmpi.tune.search.scatter.Messages.Message;
import io.jmpi.tune.search.scatter.Packing.Placement;
import io.jmpi.tune.search.symmetry.Group;
import io.jmpi.tune.search.symmetry.Symmetries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Scatter schedules. A candidate's genes are a group of symmetries, the frames through which that group acts on the steps,
 * the frames' contents, and its habits of repair.
 */
public final class ScatterSpecies implements Species<Packing> {
    /** For the whole population; a cell takes 9 bytes, and parents and children overlap. */
    private static final long MOST_CELLS = 1 << 25;

    private final Symmetries symmetries;
    private final Orbits plain;
    private final Frame plainStep;
    private final List<List<Transfer>> first;

    public ScatterSpecies(ScheduleProblem problem, FlatTopology network) {
        List<Message> messages = Messages.of(problem, network);
        symmetries = new Symmetries(problem, network);
        first = RingProducts.schedule(problem, symmetries.shifts())
                .orElseGet(() -> FirstFit.shortest(problem, network, messages));
        plain = new Orbits(problem, network, symmetries.trivial(), messages);
        plainStep = new Frame(plain, plain.group);
    }

    @Override
    public List<List<Transfer>> first() {
        return first;
    }

    @Override
    public int population() {
        return (int) Math.min(8, MOST_CELLS / Math.max(1, (long) first.size() * plainStep.capacities.length));
    }

    @Override
    public Packing create(Goal goal, int serial, SplittableRandom random) {
        Habits habits = Habits.random(random);
        Group translations = symmetries.translations();
        if (serial == 0 && translations.order() > 1) {
            // Steps that look alike from every router. On a hypercube the first fit is then the known construction:
            // one XOR mask a step with one port, and a mask with its complement with all.
            Orbits orbits = orbitsUnder(translations);
            List<Frame> frames = Collections.nCopies(goal.lowerBound(), new Frame(orbits, translations));
            return new Packing(orbits, frames, habits, random);
        }
        if (serial % 8 == 1) {
            return shortened(goal, habits, random);
        }
        Group group = translations.order() > 1 && random.nextBoolean()
                ? translations
                : symmetries.randomGroup(2 << random.nextInt(8), random.nextInt(4) == 0 ? 2 : 0, random);
        Orbits orbits = orbitsUnder(group);
        int steps = random.nextInt(3) == 0 ? goal.lowerBound() : target(goal, random);
        if (!Packing.fillsQuickly(orbits, steps)) {
            return shortened(goal, habits, random);
        }
        List<Frame> frames = new ArrayList<>();
        fill(frames, orbits, steps, random);
        return new Packing(orbits, frames, habits, random);
    }

    private Orbits orbitsUnder(Group group) {
        return group.order() == 1 ? plain : new Orbits(plain.problem, plain.network, group, plain.messages);
    }

    /** Mostly one step fewer than the best; far from the bound, the strides are longer. */
    private static int target(Goal goal, SplittableRandom random) {
        int gap = goal.mostSteps() - goal.lowerBound();
        return goal.mostSteps() - random.nextInt(1 + (gap >> (1 + random.nextInt(5))));
    }

    /** Adds frames of a random subgroup, then of ever larger ones, until they make exactly so many steps. */
    private void fill(List<Frame> frames, Orbits orbits, int steps, SplittableRandom random) {
        int missing = steps - frames.stream().mapToInt(Frame::steps).sum();
        int order = orbits.group.order();
        while (missing > 0) {
            int wished = (int) Math.round(Math.pow(order, random.nextDouble(-0.3, 1.2)));
            Group subgroup = orbits.group.subgroup(Math.max(wished, Math.ceilDiv(order, missing)), random);
            Frame frame = orbits == plain ? plainStep : new Frame(orbits, subgroup);
            int copies = missing / frame.steps();
            copies = random.nextInt(4) == 0 ? 1 + random.nextInt(copies) : copies;
            frames.addAll(Collections.nCopies(copies, frame));
            missing -= copies * frame.steps();
        }
    }

    /** The best schedule without its symmetry and its emptiest steps. */
    private Packing shortened(Goal goal, Habits habits, SplittableRandom random) {
        int steps = target(goal, random);
        Packing packing = new Packing(plain, Collections.nCopies(steps, plainStep), habits, random);
        Map<Integer, Integer> numbers = new HashMap<>();
        for (Message message : plain.messages) {
            numbers.put(plain.pair(message.from(), message.to()), numbers.size());
        }
        List<List<Transfer>> fullestFirst = new ArrayList<>(goal.best());
        fullestFirst.sort(Comparator.comparingInt(step -> -step.size()));
        for (int step = 0; step < steps; step++) {
            for (Transfer transfer : fullestFirst.get(step)) {
                List<Integer> routers = transfer.path();
                int[] path = new int[routers.size() - 1];
                for (int hop = 0; hop < path.length; hop++) {
                    path[hop] = plain.problem.topology().channel(routers.get(hop), routers.get(hop + 1));
                }
                int number = numbers.getOrDefault(plain.pair(transfer.from(), transfer.to()), -1);
                packing.adopt(step, new Placement(number, plainStep.cosets[0], path));
            }
        }
        return packing;
    }

    /**
     * The child inherits whole frames with their contents: some of the mate's, if both have the same symmetry and the
     * parent has failed, and then the parent's. The repair places the messages that neither brings.
     */
    @Override
    public Packing breed(Goal goal, Packing parent, Packing mate, SplittableRandom random) {
        int steps = target(goal, random);
        List<Frame> frames = new ArrayList<>();
        List<List<Placement>> contents = new ArrayList<>();
        boolean failed = parent.faults() > 0;
        if (failed && mate != parent && mate.orbits == parent.orbits && random.nextInt(4) == 0) {
            inherit(mate, steps / 8, frames, contents, random);
        }
        inherit(parent, failed ? steps - random.nextInt(1 + steps / 8) : steps, frames, contents, random);
        fill(frames, parent.orbits, steps, random);
        Habits habits = parent.habits.mixedWith(random.nextBoolean() ? mate.habits : Habits.random(random), random);
        Packing child = new Packing(parent.orbits, frames, habits, random);
        for (int frame = 0; frame < contents.size(); frame++) {
            for (Placement placement : contents.get(frame)) {
                child.adopt(frame, placement);
            }
        }
        return child;
    }

    /** Adds the donor's frames in a random order, as far as they keep the total within so many steps. */
    private static void inherit(
            Packing donor, int steps, List<Frame> frames, List<List<Placement>> contents, SplittableRandom random) {
        int missing = steps - frames.stream().mapToInt(Frame::steps).sum();
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, donor.frames.size()).boxed().toList());
        Collections.shuffle(order, random);
        for (int index : order) {
            Frame frame = donor.frames.get(index);
            if (frame.steps() <= missing) {
                missing -= frame.steps();
                frames.add(frame);
                contents.add(donor.contents(index));
            }
        }
    }
}
