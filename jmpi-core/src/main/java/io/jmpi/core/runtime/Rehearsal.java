package io.jmpi.core.runtime;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.Rendezvous;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The program whose run is recorded for the ranks' AOT cache. It does once what most programs do, so that those classes
 * come loaded and linked. It is here because a cache holds only for the class path that it was made with.
 */
final class Rehearsal {
    /** One for each protocol: in a cell, eager, and by rendezvous. */
    private static final int[] LENGTHS = {1, 512, 65_536};

    private Rehearsal() {}

    static void main(String[] arguments) {
        Mpi.run(world -> {
            // Twice, since a call that is repeated may take a shorter way.
            for (int round = 0; round < 2; round++) {
                for (int length : LENGTHS) {
                    exchange(world, length);
                    collectives(world, length);
                }
            }
            try (Comm host = world.splitByHost(0);
                    Comm copy = host.dup()) {
                collectives(copy, 1);
                collectives(copy, 1);
                report(copy);
                report(copy);
            }
            recover(world.dup());
        });
        // The job above may span a network. These ranks take the short cuts of one that stays inside a host.
        Mpi.runThreads(
                2, Map.of("jmpi.trace", "trace-" + ProcessHandle.current().pid()), world -> {
                    for (int length : LENGTHS) {
                        exchange(world, length);
                    }
                });
        overOwnTcp();
    }

    /** Two ranks that join with no launcher, as threads of this JVM. */
    private static void overOwnTcp() {
        String folder = "joined-" + ProcessHandle.current().pid();
        Map<String, String> settings =
                Map.of("jmpi.transport", "tcp", "jmpi.fabric.interface", "127.0.0.0/8", "jmpi.trace", folder);
        Mpi.runThreads(2, Map.of("jmpi.trace", folder + "-threads"), threads -> {
            Rendezvous rendezvous = mine -> threads.allgatherObjects(mine).toArray(String[]::new);
            try (MpiSession session = Mpi.join(threads.rank(), rendezvous, settings)) {
                for (int length : LENGTHS) {
                    exchange(session.world(), length);
                    collectives(session.world(), length);
                }
            }
        });
    }

    private static void exchange(Comm comm, int length) {
        for (int distance = 1; distance < comm.size(); distance++) {
            int to = (comm.rank() + distance) % comm.size();
            int from = (comm.rank() + comm.size() - distance) % comm.size();
            Request.awaitAll(
                    comm.irecv(Buf.of(new double[length]), from, 0), comm.isend(Buf.of(new double[length]), to, 0));
            comm.sendrecv(Buf.of(new int[length]).slice(0, length), to, 0, Buf.of(new int[length]), from, 0);
            Request receive = comm.irecv(Buf.of(new byte[length]), from, 0);
            comm.send(new byte[length], to, 0);
            receive.await();
            Request send = comm.isend(Buf.of(new long[length]), to, 0);
            comm.recv(new long[length], from, 0);
            send.await();
        }
    }

    private static void collectives(Comm comm, int length) {
        Buf<double[]> block = Buf.of(new double[length]);
        Buf<double[]> all = Buf.of(new double[length * comm.size()]);
        comm.barrier();
        comm.bcast(block, 0);
        comm.reduce(block, Op.MAX, 0);
        comm.allreduce(block, Op.SUM);
        comm.allreduce(block, all.slice(0, length), Op.SUM);
        comm.gather(block, all, 0);
        comm.scatter(all, block, 0);
        comm.allgather(block, all);
        comm.alltoall(all, Buf.of(new double[length * comm.size()]));
        comm.nonblocking().allreduce(block, Op.SUM).await();
    }

    /** All survivors wait while each loads these classes. No rank dies: a cache made so slows every job's first messages. */
    private static void recover(Comm comm) {
        comm.agree(true);
        comm.revoke();
        try {
            comm.allreduce(1.0, Op.SUM);
        } catch (MpiException _) {
            comm.shrink().allreduce(1, Op.SUM);
        }
    }

    /** What a program's own printing loads of the JDK. */
    private static void report(Comm comm) {
        int ranks = comm.allreduce(1, Op.SUM);
        double sum = comm.allreduce(Arrays.stream(new double[] {1, 2}).sum(), Op.SUM);
        List<String> names = comm.allgatherObjects(comm.hostName());
        IO.println("Rank " + comm.rank() + " of " + ranks);
        IO.println(names.getFirst() + ": " + sum);
        System.out.printf(Locale.ROOT, "%d %s %.3f%n", ranks, names, sum);
    }
}
