package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import mpi.Cartcomm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

/** Groups, communicators, attributes and topologies. */
final class Communicators {
    private Communicators() {}

    static void run(Intracomm world, int rank) {
        Group all = world.Group();
        Group odd = all.Incl(new int[] {3, 1});
        Group even = all.Range_excl(new int[][] {{1, 3, 2}});
        equal(new int[] {MPI.UNDEFINED, 1, MPI.UNDEFINED, 0}[rank], odd.Rank());
        equal(new int[] {MPI.UNDEFINED, 1}, Group.Translate_ranks(all, new int[] {0, 1}, odd));
        equal(MPI.SIMILAR, Group.Compare(all, Group.Union(odd, even)));
        equal(MPI.IDENT, Group.Compare(MPI.GROUP_EMPTY, Group.Intersection(odd, even)));
        equal(MPI.IDENT, Group.Compare(all.Excl(new int[] {0, 2}), Group.Difference(all, even)));
        equal(MPI.UNEQUAL, Group.Compare(odd, all.Range_incl(new int[][] {{0, 2, 2}})));
        equal(rank % 2 == 0, world.Create(odd) == null);
        equal(MPI.COMM_NULL, world.Split(MPI.UNDEFINED, 0));
        Intracomm copy = (Intracomm) world.clone();
        equal(MPI.CONGRUENT, Intracomm.Compare(world, copy));
        equal(Integer.MAX_VALUE, copy.Attr_get(MPI.TAG_UB));
        equal(MPI.PROC_NULL, copy.Attr_get(MPI.HOST));
        copy.Attr_delete(MPI.IO);
        equal(null, copy.Attr_get(MPI.IO));
        copy.Free();
        refused("freed", copy::Barrier);

        Intercomm inter = (Intercomm) world.Create_intercomm(world.Split(rank % 2, rank), 0, 1 - rank % 2, 5)
                .clone();
        equal(true, inter.Test_inter());
        equal(2, inter.Remote_size());
        equal(MPI.UNDEFINED, inter.Remote_group().Rank());
        Integer[] other = {rank};
        inter.Sendrecv_replace(other, 0, 1, MPI.OBJECT, inter.Rank(), 0, inter.Rank(), 0);
        equal(rank ^ 1, other[0]);
        equal(new int[] {2, 0, 3, 1}[rank], inter.Merge(rank % 2 == 0).Rank());
        topologies(world, rank);
    }

    private static void topologies(Intracomm world, int rank) {
        int[] dims = new int[2];
        Cartcomm.Dims_create(4, dims);
        Cartcomm grid = (Cartcomm)
                world.Create_cart(dims, new boolean[] {true, false}, true).clone();
        equal(new int[] {2, 2}, grid.Get().dims);
        equal(new int[] {rank / 2, rank % 2}, grid.Get().coords);
        equal(new int[] {1, 0}, grid.Coords(2));
        equal(3, grid.Rank(new int[] {-1, 1}));
        ShiftParms shift = grid.Shift(1, 1);
        equal(
                rank % 2 == 0 ? new int[] {MPI.PROC_NULL, rank + 1} : new int[] {rank - 1, MPI.PROC_NULL},
                new int[] {shift.rank_source, shift.rank_dest});
        equal(rank % 2, grid.Sub(new boolean[] {false, true}).Rank());
        equal(rank == 3 ? MPI.UNDEFINED : rank, grid.Map(new int[] {3}, new boolean[1]));
        int[] index = {2, 3, 4, 6};
        int[] edges = {1, 3, 0, 3, 0, 2};
        Graphcomm graph = (Graphcomm) world.Create_graph(index, edges, false).clone();
        equal(new int[][] {index, edges}, new int[][] {graph.Get().index, graph.Get().edges});
        equal(new int[] {0, 2}, graph.Neighbours(3));
        equal(rank, graph.Map(index, edges));
        equal(
                new int[] {MPI.UNDEFINED, MPI.CART, MPI.GRAPH},
                new int[] {world.Topo_test(), grid.Topo_test(), graph.Topo_test()});
    }
}
