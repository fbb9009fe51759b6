package io.jmpi.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.cli.doctor.Reading.Stage;
import io.jmpi.core.transport.PortLine;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One end of a job of two ranks, which exists only to time their link. So whatever goes wrong there ends no other trial. */
final class LinkTrial {
    private final int rank;
    private final Map<String, String> settings;
    private final Duration warmUp;
    private final Deadline deadline;

    /** The first result counts: a job that closes badly has still been timed. */
    private final CompletableFuture<Reading> result = new CompletableFuture<>();

    private volatile Stage stage = Stage.CONNECTING;

    /** @param warmUp for which each kind of message goes untimed, while the JIT compiles its path */
    LinkTrial(int rank, Map<String, String> settings, Duration warmUp, Deadline deadline) {
        this.rank = rank;
        this.settings = settings;
        this.warmUp = warmUp;
        this.deadline = deadline;
    }

    /** Returns by the deadline. A thread that is stuck in a provider is left behind. */
    Reading run(Supplier<PortLine> connect) throws InterruptedException {
        Thread thread = Thread.ofPlatform().daemon().name("jmpi-doctor-link").start(() -> {
            try (PortLine line = connect.get()) {
                join(line);
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        });
        thread.join(Duration.ofNanos(deadline.nanosLeft()));
        result.complete(new Reading.Failed(stage, Deadline.MISSED));
        thread.interrupt();
        return result.join();
    }

    private void fail(Throwable cause) {
        String text = cause instanceof MpiException ? String.valueOf(cause.getMessage()) : cause.toString();
        result.complete(new Reading.Failed(stage, text));
    }

    private void join(PortLine line) {
        stage = Stage.JOINING;
        try (MpiSession session = Mpi.join(rank, mine -> exchange(line, mine), settings)) {
            Comm pair = session.world();
            try {
                Arena arena = pair.newArena();
                result.complete(time(pair, new PingPong(pair, arena.allocate(PingPong.LONGEST_BYTES))));
                arena.close();
            } catch (MpiException e) {
                fail(e);
                pair.abort(1); // a close would wait for the other end
            }
        }
    }

    private String[] exchange(PortLine line, String mine) {
        return new String[] {mine, new String(line.swap(mine.getBytes(UTF_8), deadline::check), UTF_8)};
    }

    private Reading time(Comm pair, PingPong messages) {
        stage = Stage.SHORT_MESSAGES;
        double latency = inTurn(messages, () -> messages.latency(warmUp));
        stage = Stage.LONG_MESSAGES;
        double rate = inTurn(messages, () -> messages.rate(warmUp.dividedBy(2)));
        String network = TrialRank.networkOf(pair);
        return new Reading.Timed(network.isEmpty() ? "shared memory" : network, latency, rate);
    }

    private double inTurn(PingPong messages, Supplier<Double> timing) {
        if (rank == 1) {
            messages.answer();
        }
        double value = timing.get();
        messages.end();
        if (rank == 0) {
            messages.answer();
        }
        return value;
    }
}
