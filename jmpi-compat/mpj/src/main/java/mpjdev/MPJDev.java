package mpjdev;

import mpi.MPI;
import xdev.Device;

/** The start and end of MPJ Express's device layer, which here lies on top of the package {@code mpi}. */
@SuppressWarnings("NonFinalStaticField") // as in MPJ Express
public class MPJDev {
    /** The name that {@code main} gets as its third argument. */
    public static String deviceName = "jmpi";
    /** The same ranks and messages as {@link MPI#COMM_WORLD}. */
    public static Comm WORLD = new LayeredComm(MPJDev::world);
    /** The only device. */
    public static Device dev = new Device() {
        @Override
        public int getSendOverhead() {
            return MPI.SEND_OVERHEAD;
        }

        @Override
        public int getRecvOverhead() {
            return MPI.RECV_OVERHEAD;
        }
    };

    /** An instance has no use. */
    public MPJDev() {}

    /** As {@link MPI#Init}. */
    public static Device init(String[] args) throws MPJDevException {
        LayeredComm.run(() -> MPI.Init(args));
        return dev;
    }

    /** As {@link MPI#Finalize}. */
    public static void finish() throws MPJDevException {
        LayeredComm.run(MPI::Finalize);
    }

    /** The same as {@link MPI#SEND_OVERHEAD}. */
    public static int getSendOverhead() {
        return dev.getSendOverhead();
    }

    /** The same as {@link MPI#RECV_OVERHEAD}. */
    public static int getRecvOverhead() {
        return dev.getRecvOverhead();
    }

    private static mpi.Intracomm world() {
        if (MPI.COMM_WORLD == null) {
            throw new MPJDevException("neither MPI.Init nor MPJDev.init has been called");
        }
        return MPI.COMM_WORLD;
    }
}
