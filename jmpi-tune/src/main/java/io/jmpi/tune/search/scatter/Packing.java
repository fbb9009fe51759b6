package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Candidate;
import io.jmpi.tune.search.Loads;
import io.jmpi.tune.search.PathFinder;
import io.jmpi.tune.search.scatter.Messages.Message;
import io.jmpi.tune.search.symmetry.Permutation;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Messages packed into frames, repaired by weighted min-conflicts: a message leaves an overfull cell for the cheapest step
 * and path, and the cells that it overfills there become dearer.
 */
final class Packing implements Candidate {
    private static final long LEAST_WORK_PER_REPAIR = 500_000;

    /** Large problems get longer repairs, which keeps the cost of building candidates small beside them. */
    private static final long WORK_PER_MESSAGE = 150;

    /** Where a message is: the image under which it enters its frame, and the channels that this image takes. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    record Placement(int message, Permutation image, int[] path) {}

    /** A placement with the cells that it uses. */
    @SuppressWarnings("ArrayRecordComponent") // likewise
    private record Tenant(Placement placement, int[] cells) {}

    final Orbits orbits;
    final List<Frame> frames;
    final Habits habits;
    private final SplittableRandom random;
    private final int[] firstCells;
    private final Loads loads;
    private final PathFinder finder;

    /** By frame, in the order of their arrival. */
    private final List<List<Tenant>> tenants = new ArrayList<>();

    private final BitSet unplaced = new BitSet();
    private final int steps;
    private long work;
    private long movesSinceFade;
    private int faults = Integer.MAX_VALUE;

    /** The frames are empty; the first repairs place whatever {@link #adopt} has not. */
    Packing(Orbits orbits, List<Frame> frames, Habits habits, SplittableRandom random) {
        this.orbits = orbits;
        this.frames = frames;
        this.habits = habits;
        this.random = random;
        steps = frames.stream().mapToInt(Frame::steps).sum();
        firstCells = new int[frames.size() + 1];
        for (int frame = 0; frame < frames.size(); frame++) {
            firstCells[frame + 1] = firstCells[frame] + frames.get(frame).capacities.length;
            tenants.add(new ArrayList<>());
        }
        int[] capacities = new int[firstCells[frames.size()]];
        for (int frame = 0; frame < frames.size(); frame++) {
            int[] own = frames.get(frame).capacities;
            System.arraycopy(own, 0, capacities, firstCells[frame], own.length);
        }
        loads = new Loads(capacities);
        finder = new PathFinder(orbits.network, loads, habits.mostExtraHops(), habits.extraHopPrice());
        unplaced.set(0, orbits.messages.size());
    }

    private static long workPerRepair(Orbits orbits) {
        long messages = (long) orbits.problem.senders().size()
                * orbits.problem.receivers().size();
        return Math.clamp(WORK_PER_MESSAGE * messages, LEAST_WORK_PER_REPAIR, 20 * LEAST_WORK_PER_REPAIR);
    }

    /** Whether a few repairs suffice to place every message, each after a look at every step. */
    static boolean fillsQuickly(Orbits orbits, int steps) {
        return (long) orbits.messages.size() * steps < workPerRepair(orbits);
    }

    @Override
    public int steps() {
        return steps;
    }

    @Override
    public int faults() {
        return faults;
    }

    List<Placement> contents(int frame) {
        return tenants.get(frame).stream().map(Tenant::placement).toList();
    }

    /** Takes over a placement, unless its message has one already. */
    void adopt(int frame, Placement placement) {
        if (unplaced.get(placement.message())) {
            unplaced.clear(placement.message());
            settle(frame, placement);
        }
    }

    @Override
    public void repair() {
        long end = work + finder.work() + workPerRepair(orbits);
        for (int next = unplaced.nextSetBit(0);
                next >= 0 && work + finder.work() < end;
                next = unplaced.nextSetBit(next)) {
            unplaced.clear(next);
            place(next, 0);
        }
        // A message that waits for a place counts for more than the faults that it is likely to cause.
        faults = loads.excess() + 4 * unplaced.cardinality();
        while (faults > 0 && work + finder.work() < end) {
            move();
            faults = Math.min(faults, loads.excess());
        }
    }

    private void move() {
        int message = evict(loads.anyOverfull(random));
        for (int cell : place(message, random.nextInt(frames.size()))) {
            loads.penalizeIfOverfull(cell, habits.penalty());
        }
        if (++movesSinceFade * 16 >= (long) habits.memory() * loads.cells()) {
            movesSinceFade = 0;
            loads.fade();
        }
    }

    /** Removes the cell's earliest user, so that a move is not undone at once. */
    private int evict(int cell) {
        int found = Arrays.binarySearch(firstCells, cell);
        List<Tenant> present = tenants.get(found >= 0 ? found : -found - 2);
        int place = 0;
        while (!contains(present.get(place).cells(), cell)) {
            place++;
        }
        work += 50 + place;
        Tenant tenant = present.remove(place);
        for (int used : tenant.cells()) {
            loads.remove(used);
        }
        return tenant.placement().message();
    }

    private static boolean contains(int[] cells, int wanted) {
        for (int cell : cells) {
            if (cell == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Puts the message at the first of the cheapest places, from this frame on; returns the cells that it takes. */
    private int[] place(int number, int firstFrame) {
        Message message = orbits.messages.get(number);
        Topology topology = orbits.problem.topology();
        int source = topology.routerOf(message.from());
        int target = topology.routerOf(message.to());
        finder.shuffle(random.nextInt());
        int turn = random.nextInt(orbits.group.order());
        long cheapest = Long.MAX_VALUE;
        int bestFrame = 0;
        int bestCoset = 0;
        for (int tried = 0, index = firstFrame; tried < frames.size() && cheapest > 0; tried++) {
            Frame frame = frames.get(index);
            int first = firstCells[index];
            int coset = frame.steps() == 1 ? 0 : turn % frame.steps();
            for (int left = frame.steps(); left > 0 && cheapest > 0; left--) {
                Permutation image = frame.cosets[coset];
                long ports = (long) loads.price(first + frame.senderCells[orbits.image(image, message.from())])
                        + loads.price(first + frame.receiverCells[orbits.image(image, message.to())]);
                if (ports < cheapest) {
                    long cost = ports
                            + finder.search(
                                    image.of(source), image.of(target), first, frame.channelCells, cheapest - ports);
                    if (cost < cheapest) {
                        cheapest = cost;
                        bestFrame = index;
                        bestCoset = coset;
                    }
                }
                work += 2;
                coset = coset + 1 == frame.steps() ? 0 : coset + 1;
            }
            index = index + 1 == frames.size() ? 0 : index + 1;
        }
        return settle(bestFrame, new Placement(number, frames.get(bestFrame).cosets[bestCoset], finder.path()));
    }

    private int[] settle(int index, Placement placement) {
        Frame frame = frames.get(index);
        Message message = orbits.messages.get(placement.message());
        int[] path = placement.path();
        int[] cells = new int[path.length + 2];
        for (int hop = 0; hop < path.length; hop++) {
            cells[hop] = frame.channelCells[path[hop]];
        }
        cells[path.length] = frame.senderCells[orbits.image(placement.image(), message.from())];
        cells[path.length + 1] = frame.receiverCells[orbits.image(placement.image(), message.to())];
        for (int place = 0; place < cells.length; place++) {
            cells[place] += firstCells[index];
            loads.add(cells[place]);
        }
        tenants.get(index).add(new Tenant(placement, cells));
        return cells;
    }

    @Override
    public List<List<Transfer>> schedule() {
        List<List<Transfer>> schedule = new ArrayList<>();
        BitSet delivered = new BitSet();
        for (int index = 0; index < frames.size(); index++) {
            Frame frame = frames.get(index);
            List<Placement> contents = contents(index);
            for (Permutation coset : frame.cosets) {
                Permutation toStep = coset.inverse();
                List<Transfer> step = new ArrayList<>();
                for (Permutation member : frame.subgroup.elements()) {
                    unfold(contents, toStep.after(member), delivered, step);
                }
                schedule.add(step);
            }
        }
        return schedule;
    }

    /** A message that a symmetry leaves in place turns up more than once; only its first copy is sent. */
    private void unfold(List<Placement> contents, Permutation element, BitSet delivered, List<Transfer> step) {
        for (Placement placement : contents) {
            Message message = orbits.messages.get(placement.message());
            int from = orbits.image(element, orbits.image(placement.image(), message.from()));
            int to = orbits.image(element, orbits.image(placement.image(), message.to()));
            if (!delivered.get(orbits.pair(from, to))) {
                delivered.set(orbits.pair(from, to));
                int[] path = placement.path().clone();
                Arrays.setAll(path, hop -> orbits.channelImage(element, path[hop]));
                int start = orbits.problem.topology().routerOf(from);
                step.add(new Transfer(from, from, to, orbits.network.routersOn(start, path)));
            }
        }
    }
}
