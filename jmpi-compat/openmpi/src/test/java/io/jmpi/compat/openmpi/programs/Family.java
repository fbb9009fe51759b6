package io.jmpi.compat.openmpi.programs;

import static io.jmpi.compat.openmpi.programs.Expect.fails;
import static io.jmpi.compat.openmpi.programs.Expect.same;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Two ranks spawn this class. The parents' argument is an empty folder. */
public final class Family {
    private static final String NAME = Family.class.getName();
    private static final int ROOT = 1;

    /** Too long to be sent before it is received. */
    private static final int GIFT = 1 << 20;

    private Family() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        if (Intercomm.getParent().isNull()) {
            refusals(MPI.COMM_WORLD);
            parent(MPI.COMM_WORLD, Path.of(args[0]).toRealPath());
        } else {
            child(args);
        }
        MPI.Finalize();
        System.out.println("passed");
    }

    private static void refusals(Intracomm world) {
        fails(MPI.ERR_ARG, () -> world.spawn("java", new String[] {"-cp", "."}, 1, MPI.INFO_NULL, ROOT, null));
        fails(MPI.ERR_ARG, () -> world.spawn("java", new String[] {NAME}, 0, MPI.INFO_NULL, ROOT, null));
        fails(MPI.ERR_ARG, () -> world.spawnMultiple(new String[] {"java"}, null, new int[0], null, ROOT, null));
        int[] codes = {-1, -1, -1};
        fails(MPI.ERR_SPAWN, () -> world.spawn("/no/such/program", null, 2, MPI.INFO_NULL, ROOT, codes));
        same(new int[] {MPI.ERR_SPAWN, MPI.ERR_SPAWN, -1}, codes);
    }

    private static void parent(Intracomm world, Path folder) throws MPIException, IOException {
        int[] codes = {-1, -1};
        Intercomm children;
        if (world.getRank() == ROOT) {
            Info hints = new Info();
            hints.set("host", "localhost:2");
            hints.set("wdir", folder.toString());
            hints.set("env", "FIRST=a=b\nSECOND=c");
            String[][] argv = {
                {"-Dcolour=red", "-cp", folder.toString(), NAME, "two words", folder.toString()},
                {"-jar", jarIn(folder), "-x"}
            };
            Info[] info = {hints, MPI.INFO_NULL};
            children = world.spawnMultiple(
                    new String[] {"java", "/usr/bin/java"}, argv, new int[] {1, 1}, info, ROOT, codes);
        } else {
            children = world.spawnMultiple(null, null, null, null, ROOT, codes);
        }
        same(new int[] {MPI.SUCCESS, MPI.SUCCESS}, codes);
        Intracomm all = children.merge(false);
        same(world.getRank(), all.getRank());
        children.disconnect();
        LockSupport.parkNanos(500_000_000); // so that the child is in Finalize
        int[] gift = new int[GIFT];
        all.recv(gift, GIFT, MPI.INT, 2 + world.getRank(), 0);
        same(7, gift[GIFT - 1]);
    }

    private static String jarIn(Path folder) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", NAME);
        Path jar = folder.resolve("family.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar.toString();
    }

    private static void child(String[] args) throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        same(rank == 0 ? new String[] {"two words", System.getProperty("user.dir")} : new String[] {"-x"}, args);
        same(rank == 0 ? "red" : null, System.getProperty("colour"));
        same(rank == 0 ? "a=b" : null, System.getenv("FIRST"));
        same(rank == 0 ? "c" : null, System.getenv("SECOND"));
        Intracomm all = Intercomm.getParent().merge(true);
        same(2 + rank, all.getRank());
        all.iSend(MPI.newIntBuffer(GIFT).put(GIFT - 1, 7), GIFT, MPI.INT, rank, 0)
                .free();
        Intercomm.getParent().disconnect();
        same(true, Intercomm.getParent().isNull());
    }
}
