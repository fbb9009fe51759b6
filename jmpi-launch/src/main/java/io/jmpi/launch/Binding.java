package io.jmpi.launch;

/**
 * How a host binds its ranks, in the order of their numbers, to the processors that it may use.
 *
 * @param coresPerRank for {@link Unit#CORE}, else 1
 */
public record Binding(Unit unit, int coresPerRank) {
    public static final Binding NONE = new Binding(Unit.NONE, 1);
    public static final Binding SHARE = new Binding(Unit.SHARE, 1);
    public static final Binding PACKAGE = new Binding(Unit.PACKAGE, 1);

    public enum Unit {
        NONE,
        /** An equal share of the cores, if each rank can have one. Otherwise none. */
        SHARE,
        CORE,
        PACKAGE
    }

    public Binding {
        if (coresPerRank < 1) {
            throw new IllegalArgumentException("a rank needs at least one core, not " + coresPerRank);
        }
    }

    public static Binding cores(int perRank) {
        return new Binding(Unit.CORE, perRank);
    }
}
