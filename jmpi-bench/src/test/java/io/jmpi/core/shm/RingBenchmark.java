package io.jmpi.core.shm;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.FrameSink;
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

/** One frame from an array through a ring into an array. One thread does both, so no cache line changes cores. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class RingBenchmark implements FrameSink {
    private static final int KIND = 1;

    @Param({"8", "1024", "16384"})
    public int bytes;

    /** Whether writers claim space by compare-and-set, as in an inbox, or there is only one, as in a lane. */
    @Param({"false", "true"})
    public boolean shared;

    private RingWriter writer;
    private RingReader reader;
    private double[] outgoing;
    private double[] incoming;

    @Setup
    public void prepare() {
        Mailbox mailbox = Mailbox.inProcess(1);
        writer = Channel.open(mailbox, 0, shared);
        reader = new RingReader(mailbox, 8);
        reader.poll(this, 0);
        outgoing = new double[bytes / Double.BYTES];
        incoming = new double[bytes / Double.BYTES];
    }

    @Benchmark
    public void writeAndRead() {
        if (!writer.tryWrite(KIND, 0, 0, outgoing, 0, bytes) || reader.poll(this, 0) != 1) {
            throw new IllegalStateException("the frame did not pass");
        }
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int size) {
        payload.copyTo(offset, incoming, 0, size);
        return true;
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        throw new IllegalStateException(cause);
    }
}
