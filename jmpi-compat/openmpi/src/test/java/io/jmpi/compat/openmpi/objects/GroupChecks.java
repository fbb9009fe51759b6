package io.jmpi.compat.openmpi.objects;

import static io.jmpi.compat.openmpi.objects.Expect.equal;
import static io.jmpi.compat.openmpi.objects.Expect.fails;

import mpi.CartComm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;

/** Groups, infos and topologies. */
final class GroupChecks {
    private GroupChecks() {}

    static void run(int rank) throws MPIException {
        groups(rank);
        infos();
        grids(rank);
        graphs(rank);
    }

    private static void groups(int rank) throws MPIException {
        Group all = MPI.COMM_WORLD.getGroup();
        Group odd = all.rangeIncl(new int[][] {{3, 0, -2}});
        equal(new int[] {MPI.UNDEFINED, 1, MPI.UNDEFINED, 0}[rank], odd.getRank());
        equal(new int[] {3, 1}, Group.translateRanks(odd, new int[] {0, 1}, all));
        equal(MPI.SIMILAR, Group.compare(all, Group.union(odd, all)));
        equal(MPI.IDENT, Group.compare(MPI.GROUP_EMPTY, Group.difference(odd, all)));
        odd.free();
        fails(MPI.ERR_GROUP, odd::getSize);
    }

    private static void infos() throws MPIException {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = info.dup();
        info.delete("b");
        equal("b 2 1", copy.getKey(0) + " " + copy.get("a") + " " + info.size());
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_INFO_KEY, () -> info.set("", "1"));
        fails(MPI.ERR_INFO, MPI.INFO_NULL::size);
        equal("4", MPI.INFO_ENV.get("maxprocs"));
        equal(AllObjects.class.getName(), MPI.INFO_ENV.get("command"));
    }

    private static void grids(int rank) throws MPIException {
        int[] dims = new int[2];
        CartComm.createDims(4, dims);
        CartComm grid = MPI.COMM_WORLD
                .createCart(dims, new boolean[] {true, false}, false)
                .dup();
        equal(new int[] {rank / 2, rank % 2}, grid.getCoords(rank));
        equal(rank % 2 == 0 ? rank + 1 : MPI.PROC_NULL, grid.shift(1, 1).getRankDest());
        equal(3, grid.getRank(new int[] {-1, 1}));
        equal(rank / 2, grid.sub(new boolean[] {true, false}).getTopo().getCoord(0));
        equal(
                rank == 3,
                MPI.COMM_WORLD.createCart(new int[] {3}, new boolean[1], false).isNull());
        CartComm later = grid.iDup();
        later.getRequest().waitFor();
        equal(true, later.getTopo().getPeriod(0));
    }

    private static void graphs(int rank) throws MPIException {
        GraphComm star = MPI.COMM_WORLD.createGraph(new int[] {3, 4, 5, 6}, new int[] {1, 2, 3, 0, 0, 0}, false);
        equal(new int[] {1, 2, 3}, star.getNeighbors(0));
        equal(
                new int[] {5, 6},
                new int[] {star.getDims().getIndex(2), star.getDims().getEdgeCount()});
        fails(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
        equal(true, MPI.COMM_WORLD.createGraph(new int[0], new int[0], false).isNull());

        int[] next = {(rank + 1) % 4};
        DistGraphNeighbors ring = MPI.COMM_WORLD
                .createDistGraph(new int[] {rank}, new int[] {1}, next, new int[] {rank + 5}, MPI.INFO_NULL, false)
                .getDistGraphNeighbors();
        int previous = (rank + 3) % 4;
        equal(new int[] {previous, previous + 5}, new int[] {ring.getSource(0), ring.getSourceWeight(0)});
    }
}
