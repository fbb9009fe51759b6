package mpi;

import io.jmpi.Spawn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The collective part of {@link Intracomm#spawn} and {@link Intracomm#spawnMultiple}. */
final class Spawns {
    private static final int REFUSED = -1;

    private Spawns() {}

    /** Only the root reads its arguments, so the others may pass null, and must be told if they are bad. */
    static io.jmpi.Intercomm start(
            io.jmpi.Comm parents, int root, Supplier<List<Spawn>> arguments, int @Nullable [] errcodes) {
        List<Spawn> programs = List.of();
        if (parents.rank() == root) {
            try {
                programs = arguments.get();
            } catch (RuntimeException e) {
                parents.bcastInt(REFUSED, root);
                throw e;
            }
        }
        long wanted = programs.stream().mapToLong(Spawn::ranks).sum();
        int ranks = parents.bcastInt(Math.clamp(wanted, 0, Integer.MAX_VALUE), root);
        if (ranks == REFUSED) {
            throw Errors.of(MPI.ERR_ARG, "the root's arguments to spawn are bad");
        }
        report(errcodes, ranks, MPI.ERR_SPAWN);
        io.jmpi.Intercomm children = Environment.met(parents.spawn(root, programs.toArray(Spawn[]::new)));
        report(errcodes, ranks, MPI.SUCCESS);
        return children;
    }

    private static void report(int @Nullable [] errcodes, int ranks, int code) {
        if (errcodes != null) {
            Arrays.fill(errcodes, 0, Math.min(ranks, errcodes.length), code);
        }
    }

    static List<Spawn> programs(
            String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info) {
        if (commands == null || commands.length == 0) {
            throw Errors.of(MPI.ERR_ARG, "there is no command to spawn");
        }
        int count = commands.length;
        if (maxprocs == null
                || maxprocs.length < count
                || (argv != null && argv.length < count)
                || (info != null && info.length < count)) {
            throw Errors.of(MPI.ERR_ARG, "argv, maxprocs and info need an entry for each of " + count + " commands");
        }
        List<Spawn> programs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            programs.add(SpawnCommand.read(
                    commands[i], argv == null ? null : argv[i], maxprocs[i], info == null ? null : info[i]));
        }
        return programs;
    }
}
