package io.jmpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Searches the factorings of a number for the one whose largest and smallest factors are closest. */
final class BalancedDims {
    private final int[] divisors;
    private final int[] trial;
    private int[] best = {};
    private long bestSpread = Integer.MAX_VALUE;

    private BalancedDims(int product, int factors) {
        divisors = IntStream.rangeClosed(1, (int) Math.sqrt(product))
                .filter(divisor -> product % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, product / divisor))
                .distinct()
                .sorted()
                .toArray();
        trial = new int[factors];
    }

    static int[] of(int ranks, int[] dims) {
        if (ranks < 1) {
            throw new MpiException(ErrorClass.DIMS, "a grid cannot have " + ranks + " ranks");
        }
        int rest = ranks;
        int free = 0;
        for (int length : dims) {
            if (length == 0) {
                free++;
            } else if (length > 0 && rest % length == 0) {
                rest /= length;
            } else {
                throw misfit(ranks, dims);
            }
        }
        int[] result = dims.clone();
        if (free == 0) {
            if (rest != 1) {
                throw misfit(ranks, dims);
            }
            return result;
        }
        BalancedDims search = new BalancedDims(rest, free);
        search.extend(0, rest);
        int next = 0;
        for (int i = 0; i < result.length; i++) {
            if (result[i] == 0) {
                result[i] = search.best[next++];
            }
        }
        return result;
    }

    private static MpiException misfit(int ranks, int[] dims) {
        return new MpiException(
                ErrorClass.DIMS, "no grid of " + ranks + " ranks has the lengths " + Arrays.toString(dims));
    }

    /** Tries small factors first, so that of equal spreads the one with the smallest leading factors wins. */
    private void extend(int chosen, int rest) {
        if (rest == 1) {
            Arrays.fill(trial, chosen, trial.length, 1);
            int spread = trial[0] - trial[trial.length - 1];
            if (spread < bestSpread) {
                bestSpread = spread;
                best = trial.clone();
            }
            return;
        }
        int open = trial.length - chosen;
        int largest = chosen == 0 ? rest : Math.min(rest, trial[chosen - 1]);
        for (int i = 1; i < divisors.length && divisors[i] <= largest; i++) {
            int factor = divisors[i];
            if (rest % factor == 0 && power(factor, open) >= rest) {
                trial[chosen] = factor;
                long smallestThatWins = trial[0] - bestSpread + 1;
                if (smallestThatWins <= 1 || power(smallestThatWins, open - 1) <= rest / factor) {
                    extend(chosen + 1, rest / factor);
                }
            }
        }
    }

    /** Stops growing once it is past every int. The base is at least 2. */
    private static long power(long base, int exponent) {
        long result = 1;
        for (int i = 0; i < exponent && result <= Integer.MAX_VALUE; i++) {
            result *= base;
        }
        return result;
    }
}
