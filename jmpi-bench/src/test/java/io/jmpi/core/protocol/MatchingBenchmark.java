package io.jmpi.core.protocol;

import io.jmpi.Comm;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One match, behind receives and messages with other tags that never match. The matcher needs no communicator. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class MatchingBenchmark {
    private static final int PEER = 1;
    private static final long WANTED = Envelopes.of(0, 0, false);

    @Param({"0", "1000"})
    public int backlog;

    @Param({"false", "true"})
    public boolean anySource;

    private final Matcher matcher = new Matcher(Long.MAX_VALUE);
    private Receive receive;
    private Arrival arrival;

    @Setup
    public void prepare() {
        for (int i = 1; i <= backlog; i++) {
            matcher.post(addressed(new Receive(null, "recv"), PEER, Envelopes.of(0, i, false)));
            matcher.keep(addressed(new Arrival(null, 0), PEER, Envelopes.of(0, backlog + i, false)));
        }
        receive = addressed(new Receive(null, "recv"), anySource ? Comm.ANY_SOURCE : PEER, WANTED);
        arrival = addressed(new Arrival(null, 0), PEER, WANTED);
    }

    @Benchmark
    public Object receiveFirst() {
        matcher.post(receive);
        return Objects.requireNonNull(matcher.takeReceive(WANTED, PEER));
    }

    @Benchmark
    public void messageFirst() {
        matcher.keep(arrival);
        matcher.remove(Objects.requireNonNull(matcher.findArrival(WANTED, receive.peer)));
    }

    private static <T extends Transfer> T addressed(T transfer, int peer, long envelope) {
        transfer.peer = peer;
        transfer.envelope = envelope;
        return transfer;
    }
}
