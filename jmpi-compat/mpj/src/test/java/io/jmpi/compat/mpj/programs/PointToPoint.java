package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Sends, receives, probes and requests. */
final class PointToPoint {
    private PointToPoint() {}

    static void run(Intracomm world, int rank) throws Exception {
        int peer = rank ^ 1;
        modes(world, rank, peer);
        requests(world, peer);
        persistent(world, peer);
        threads(world, peer);
        refused("int[]", () -> world.Send(new long[1], 0, 1, MPI.INT, peer, 0));
        refused("length 2", () -> world.Send(new int[2], 1, 2, MPI.INT, peer, 0));
        refused("9", () -> world.Send(new int[1], 0, 1, MPI.INT, 9, 0));
        refused("-1", () -> world.Recv(new int[1], 0, 1, MPI.INT, -1, 0));
        world.Bsend(new int[3], 0, 3, MPI.INT, peer, 1);
        refused("recv", () -> world.Recv(new int[2], 0, 2, MPI.INT, peer, 1));
        world.Barrier();
    }

    private static void modes(Intracomm world, int rank, int peer) {
        int[] got = new int[6];
        Request[] receives = new Request[4];
        for (int i = 0; i < 4; i++) {
            receives[i] = world.Irecv(got, i + 1, 1, MPI.INT, peer, i);
        }
        world.Barrier();
        int[] data = {9, 10, 11, 12, 13};
        MPI.Buffer_attach(ByteBuffer.allocate(100 + MPI.BSEND_OVERHEAD));
        world.Send(data, 1, 1, MPI.INT, peer, 0);
        world.Ssend(data, 2, 1, MPI.INT, peer, 1);
        world.Bsend(data, 3, 1, MPI.INT, peer, 2);
        world.Rsend(data, 4, 1, MPI.INT, peer, 3);
        MPI.Buffer_detach();
        equal(3, Request.Waitall(receives)[3].tag);
        equal(new int[] {0, 10, 11, 12, 13, 0}, got);

        Request send = world.Issend("hello".toCharArray(), 0, 5, MPI.CHAR, peer, 7);
        Status probed = world.Probe(MPI.ANY_SOURCE, 7);
        equal(new int[] {peer, 7, 5}, new int[] {probed.source, probed.tag, probed.Get_count(MPI.CHAR)});
        char[] text = new char[8];
        equal(5, world.Recv(text, 0, 100, MPI.CHAR, peer, MPI.ANY_TAG).count);
        equal("hello", new String(text, 0, 5));
        send.Wait();
        equal(null, world.Iprobe(peer, 99));
        equal(MPI.PROC_NULL, world.Recv(got, 0, 1, MPI.INT, MPI.PROC_NULL, 0).source);
        double[] ring = {-1, rank};
        world.Sendrecv_replace(ring, 1, 1, MPI.DOUBLE, (rank + 1) % 4, 8, (rank + 3) % 4, 8);
        equal(new double[] {-1, (rank + 3) % 4}, ring);
        equal(
                0,
                world.Sendrecv(null, 0, 0, MPI.INT, peer, 9, null, 0, 0, MPI.INT, peer, 9)
                        .Get_count(MPI.INT));
    }

    private static void requests(Intracomm world, int peer) {
        Request[] all = {
            world.Irecv(new int[1], 0, 1, MPI.INT, peer, 20),
            MPI.REQUEST_NULL,
            world.Irecv(new int[1], 0, 1, MPI.INT, peer, 21)
        };
        equal(null, all[0].Test());
        equal(null, Request.Testany(all));
        equal(null, Request.Testall(all));
        equal(0, Request.Testsome(all).length);
        world.Barrier();
        world.Ibsend(new int[1], 0, 1, MPI.INT, peer, 21).Wait();
        equal(2, Request.Waitany(all).index);
        equal(true, all[2].Is_null());
        world.Barrier();
        world.Irsend(new int[1], 0, 1, MPI.INT, peer, 20).Wait();
        equal(20, Request.Waitsome(all)[0].tag);
        equal(MPI.UNDEFINED, Request.Waitany(all).index);
        equal(null, Request.Waitsome(all));
        Request never = world.Irecv(new int[1], 0, 1, MPI.INT, peer, 22);
        never.Cancel();
        equal(true, never.Wait().Test_cancelled());
    }

    private static void persistent(Intracomm world, int peer) {
        long[] out = new long[1];
        long[] in = new long[1];
        Prequest receive = world.Recv_init(in, 0, 1, MPI.LONG, peer, 30);
        Prequest[] sends = {
            world.Send_init(out, 0, 1, MPI.LONG, peer, 30),
            world.Ssend_init(out, 0, 1, MPI.LONG, peer, 30),
            world.Bsend_init(out, 0, 1, MPI.LONG, peer, 30),
            world.Rsend_init(out, 0, 1, MPI.LONG, peer, 30)
        };
        for (int round = 1; round <= 8; round++) {
            out[0] = round;
            Prequest[] both = {receive, sends[round % 4]};
            Prequest.Startall(both);
            Request.Waitall(both);
            equal(out, in);
        }
    }

    private static void threads(Intracomm world, int peer) throws InterruptedException {
        int[] got = new int[3];
        Thread[] threads = new Thread[3];
        for (int i = 0; i < 3; i++) {
            int slot = i;
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    world.Bsend(new String[3], 0, slot + 1, MPI.OBJECT, peer, 40 + slot);
                    int count = world.Probe(peer, 40 + slot).Get_count(MPI.OBJECT);
                    got[slot] += world.Recv(new String[count], 0, count, MPI.OBJECT, peer, 40 + slot).count;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        equal(new int[] {20, 40, 60}, got);
    }
}
