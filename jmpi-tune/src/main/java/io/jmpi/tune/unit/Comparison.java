package io.jmpi.tune.unit;

import java.util.ArrayList;
import java.util.List;

/**
 * One message on one chain: the circuit, and the handshakes that it is compared to.
 *
 * @param baselines one for each fixed piece size, and last that of the best size
 */
public record Comparison(int nodes, int bytes, Time circuit, List<Baseline> baselines) {
    /** The cycles until all nodes, and until those that were not busy, had the message. */
    public record Time(long cycles, long freeNodeCycles) {
        static Time of(Chain.Outcome outcome) {
            return new Time(outcome.cycles(), outcome.freeNodeCycles());
        }
    }

    /** Handshakes for pieces of one size. */
    public record Baseline(String name, int pieceBytes, Time time) {}

    public static Comparison of(Chain chain, int bytes, List<Integer> fixedPieces) {
        byte[] message = Chain.message(bytes);
        List<Baseline> baselines = new ArrayList<>();
        for (int piece : fixedPieces) {
            baselines.add(new Baseline(piece + "-byte pieces", piece, Time.of(chain.handshakes(message, piece))));
        }
        int best = chain.bestPieceBytes(bytes);
        baselines.add(new Baseline("best pieces", best, Time.of(chain.handshakes(message, best))));
        return new Comparison(chain.order().size(), bytes, Time.of(chain.circuit(message)), List.copyOf(baselines));
    }

    /** How many times as fast the circuit is. */
    public double gain(Baseline baseline) {
        return (double) baseline.time().cycles() / circuit.cycles();
    }
}
