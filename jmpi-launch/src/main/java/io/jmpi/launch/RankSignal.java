package io.jmpi.launch;

/** A signal for all ranks of a job, by the name that {@code kill} knows. */
public enum RankSignal {
    USR1(false),
    USR2(false),
    STOP(true),
    CONT(true),
    KILL(true);

    private final boolean reachesChildren;

    RankSignal(boolean reachesChildren) {
        this.reachesChildren = reachesChildren;
    }

    /** A warning does not, since it would kill every child that has no handler. */
    public boolean reachesChildren() {
        return reachesChildren;
    }
}
