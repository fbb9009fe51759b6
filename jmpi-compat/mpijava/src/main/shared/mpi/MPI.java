package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.compat.mpj.Membership;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Starts and ends the library, and holds its constants. As in MPJ Express, most of them are not final. */
@SuppressWarnings("NonFinalStaticField")
public class MPI {
    /** Has no effect. */
    public static final boolean DEBUG = true;
    /** Has no effect. */
    public static boolean isOldSelected;
    /** The processors that this JVM may use. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** All ranks of the job, from {@link #Init} on. */
    @SuppressWarnings("NullAway")
    public static Intracomm COMM_WORLD;
    /** The caller alone, from {@link #Init} on. */
    @SuppressWarnings("NullAway")
    public static Comm COMM_SELF;
    /** Null, which is what a rank gets in place of a communicator that it does not belong to. */
    public static @Nullable Comm COMM_NULL;
    /** Null. */
    public static @Nullable Group GROUP_NULL;
    /** The group with no members. */
    public static Group GROUP_EMPTY = new Group(io.jmpi.Group.EMPTY);
    /** A request that is never active. */
    public static Request REQUEST_NULL = new Request(null);
    /** A status that describes no message. */
    public static Status EMPTY_STATUS = new Status();

    /** Elements of a {@code byte[]}. */
    public static Datatype BYTE = new BasicType(Element.BYTE);
    /** Elements of a {@code char[]}. */
    public static Datatype CHAR = new BasicType(Element.CHAR);
    /** Elements of a {@code short[]}. */
    public static Datatype SHORT = new BasicType(Element.SHORT);
    /** Elements of a {@code boolean[]}. */
    public static Datatype BOOLEAN = new BasicType(Element.BOOLEAN);
    /** Elements of a {@code int[]}. */
    public static Datatype INT = new BasicType(Element.INT);
    /** Elements of a {@code long[]}. */
    public static Datatype LONG = new BasicType(Element.LONG);
    /** Elements of a {@code float[]}. */
    public static Datatype FLOAT = new BasicType(Element.FLOAT);
    /** Elements of a {@code double[]}. */
    public static Datatype DOUBLE = new BasicType(Element.DOUBLE);
    /** A value and its index in a {@code short[]}. */
    public static Datatype SHORT2 = new Contiguous(2, SHORT);
    /** A value and its index in a {@code int[]}. */
    public static Datatype INT2 = new Contiguous(2, INT);
    /** A value and its index in a {@code long[]}. */
    public static Datatype LONG2 = new Contiguous(2, LONG);
    /** A value and its index in a {@code float[]}. */
    public static Datatype FLOAT2 = new Contiguous(2, FLOAT);
    /** A value and its index in a {@code double[]}. */
    public static Datatype DOUBLE2 = new Contiguous(2, DOUBLE);
    /** See {@link io.jmpi.Op#MAX}. */
    public static Op MAX = new Max();
    /** See {@link io.jmpi.Op#MIN}. */
    public static Op MIN = new Min();
    /** See {@link io.jmpi.Op#SUM}. */
    public static Op SUM = new Sum();
    /** See {@link io.jmpi.Op#PROD}. */
    public static Op PROD = new Prod();
    /** See {@link io.jmpi.Op#LAND}. */
    public static Op LAND = new Land();
    /** See {@link io.jmpi.Op#BAND}. */
    public static Op BAND = new Band();
    /** See {@link io.jmpi.Op#LOR}. */
    public static Op LOR = new Lor();
    /** See {@link io.jmpi.Op#BOR}. */
    public static Op BOR = new Bor();
    /** See {@link io.jmpi.Op#LXOR}. */
    public static Op LXOR = new Lxor();
    /** See {@link io.jmpi.Op#BXOR}. */
    public static Op BXOR = new Bxor();
    /** The greatest value of pairs, with its index. */
    public static Op MAXLOC = new Op(io.jmpi.Op.MAXLOC, 11);
    /** The least value of pairs, with its index. */
    public static Op MINLOC = new Op(io.jmpi.Op.MINLOC, 12);
    /** Elements of an array of serializable objects, such as the rows of a matrix. */
    public static Datatype OBJECT = new BasicType(Element.OBJECT);
    /** The bytes that {@code Pack} wrote. */
    public static Datatype PACKED = new BasicType(TypeMap.of(Element.BYTE), 9);
    /** Marks the lower bound in a struct. */
    public static Datatype LB = new BasicType(TypeMap.empty(true, false), 10);
    /** Marks the upper bound in a struct. */
    public static Datatype UB = new BasicType(TypeMap.empty(false, true), 11);
    /** A type that holds nothing. */
    public static Datatype NULL = new BasicType(TypeMap.empty(false, false), 0);
    /** No rank, index, count, colour or topology. */
    public static int UNDEFINED = Codes.UNDEFINED;
    /** Matches any sender. */
    public static int ANY_SOURCE = Codes.ANY;
    /** Matches any tag. */
    public static int ANY_TAG = Codes.ANY;
    /** As a peer: nobody. */
    public static int PROC_NULL = Codes.PROC_NULL;
    /** The level of a program with one thread. */
    public static int THREAD_SINGLE = 1;
    /** The level at which only the main thread calls. */
    public static int THREAD_FUNNELED = 2;
    /** The level at which one thread calls at a time. */
    public static int THREAD_SERIALIZED = 3;
    /** The level at which any thread calls at any time, which always holds. */
    public static int THREAD_MULTIPLE = 4;
    /** The bytes that a buffered message needs beside its data. */
    public static int BSEND_OVERHEAD = 256;
    /** Zero: a buffer needs no room for a header. */
    public static int SEND_OVERHEAD;
    /** Zero: a buffer needs no room for a header. */
    public static int RECV_OVERHEAD;
    /** The same communicator, or groups with the same members in the same order. */
    public static final int IDENT = 0;
    /** The same members in another order. */
    public static final int SIMILAR = 1;
    /** Different members. */
    public static final int UNEQUAL = 2;
    /** Different communicators of identical groups. */
    public static final int CONGRUENT = 3;
    /** The topology of a {@link Graphcomm}. */
    public static int GRAPH = 1;
    /** The topology of a {@link Cartcomm}. */
    public static int CART = 2;
    /** The key of the greatest tag. */
    public static int TAG_UB = 1;
    /** The key of the host's rank. */
    public static int HOST = 2;
    /** The key of a rank that can do input and output. */
    public static int IO = 3;
    /** A failed call ends the job. */
    public static Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
    /** A failed call throws, which is the default. */
    public static Errhandler ERRORS_RETURN = Errors.RETURN;

    private static final long DEFAULT_BUFFER_BYTES = 256L << 20;
    private static final long EPOCH_NANOS = System.nanoTime();
    private static final double EPOCH_SECONDS = System.currentTimeMillis() / 1e3;

    private static volatile boolean initialized;
    private static volatile @Nullable Thread mainThread;

    /** An instance has no use. */
    public MPI() {}

    /**
     * Joins the job, also after {@link #Finalize()}. Any thread may then call the library.
     *
     * @return the program's own arguments, without the three that MPJ Express puts in front
     */
    public static synchronized String[] Init(String @Nullable [] args) throws MPIException {
        if (mainThread == null) {
            try {
                io.jmpi.Comm world = Membership.world();
                COMM_WORLD = new Intracomm(world);
                COMM_SELF = new Intracomm(world.self());
            } catch (MpiException e) {
                throw Errors.of(e);
            }
        }
        if (!initialized) {
            mainThread = Thread.currentThread();
            initialized = true;
        }
        return Dialect.ownArguments(args == null ? new String[0] : args, COMM_WORLD.Rank());
    }

    /** As {@link #Init}: the level is always {@link #THREAD_MULTIPLE}. */
    public static String[] initThread(int required, int argc, String[] args) {
        return Init(args);
    }

    /** Whether this thread called {@link #Init}. */
    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** Always {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Whether {@link #Init} has been called, and {@link #Finalize()} has not since. */
    public static boolean Initialized() throws MPIException {
        return initialized;
    }

    /** Collective: waits for all ranks, and refuses communication until the next {@link #Init}. */
    public static synchronized void Finalize() throws MPIException {
        try {
            world().barrier();
        } catch (MpiException e) {
            // A rank that ended without Finalize need not be waited for. One that failed ends the job through the
            // launcher.
            if (e.errorClass() != ErrorClass.PROC_ABORTED) {
                throw Errors.of(e);
            }
        }
        initialized = false;
    }

    /** Raises the room for buffered sends, 256 MiB at first, by this buffer's size. The buffer itself is not used. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        world().setBufferLimit(
                        DEFAULT_BUFFER_BYTES + Errors.required(buffer, "buffer").capacity());
    }

    /** As {@link #Buffer_attach(ByteBuffer)}. */
    public static void Buffer_attach(byte[] buffer) throws MPIException {
        Buffer_attach(ByteBuffer.wrap(Errors.required(buffer, "buffer")));
    }

    /** Waits until the buffered messages have left, and takes back the attached room. */
    public static void Buffer_detach() throws MPIException {
        Errors.run(world()::flushBuffered);
        world().setBufferLimit(DEFAULT_BUFFER_BYTES);
    }

    /** The name of this machine. */
    public static String Get_processor_name() throws MPIException {
        return Membership.world().hostName();
    }

    /** Sets what a failed call does, on all communicators. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        Errors.handler = Errors.required(handler, "error handler");
    }

    /** What a failed call does. */
    public static Errhandler Errorhandler_get() throws MPIException {
        return Errors.handler;
    }

    /** Seconds since 1970, on a clock that never runs backwards. */
    public static double Wtime() throws MPIException {
        return EPOCH_SECONDS + (System.nanoTime() - EPOCH_NANOS) / 1e9;
    }

    /** The resolution of {@link #Wtime()} in seconds. */
    public static double Wtick() throws MPIException {
        return Math.ulp(EPOCH_SECONDS);
    }

    static void requireInitialized() {
        if (!initialized) {
            throw Errors.of(mainThread == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
    }

    private static io.jmpi.Comm world() {
        requireInitialized();
        return COMM_WORLD.live();
    }
}
