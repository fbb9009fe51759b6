import org.jspecify.annotations.NullMarked;

/** Reads, checks and writes profiles, whose format it defines. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // the modules named here are built later
module io.jmpi.profile {
    requires static org.jspecify;
    requires io.jmpi.core;
    requires io.jmpi.text;

    exports io.jmpi.profile to
            io.jmpi.cli,
            io.jmpi.tune;

    provides io.jmpi.core.profile.ProfileProvider with
            io.jmpi.profile.FileProfileProvider;
}
