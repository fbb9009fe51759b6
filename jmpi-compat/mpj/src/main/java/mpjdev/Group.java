package mpjdev;

/** Only a name, which editors import in place of {@link mpi.Group}. There are no instances. */
public final class Group {
    private Group() {}
}
