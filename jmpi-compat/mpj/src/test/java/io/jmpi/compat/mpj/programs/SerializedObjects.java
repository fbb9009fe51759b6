package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.io.Serializable;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.User_function;

/** MPI.OBJECT in every kind of operation. The JVM's filter must refuse {@link Forbidden}. */
final class SerializedObjects {
    private SerializedObjects() {}

    record Particle(int id) implements Serializable {}

    record Forbidden() implements Serializable {}

    static void run(Intracomm world, int rank) {
        messages(world, rank, rank ^ 1);
        collectives(world, rank);
    }

    private static void messages(Intracomm world, int rank, int peer) {
        Particle shared = new Particle(rank);
        world.Bsend(new int[] {5}, 0, 1, MPI.INT, peer, 1);
        Request send = world.Isend(new Object[] {"skipped", shared, null, shared}, 1, 3, MPI.OBJECT, peer, 2);
        equal(3, world.Probe(peer, 2).Get_count(MPI.OBJECT));
        equal(1, world.Recv(new int[1], 0, 1, MPI.INT, peer, MPI.ANY_TAG).tag);
        Particle[] got = new Particle[5];
        Request[] receive = {world.Irecv(got, 1, 4, MPI.OBJECT, peer, MPI.ANY_TAG)};
        equal(3, Request.Waitany(receive).Get_count(MPI.OBJECT));
        equal(new Particle[] {null, new Particle(peer), null, new Particle(peer), null}, got);
        equal(System.identityHashCode(got[1]), System.identityHashCode(got[3]));
        send.Wait();

        double[][] rows = {new double[200_000], {1}, {rank}};
        world.Sendrecv_replace(rows, 0, 1, Datatype.Vector(2, 1, 2, MPI.OBJECT), peer, 3, peer, 3);
        equal(new double[][] {new double[200_000], {1}, {peer}}, rows);
        Request never = world.Irecv(got, 0, 1, MPI.OBJECT, peer, 4);
        never.Cancel();
        equal(true, never.Wait().Test_cancelled());

        refused("NotSerializable", () -> world.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, peer, 5));
        world.Bsend(new Object[] {new Forbidden()}, 0, 1, MPI.OBJECT, peer, 5);
        refused("REJECTED", () -> world.Recv(new Object[1], 0, 1, MPI.OBJECT, peer, 5));
        world.Bsend(new String[2], 0, 2, MPI.OBJECT, peer, 6);
        refused("2 objects", () -> world.Recv(got, 0, 1, MPI.OBJECT, peer, 6));
    }

    private static void collectives(Intracomm world, int rank) {
        String[] letters = {"a", "b", "c", "d"};
        String[] mine = {letters[rank]};
        String[] one = mine.clone();
        world.Bcast(one, 0, 1, MPI.OBJECT, 2);
        equal("c", one[0]);
        String[] all = new String[4];
        world.Gather(mine, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT, 1);
        equal(rank == 1 ? letters : new String[4], all);
        world.Scatter(all, 0, 1, MPI.OBJECT, one, 0, 1, MPI.OBJECT, 1);
        equal(mine, one);
        world.Allgatherv(mine, 0, 1, MPI.OBJECT, all, 0, new int[] {1, 1, 1, 1}, new int[] {3, 2, 1, 0}, MPI.OBJECT);
        equal(new String[] {"d", "c", "b", "a"}, all);
        world.Alltoall(all, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
        equal(letters[3 - rank].repeat(4), String.join("", all));
        Op concatenate = new Op(new Concatenate(), false);
        world.Allreduce(mine, 0, one, 0, 1, MPI.OBJECT, concatenate);
        equal("abcd", one[0]);
        world.Scan(mine, 0, one, 0, 1, MPI.OBJECT, concatenate);
        equal("abcd".substring(0, rank + 1), one[0]);
        world.Reduce(mine, 0, one, 0, 1, MPI.OBJECT, concatenate, 0);
        equal(rank == 0 ? "abcd" : "abcd".substring(0, rank + 1), one[0]);
        world.Reduce_scatter(letters, 0, one, 0, new int[] {1, 1, 1, 1}, MPI.OBJECT, concatenate);
        equal(letters[rank].repeat(4), one[0]);
        refused("predefined", () -> world.Allreduce(mine, 0, one, 0, 1, MPI.OBJECT, MPI.SUM));
    }

    private static final class Concatenate extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type) {
            String[] right = (String[]) inout;
            for (int i = 0; i < count; i++) {
                right[inoutOffset + i] = ((String[]) in)[inOffset + i] + right[inoutOffset + i];
            }
        }
    }
}
