package io.jmpi.collectives.reducing;

/** Cost: (p - 1)(α + nβ + nγ). Each block goes once round the {@link Ring}, so ranks talk only to their neighbours. */
final class RingReduceScatter {
    private RingReduceScatter() {}

    static void plan(Draft draft) {
        new Ring(draft).reduceBlocks();
    }
}
