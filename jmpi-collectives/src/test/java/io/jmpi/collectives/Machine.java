package io.jmpi.collectives;

import io.jmpi.core.schedule.BoardShape;
import java.util.stream.IntStream;

/** Made-up hosts: whether their ranks have a board, and how they lie on caches and NUMA nodes. */
enum Machine {
    NO_BOARD,
    UNBOUND,
    NARROW,
    /** Caches of 4 ranks, and nodes of 16. */
    CHIPLETS,
    /** Ranks go round two sockets. */
    ALTERNATING,
    /** Groups of all sizes, and caches that straddle nodes. */
    RAGGED,
    /** Only the first host has a board. */
    PATCHY;

    BoardShape boardOf(int host, int ranks) {
        if (this == NO_BOARD || (this == PATCHY && host > 0)) {
            return null;
        }
        int[] caches = IntStream.range(0, ranks).map(this::cache).toArray();
        int[] nodes = IntStream.range(0, ranks).map(this::node).toArray();
        return new BoardShape(this == NARROW ? 2 << 10 : 64 << 10, caches, nodes);
    }

    int cache(int member) {
        return switch (this) {
            case CHIPLETS -> member / 4;
            case ALTERNATING -> member % 2;
            case RAGGED -> (int) Math.sqrt(member);
            default -> -1;
        };
    }

    int node(int member) {
        return switch (this) {
            case CHIPLETS -> member / 16;
            case ALTERNATING -> member % 2;
            case RAGGED -> Integer.bitCount(member / 3);
            default -> -1;
        };
    }
}
