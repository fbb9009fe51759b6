package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.symmetry.Permutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The known all-to-all on a ring or a square torus whose side is 8, 12, 16 and so on. Every step fills every channel with
 * shortest paths, and needs only one port.
 *
 * <p>A phase is four arcs that go round the ring once. A round is a set of phases that meets every router once; the rounds
 * of both directions hold every arc once. On a torus, a phase along the rows times a phase along the columns fills four
 * rows and four columns, so two rounds, paired phase by phase, fill one direction of all of them.
 */
final class RingProducts {
    /** A way round the ring, backwards if the hops are negative. */
    private record Arc(int start, int hops) {}

    private final int side;

    /** By column, then by row. */
    private final int[][] routers;

    private RingProducts(int side, List<Permutation> shifts) {
        this.side = side;
        routers = new int[side][shifts.size() == 1 ? 1 : side];
        for (int x = 0; x < side; x++) {
            routers[x][0] = x == 0 ? 0 : shifts.getFirst().of(routers[x - 1][0]);
            for (int y = 1; y < routers[x].length; y++) {
                routers[x][y] = shifts.getLast().of(routers[x][y - 1]);
            }
        }
    }

    /** The shifts are those by one along each dimension. Empty if the construction does not apply. */
    static Optional<List<List<Transfer>>> schedule(ScheduleProblem problem, List<Permutation> shifts) {
        int routers = problem.topology().routers();
        if (shifts.isEmpty()
                || problem.topology().cpusPerRouter() > 1
                || problem.senders().size() < routers
                || problem.receivers().size() < routers) {
            return Optional.empty();
        }
        int side = 1;
        for (int router = shifts.getFirst().of(0);
                router != 0;
                router = shifts.getFirst().of(router)) {
            side++;
        }
        if (side < 8 || side % 4 != 0) {
            return Optional.empty();
        } else if (side == routers) {
            return Optional.of(new RingProducts(side, shifts).ring());
        } else if (shifts.size() == 2 && side * side == routers) {
            return Optional.of(new RingProducts(side, shifts).torus());
        }
        return Optional.empty();
    }

    private List<List<Transfer>> ring() {
        List<List<Transfer>> steps = new ArrayList<>();
        List<Arc> stay = List.of(new Arc(0, 0));
        for (int round = 0; round < side / 2; round++) {
            for (int number = 0; number < side / 4; number++) {
                List<Transfer> step = new ArrayList<>();
                addProduct(phase(round, number, 1), stay, step);
                addProduct(phase(round, number + 1, -1), stay, step);
                steps.add(step);
            }
        }
        return steps;
    }

    private List<List<Transfer>> torus() {
        List<List<Transfer>> steps = new ArrayList<>();
        for (int across = 0; across < side / 2; across++) {
            for (int down = 0; down < side / 2; down++) {
                for (int offset = 0; offset < side / 4; offset++) {
                    steps.add(torusStep(across, down, offset, 1));
                    steps.add(torusStep(across, down, offset, -1));
                }
            }
        }
        return steps;
    }

    /** The opposite directions pair their phases at another offset, and so use other CPUs. */
    private List<Transfer> torusStep(int across, int down, int offset, int direction) {
        List<Transfer> step = new ArrayList<>();
        for (int number = 0; number < side / 4; number++) {
            addProduct(phase(across, number, 1), phase(down, number + offset, direction), step);
            addProduct(phase(across, number, -1), phase(down, number + offset + 1, -direction), step);
        }
        return step;
    }

    /** A phase joins two places of the half ring and their opposites; the rounds pair the places as a tournament does. */
    private List<Arc> phase(int round, int wrappingNumber, int direction) {
        int half = side / 2;
        int number = wrappingNumber % (side / 4);
        int last = half - 1;
        if (round == last) {
            // Half turns, with the arcs of no hops that a torus needs for messages within a row or a column.
            int far = 2 * number + (direction > 0 ? 0 : 1);
            int idle = far ^ 1;
            return List.of(
                    new Arc(far, direction * half),
                    new Arc(far + half, direction * half),
                    new Arc(idle, 0),
                    new Arc(idle + half, 0));
        }
        int one = (round + number) % last;
        int other = number == 0 ? last : Math.floorMod(round - number, last);
        int hops = Math.floorMod(direction * (other - one), half);
        return List.of(
                new Arc(one, direction * hops),
                new Arc(one + half, direction * hops),
                new Arc(other, direction * (half - hops)),
                new Arc(other + half, direction * (half - hops)));
    }

    private void addProduct(List<Arc> alongRows, List<Arc> alongColumns, List<Transfer> step) {
        for (Arc across : alongRows) {
            for (Arc down : alongColumns) {
                List<Integer> path = new ArrayList<>();
                for (int hop = 0; hop != across.hops(); hop += Integer.signum(across.hops())) {
                    path.add(router(across.start() + hop, down.start()));
                }
                for (int hop = 0; hop != down.hops(); hop += Integer.signum(down.hops())) {
                    path.add(router(across.start() + across.hops(), down.start() + hop));
                }
                path.add(router(across.start() + across.hops(), down.start() + down.hops()));
                if (path.size() > 1) {
                    step.add(new Transfer(path.getFirst(), path.getFirst(), path.getLast(), List.copyOf(path)));
                }
            }
        }
    }

    private int router(int x, int y) {
        return routers[Math.floorMod(x, side)][Math.floorMod(y, side)];
    }
}
