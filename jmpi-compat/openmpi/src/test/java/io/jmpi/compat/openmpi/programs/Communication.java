package io.jmpi.compat.openmpi.programs;

import static io.jmpi.compat.openmpi.programs.Expect.fails;
import static io.jmpi.compat.openmpi.programs.Expect.same;

import mpi.Comm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Checks the life cycle, communicators, messages and collectives on three ranks. With "fatal", it makes one bad call. */
public final class Communication {
    private Communication() {}

    public static void main(String[] args) throws MPIException {
        Intracomm world = MPI.COMM_WORLD;
        fails(MPI.ERR_OTHER, world::getRank);
        same(MPI.THREAD_FUNNELED, MPI.InitThread(args, MPI.THREAD_FUNNELED));
        fails(MPI.ERR_OTHER, () -> MPI.Init(args));
        if (args.length > 0) {
            fails(MPI.ERR_RANK, () -> world.send(new int[1], 1, MPI.INT, 99, 0));
        }
        world.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        int rank = world.getRank();
        new Messaging().run();
        new Collectives().run();
        duplicates(world, rank);
        ports(world, rank);
        names();
        fromGroups(world, rank);
        MPI.Finalize();
        same(true, MPI.isInitialized() && MPI.isFinalized());
        fails(MPI.ERR_OTHER, world::barrier);
        System.out.println("passed");
    }

    private static void duplicates(Intracomm world, int rank) throws MPIException {
        int key = Comm.createKeyval();
        int[] value = {1};
        world.setAttr(key, value);
        value[0] = 2;

        // Rank 1 starts its iDup only after rank 0's has returned.
        if (rank == 1) {
            world.recv(null, 0, MPI.INT, 0, 9);
        }
        Intracomm copy = world.iDup();
        if (rank == 0) {
            world.send(null, 0, MPI.INT, 1, 9);
        }
        same(0, Request.waitAny(new Request[] {copy.getRequest()}));
        same(MPI.CONGRUENT, Comm.compare(world, copy));
        same(new int[] {1}, copy.getAttr(key));
        same(Integer.MAX_VALUE, copy.getAttr(MPI.TAG_UB));
        copy.deleteAttr(key);
        same(null, copy.getAttr(key));
        Comm.freeKeyval(key);
        fails(MPI.ERR_KEYVAL, () -> copy.getAttr(key));
        copy.free();
        fails(MPI.ERR_COMM, copy::getSize);
        fails(MPI.ERR_COMM, world::free);

        Intracomm host = world.splitType(rank == 0 ? MPI.UNDEFINED : Comm.TYPE_SHARED, -rank, MPI.INFO_NULL);
        same(rank == 0 ? -1 : 2 - rank, host.isNull() ? -1 : host.getRank());
    }

    private static void ports(Intracomm world, int rank) throws MPIException {
        boolean server = rank == 2;
        Intracomm side = world.split(server ? 1 : 0, 0);
        char[] name = new char[MPI.MAX_PORT_NAME];
        if (server) {
            String opened = Intracomm.openPort();
            opened.getChars(0, opened.length(), name, 0);
        }
        world.bcast(name, name.length, MPI.CHAR, 2);
        String port = new String(name);
        Intercomm both = server ? side.accept(port, 0) : side.connect(rank == 1 ? port : null, 1);
        same(server ? 2 : 1, both.getRemoteSize());

        int[] in = new int[2];
        both.gather(server ? null : new int[] {rank + 5}, 1, MPI.INT, in, 1, MPI.INT, server ? MPI.ROOT : 0);
        same(server ? new int[] {5, 6} : new int[2], in);
        int root = server ? 1 : rank == 1 ? MPI.ROOT : MPI.PROC_NULL;
        both.reduce(server ? new int[] {7} : null, rank == 1 ? in : null, 1, MPI.INT, MPI.SUM, root);
        same(new int[] {0, 7, 5}[rank], in[0]);
        same((rank + 1) % 3, both.merge(!server).getRank());
        both.disconnect();

        if (server) {
            Intracomm.closePort(port);
        }
        fails(MPI.ERR_PORT, () -> world.accept(port, 2));
        fails(MPI.ERR_PORT, () -> MPI.COMM_SELF.connect("no port", 0));
        same(true, Intercomm.getParent().isNull());
    }

    private static void names() throws MPIException {
        String service = "communication-" + ProcessHandle.current().pid();
        fails(MPI.ERR_NAME, () -> Intracomm.lookupName(service));
        String port = Intracomm.openPort();
        Intracomm.publishName(service, port);
        same(port, Intracomm.lookupName(service + "\0\0", MPI.INFO_NULL));
        Intracomm.unpublishName(service, port);
        fails(MPI.ERR_NAME, () -> Intracomm.lookupName(service));
        fails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName(service, port));
        Intracomm.closePort(port);
    }

    private static void fromGroups(Intracomm world, int rank) throws MPIException {
        Group ends = world.getGroup().incl(new int[] {2, 0});
        Group middle = Group.difference(world.getGroup(), ends);
        Group own = rank == 1 ? middle : ends;
        Intracomm side = Intracomm.createFromGroup(own, "side", MPI.INFO_NULL, MPI.ERRORS_RETURN);
        same(rank == 0 ? 1 : 0, side.getRank());
        fails(MPI.ERR_RANK, () -> side.send(new int[1], 1, MPI.INT, 99, 0));

        Group other = rank == 1 ? ends : middle;
        Intercomm both = Intercomm.createFromGroups(own, 0, other, 0, "both", MPI.INFO_NULL, MPI.ERRORS_RETURN);
        same(MPI.IDENT, Group.compare(other, both.getRemoteGroup()));
        same(other.getSize(), both.shrink().getRemoteSize());
        fails(MPI.ERR_GROUP, () -> Intracomm.createFromGroup(other, "", MPI.INFO_NULL, MPI.ERRORS_RETURN));
        same(
                true,
                Intracomm.createFromGroup(MPI.GROUP_EMPTY, "", MPI.INFO_NULL, MPI.ERRORS_RETURN)
                        .isNull());
    }
}
