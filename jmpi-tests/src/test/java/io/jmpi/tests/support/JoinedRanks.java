package io.jmpi.tests.support;

import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

/** A job whose ranks are sessions of this JVM, each with its own endpoint. In an emulator, a JVM is most of a rank's cost. */
public final class JoinedRanks {
    private JoinedRanks() {}

    /** A rank's failure ends the process, since the others may be waiting for it. */
    public static void run(int ranks, RankBody body) throws InterruptedException {
        String[] board = new String[ranks];
        Phaser all = new Phaser(ranks);
        List<Thread> threads = IntStream.range(0, ranks)
                .mapToObj(rank -> Thread.ofPlatform()
                        .name("rank-" + rank)
                        .start(() -> runRank(rank, body, mine -> {
                            board[rank] = mine;
                            all.arriveAndAwaitAdvance();
                            String[] gathered = board.clone();
                            all.arriveAndAwaitAdvance();
                            return gathered;
                        })))
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void runRank(int rank, RankBody body, Rendezvous rendezvous) {
        try {
            MpiSession session = Mpi.join(rank, rendezvous);
            body.run(session.world());
            session.close();
        } catch (Throwable e) {
            Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), e);
            Runtime.getRuntime().halt(1);
        }
    }
}
