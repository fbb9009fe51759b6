package mpjdev.natmpjdev;

/** Only a name, which editors import in place of {@link mpi.Intracomm}. There are no instances. */
public final class Intracomm {
    private Intracomm() {}
}
