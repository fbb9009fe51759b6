package io.jmpi.tune.ensemble;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Permutations of 0 to n - 1: their text, mutations and crossovers. No method changes its arguments. */
final class Orders {
    private Orders() {}

    static String text(int[] order) {
        return Arrays.stream(order).mapToObj(Integer::toString).collect(Collectors.joining(","));
    }

    static int[] parse(String name, String text) {
        try {
            return Arrays.stream(text.split(",", -1))
                    .mapToInt(word -> Integer.parseInt(word.strip()))
                    .toArray();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " must be numbers with commas between, not '" + text + "'", e);
        }
    }

    static void check(String name, int[] order, int length) {
        if (length == 0) throw new IllegalArgumentException(name + " has nothing to put in order");
        int[] sorted = order.clone();
        Arrays.sort(sorted);
        boolean valid = sorted.length == length;
        for (int i = 0; valid && i < length; i++) valid = sorted[i] == i;
        if (!valid) throw new IllegalArgumentException(name + " must hold each of 0 to " + (length - 1) + " once");
    }

    static int[] shuffled(int[] order, RandomGenerator random) {
        int[] result = order.clone();
        for (int i = result.length - 1; i > 0; i--) exchange(result, i, random.nextInt(i + 1));
        return result;
    }

    static int[] swapped(int[] order, int first, int second) {
        int[] result = order.clone();
        exchange(result, first, second);
        return result;
    }

    static int[] swapped(int[] order, RandomGenerator random) {
        return swapped(order, random.nextInt(order.length), random.nextInt(order.length));
    }

    /** Reverses a stretch. */
    static int[] inverted(int[] order, RandomGenerator random) {
        Stretch stretch = Stretch.of(order.length, random);
        int[] result = order.clone();
        for (int i = stretch.first(), j = stretch.last(); i < j; i++, j--) exchange(result, i, j);
        return result;
    }

    /** Keeps a stretch of {@code donor} in place, and fills up after it in the order of {@code base}. */
    static int[] orderCrossover(int[] base, int[] donor, RandomGenerator random) {
        int length = base.length;
        Stretch stretch = Stretch.of(length, random);
        int[] result = donor.clone();
        boolean[] kept = new boolean[length];
        for (int i = stretch.first(); i <= stretch.last(); i++) kept[donor[i]] = true;
        int next = stretch.last() + 1;
        for (int i = 1; i <= length; i++) {
            int element = base[(stretch.last() + i) % length];
            if (!kept[element]) result[next++ % length] = element;
        }
        return result;
    }

    /** Brings a stretch of {@code donor} into {@code base} by swaps, so that most of the rest stays in place. */
    static int[] partiallyMappedCrossover(int[] base, int[] donor, RandomGenerator random) {
        Stretch stretch = Stretch.of(base.length, random);
        int[] result = base.clone();
        int[] position = new int[base.length];
        for (int i = 0; i < base.length; i++) position[base[i]] = i;
        for (int i = stretch.first(); i <= stretch.last(); i++) {
            int from = position[donor[i]];
            position[result[i]] = from;
            position[donor[i]] = i;
            exchange(result, i, from);
        }
        return result;
    }

    private static void exchange(int[] order, int first, int second) {
        int element = order[first];
        order[first] = order[second];
        order[second] = element;
    }

    private record Stretch(int first, int last) {
        static Stretch of(int length, RandomGenerator random) {
            int one = random.nextInt(length);
            int other = random.nextInt(length);
            return new Stretch(Math.min(one, other), Math.max(one, other));
        }
    }
}
