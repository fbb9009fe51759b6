package mpjdev;

/** The values of {@link mpi.Op#opCode}, and the kind of device. */
@SuppressWarnings("NonFinalStaticField") // as in MPJ Express
public final class Constants {
    /** False: no MPI library in C is used. */
    public static boolean isNative;

    /** Of {@link mpi.MPI#MAX}. */
    public static final int MAX_CODE = 1;
    /** Of {@link mpi.MPI#MIN}. */
    public static final int MIN_CODE = 2;
    /** Of {@link mpi.MPI#SUM}. */
    public static final int SUM_CODE = 3;
    /** Of {@link mpi.MPI#PROD}. */
    public static final int PROD_CODE = 4;
    /** Of {@link mpi.MPI#LAND}. */
    public static final int LAND_CODE = 5;
    /** Of {@link mpi.MPI#BAND}. */
    public static final int BAND_CODE = 6;
    /** Of {@link mpi.MPI#LOR}. */
    public static final int LOR_CODE = 7;
    /** Of {@link mpi.MPI#BOR}. */
    public static final int BOR_CODE = 8;
    /** Of {@link mpi.MPI#LXOR}. */
    public static final int LXOR_CODE = 9;
    /** Of {@link mpi.MPI#BXOR}. */
    public static final int BXOR_CODE = 10;
    /** Of {@link mpi.MPI#MAXLOC}. */
    public static final int MAXLOC_CODE = 11;
    /** Of {@link mpi.MPI#MINLOC}. */
    public static final int MINLOC_CODE = 12;

    private Constants() {}
}
