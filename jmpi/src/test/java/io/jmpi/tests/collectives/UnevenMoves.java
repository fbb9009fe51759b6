package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.Ints.BLANK;

import io.jmpi.Blocks;
import io.jmpi.tests.collectives.Trial.Use;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Checks the v forms that move data, with two buffers and in place. Gaps must stay as they are. */
final class UnevenMoves {
    private UnevenMoves() {}

    static void gatherv(Trial t) {
        Spread spread = new Spread(t, t::unevenLength);
        Use own = t.unchanged("gatherv", t.unevenLength(t.rank));
        Use blocks = t.use("gatherv", spread.length, BLANK, t.isRoot() ? spread.contents(t::value) : BLANK);
        Blocks<int[]> all = t.orNull(spread.blocks(blocks));
        t.check(() -> t.comm.gatherv(own.buf(), all, t.root), ops -> ops.gatherv(own.buf(), all, t.root), own, blocks);

        IntUnaryOperator before = ownBlockOnly(t, spread);
        Use both = t.use("gatherv in place", spread.length, before, t.isRoot() ? spread.contents(t::value) : before);
        Blocks<int[]> inPlace = spread.blocks(both);
        t.check(() -> t.comm.gatherv(inPlace, t.root), ops -> ops.gatherv(inPlace, t.root), both);
    }

    static void scatterv(Trial t) {
        Spread spread = new Spread(t, t::unevenLength);
        IntUnaryOperator full = spread.contents(t::value);
        Use blocks = t.use("scatterv's input", spread.length, full, full);
        Use own = t.use("scatterv", t.unevenLength(t.rank), BLANK, t::mine);
        Blocks<int[]> all = t.orNull(spread.blocks(blocks));
        t.check(
                () -> t.comm.scatterv(all, own.buf(), t.root),
                ops -> ops.scatterv(all, own.buf(), t.root),
                blocks,
                own);

        Use both = t.isRoot() ? blocks : t.use("scatterv in place", spread.length, BLANK, ownBlockOnly(t, spread));
        Blocks<int[]> inPlace = spread.blocks(both);
        t.check(() -> t.comm.scatterv(inPlace, t.root), ops -> ops.scatterv(inPlace, t.root), both);
    }

    static void allgatherv(Trial t) {
        Spread spread = new Spread(t, t::unevenLength);
        Use own = t.unchanged("allgatherv", t.unevenLength(t.rank));
        Use blocks = t.use("allgatherv", spread.length, BLANK, spread.contents(t::value));
        Blocks<int[]> all = spread.blocks(blocks);
        t.check(() -> t.comm.allgatherv(own.buf(), all), ops -> ops.allgatherv(own.buf(), all), own, blocks);

        Use both = t.use("allgatherv in place", spread.length, ownBlockOnly(t, spread), blocks.after());
        Blocks<int[]> inPlace = spread.blocks(both);
        t.check(() -> t.comm.allgatherv(inPlace), ops -> ops.allgatherv(inPlace), both);
    }

    static void alltoallv(Trial t) {
        IntBinaryOperator sent = (peer, i) -> t.value(t.rank * t.size + peer, i);
        IntBinaryOperator received = (peer, i) -> t.value(peer * t.size + t.rank, i);
        Spread to = new Spread(t, peer -> t.unevenLength(t.rank * t.size + peer));
        Spread from = new Spread(t, peer -> t.unevenLength(peer * t.size + t.rank));
        Use out = t.use("alltoallv's input", to.length, to.contents(sent), to.contents(sent));
        Use in = t.use("alltoallv", from.length, BLANK, from.contents(received));
        Blocks<int[]> outgoing = to.blocks(out);
        Blocks<int[]> incoming = from.blocks(in);
        t.check(() -> t.comm.alltoallv(outgoing, incoming), ops -> ops.alltoallv(outgoing, incoming), out, in);

        Spread mutual = new Spread(t, peer -> t.unevenLength(t.rank + peer));
        Use both = t.use("alltoallv in place", mutual.length, mutual.contents(sent), mutual.contents(received));
        Blocks<int[]> inPlace = mutual.blocks(both);
        t.check(() -> t.comm.alltoallv(inPlace), ops -> ops.alltoallv(inPlace), both);
    }

    private static IntUnaryOperator ownBlockOnly(Trial t, Spread spread) {
        return spread.contents((owner, i) -> owner == t.rank ? t.mine(i) : Spread.GAP);
    }
}
