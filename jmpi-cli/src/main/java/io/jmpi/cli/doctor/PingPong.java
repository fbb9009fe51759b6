package io.jmpi.cli.doctor;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.stream.DoubleStream;

/** Times messages between the two ranks of a job. One sends, and the other answers each with an empty message. */
final class PingPong {
    private static final int MORE = 0;
    private static final int END = 1;
    static final int LONGEST_BYTES = 4 << 20;
    private static final int FIRST_LONG_BYTES = 16 << 10;
    private static final Duration SAMPLING = Duration.ofMillis(70);
    private static final int FEWEST_SAMPLES = 5;

    /** A message that takes this long is long enough, so a slow link costs little more time than a fast one. */
    private static final double LONG_ENOUGH_SECONDS = 0.02;

    private final Comm pair;
    private final int other;
    private final Buf<byte[]> data;
    private final Buf<byte[]> empty = Buf.of(new byte[0]);

    /** @param memory of {@link #LONGEST_BYTES} */
    PingPong(Comm pair, MemorySegment memory) {
        this.pair = pair;
        other = 1 - pair.rank();
        data = Buf.of(memory, Datatype.BYTE);
    }

    /** Until the other rank calls {@link #end}. */
    void answer() {
        while (pair.recv(data, other, Comm.ANY_TAG).tag() == MORE) {
            pair.send(empty, other, MORE);
        }
    }

    void end() {
        pair.send(empty, other, END);
    }

    /** In seconds, one way. */
    double latency(Duration warmUp) {
        return typicalSeconds(data.slice(0, Long.BYTES), warmUp) / 2;
    }

    /** In bytes a second. */
    double rate(Duration warmUp) {
        int bytes = FIRST_LONG_BYTES;
        while (bytes < LONGEST_BYTES && isQuick(data.slice(0, bytes))) {
            bytes *= 2;
        }
        return bytes / typicalSeconds(data.slice(0, bytes), warmUp);
    }

    /** Tries twice, since one hiccup must not leave a fast link with messages that are too short for its rate. */
    private boolean isQuick(Buf<?> message) {
        return DoubleStream.generate(() -> seconds(message)).limit(2).anyMatch(time -> time < LONG_ENOUGH_SECONDS);
    }

    private double typicalSeconds(Buf<?> message, Duration warmUp) {
        for (Deadline warm = Deadline.in(warmUp); !warm.isPast(); ) {
            seconds(message);
        }
        DoubleStream.Builder times = DoubleStream.builder();
        Deadline end = Deadline.in(SAMPLING);
        for (int samples = 0; samples < FEWEST_SAMPLES || !end.isPast(); samples++) {
            times.add(seconds(message));
        }
        return Quantiles.median(times.build());
    }

    private double seconds(Buf<?> message) {
        long start = System.nanoTime();
        pair.send(message, other, MORE);
        pair.recv(empty, other, MORE);
        return (System.nanoTime() - start) / 1e9;
    }
}
