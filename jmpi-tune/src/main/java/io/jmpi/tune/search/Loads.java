package io.jmpi.tune.search;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The use of cells, each a channel or a CPU's ports in one step. A cell may be overfilled, at a price: its weight, which
 * grows where conflicts recur and so drives the repair out of local minima.
 */
public final class Loads {
    /** The weight of a cell without a history. */
    public static final int BASE_WEIGHT = 16;

    /** The weight of a cell that has no capacity at all. */
    private static final int PROHIBITIVE = 1 << 20;

    final int[] room;
    final int[] weights;

    /** Holds every overfull cell; those that have been relieved since leave when they are drawn. */
    private int[] suspects = new int[16];

    private int suspectCount;
    private final boolean[] suspected;
    private int excess;

    /** Keeps and changes the array. */
    public Loads(int[] capacities) {
        room = capacities;
        suspected = new boolean[room.length];
        weights = new int[room.length];
        Arrays.setAll(weights, cell -> room[cell] == 0 ? PROHIBITIVE : BASE_WEIGHT);
    }

    public int cells() {
        return room.length;
    }

    /** The uses beyond capacity, over all cells. */
    public int excess() {
        return excess;
    }

    /** What one more use costs. */
    public int price(int cell) {
        return room[cell] > 0 ? 0 : weights[cell];
    }

    public void add(int cell) {
        if (--room[cell] < 0) {
            excess++;
            if (!suspected[cell]) {
                suspected[cell] = true;
                if (suspectCount == suspects.length) {
                    suspects = Arrays.copyOf(suspects, 2 * suspectCount);
                }
                suspects[suspectCount++] = cell;
            }
        }
    }

    public void remove(int cell) {
        if (room[cell]++ < 0) {
            excess--;
        }
    }

    /** There must be one. */
    public int anyOverfull(SplittableRandom random) {
        while (true) {
            int place = random.nextInt(suspectCount);
            int cell = suspects[place];
            if (room[cell] < 0) {
                return cell;
            }
            suspected[cell] = false;
            suspects[place] = suspects[--suspectCount];
        }
    }

    public void penalizeIfOverfull(int cell, int amount) {
        if (room[cell] < 0 && weights[cell] < PROHIBITIVE - amount) {
            weights[cell] += amount;
        }
    }

    /** Forgets a quarter of the history, so that new penalties still count. */
    public void fade() {
        for (int cell = 0; cell < weights.length; cell++) {
            if (weights[cell] < PROHIBITIVE) {
                weights[cell] -= (weights[cell] - BASE_WEIGHT + 3) >> 2;
            }
        }
    }
}
