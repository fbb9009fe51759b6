package mpi;

import org.jspecify.annotations.Nullable;

/** What mpiJava 1.2 does otherwise than MPJ Express, whose module has a class of the same name. */
final class Dialect {
    /** Whether a reduction in place changes the objects that were passed, and not only their array. */
    static final boolean ACCUMULATES_IN_OWN_OBJECTS = false;

    static final boolean HAS_PARCELS = false;

    private Dialect() {}

    /** All of them, since nothing was put in front. */
    static String[] ownArguments(String[] args, int rank) {
        if (rank == 0 && Dialect.class.getResource("/mpjdev/Comm.class") != null) {
            System.err.println("jmpi: the class path has MPJ Express's mpjdev.Comm, so a program that looks for it will"
                    + " skip three of its own arguments. Take MPJ Express off the class path, or use --compat mpj");
        }
        return args.clone();
    }

    /** What {@code Testsome} returns if no request is active. */
    static Status @Nullable [] noneActive() {
        return null;
    }

    /** No message has any. */
    static void refuseSections(Region received, long bytes) {}

    /** Null: packed data is always in a byte array. */
    static @Nullable Parcel parcel(@Nullable Object buffer) {
        return null;
    }
}
