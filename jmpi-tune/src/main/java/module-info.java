import org.jspecify.annotations.NullMarked;

/** Offline planning: topologies, schedule search, network simulation and tuning. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // io.jmpi.cli is built later
module io.jmpi.tune {
    requires static org.jspecify;
    requires com.google.gson;
    requires io.jmpi.collectives;
    requires io.jmpi.core;
    requires io.jmpi.profile;
    requires io.jmpi.text;
    requires io.jmpi.trace;

    exports io.jmpi.tune.bound to
            io.jmpi.cli;
    exports io.jmpi.tune.ensemble to
            io.jmpi.cli;
    exports io.jmpi.tune.page to
            io.jmpi.cli;
    exports io.jmpi.tune.placement to
            io.jmpi.cli;
    exports io.jmpi.tune.replay to
            io.jmpi.cli;
    exports io.jmpi.tune.schedule to
            io.jmpi.cli;
    exports io.jmpi.tune.search to
            io.jmpi.cli;
    exports io.jmpi.tune.session to
            io.jmpi.cli;
    exports io.jmpi.tune.simulation to
            io.jmpi.cli;
    exports io.jmpi.tune.topology to
            io.jmpi.cli;
    exports io.jmpi.tune.trace to
            io.jmpi.cli;
    exports io.jmpi.tune.unit to
            io.jmpi.cli;
}
