package io.jmpi.tune.simulation;

import static io.jmpi.tune.simulation.Networks.BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.schedule.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links are shared max-min fairly. */
class ContentionTest {
    private static Action send(int request, int peer, long bytes) {
        return new Action.Send(request, 0, peer, 0, bytes, Step.SendProtocol.READY, List.of());
    }

    private static Action receive(int request, int peer) {
        return new Action.Receive(request, 0, peer, 0);
    }

    @Test
    void aFlowTakesOverTheShareOfOneThatEnds() {
        Prediction result = Networks.run(
                Networks.network("ring:8", true, 0),
                List.of(
                        List.of(send(0, 2, 1000)),
                        List.of(send(0, 3, 3000)),
                        List.of(receive(0, 0)),
                        List.of(receive(0, 1))));
        assertEquals(2000 * BYTE, result.rankSeconds().get(2), 1e-15);
        assertEquals(4000 * BYTE, result.rankSeconds().get(3), 1e-15);
        assertEquals("1 -> 2", result.loads().getFirst().link());
        assertEquals(4000, result.loads().getFirst().bytes());
    }

    @Test
    void onePortIsSharedAndAllPortsAreNot() {
        List<List<Action>> programs =
                List.of(List.of(receive(0, 1)), List.of(send(0, 0, 1000), send(1, 2, 1000)), List.of(receive(0, 1)));
        assertEquals(
                2000 * BYTE,
                Networks.run(Networks.network("ring:8", false, 0), programs).seconds(),
                1e-15);
        assertEquals(
                1000 * BYTE,
                Networks.run(Networks.network("ring:8", true, 0), programs).seconds(),
                1e-15);
    }

    /** Each rank sends one message, from a random moment on. */
    @ParameterizedTest
    @ValueSource(strings = {"torus:8x8", "mesh:8x8", "ring:40", "random:64,3,1"})
    void solvingLocallyEqualsSolvingEverything(String name) {
        Network network = Networks.network(name, true, 0);
        int ranks = network.topology().cpus();
        for (int seed = 0; seed < 15; seed++) {
            Random random = new Random(seed);
            int[][] routes = new int[ranks][];
            double[] starts = new double[ranks];
            double[] sizes = new double[ranks];
            List<List<Action>> programs = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                int peer = (rank + 1 + random.nextInt(ranks - 1)) % ranks;
                long bytes = 1000L * (1 + random.nextInt(20));
                routes[rank] = network.route(rank, peer);
                starts[rank] = 3000 * BYTE * random.nextInt(8);
                sizes[rank] = bytes * BYTE;
                programs.add(List.of(new Action.Compute(starts[rank]), send(0, peer, bytes)));
            }
            double[] expected =
                    ends(routes, starts, sizes, network.topology().channels().size());
            Prediction result = Networks.run(network, programs);
            for (int rank = 0; rank < ranks; rank++) {
                assertEquals(expected[rank], result.rankSeconds().get(rank), 1e-6 * expected[rank], "seed " + seed);
            }
        }
    }

    /** Solves afresh at every event. Sizes are in seconds at the full rate. */
    private static double[] ends(int[][] routes, double[] starts, double[] sizes, int channels) {
        double[] ends = new double[routes.length];
        double now = 0;
        while (Arrays.stream(ends).anyMatch(end -> end == 0)) {
            List<Integer> active = new ArrayList<>();
            double next = Double.POSITIVE_INFINITY;
            for (int flow = 0; flow < routes.length; flow++) {
                if (starts[flow] > now) {
                    next = Math.min(next, starts[flow]);
                } else if (ends[flow] == 0) {
                    active.add(flow);
                }
            }
            double[] rates = fairRates(routes, active, channels);
            for (int flow : active) {
                next = Math.min(next, now + sizes[flow] / rates[flow]);
            }
            for (int flow : active) {
                sizes[flow] -= rates[flow] * (next - now);
                ends[flow] = sizes[flow] < 1e-16 ? next : 0;
            }
            now = next;
        }
        return ends;
    }

    /** Raises all rates together, and stops each flow when one of its channels is full. */
    private static double[] fairRates(int[][] routes, List<Integer> active, int channels) {
        double[] rates = new double[routes.length];
        double[] used = new double[channels];
        List<Integer> rising = new ArrayList<>(active);
        while (!rising.isEmpty()) {
            int[] users = new int[channels];
            rising.forEach(flow -> Arrays.stream(routes[flow]).forEach(channel -> users[channel]++));
            double rise = IntStream.range(0, channels)
                    .filter(channel -> users[channel] > 0)
                    .mapToDouble(channel -> (1 - used[channel]) / users[channel])
                    .min()
                    .orElseThrow();
            rising.forEach(flow -> rates[flow] += rise);
            Arrays.setAll(used, channel -> used[channel] + rise * users[channel]);
            rising.removeIf(flow -> Arrays.stream(routes[flow]).anyMatch(channel -> used[channel] > 1 - 1e-12));
        }
        return rates;
    }
}
