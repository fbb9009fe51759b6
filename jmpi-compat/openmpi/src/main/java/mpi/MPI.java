package mpi;

import io.jmpi.Mpi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** The constants, the start and end of a program, and helpers for buffers. Numbers have Open MPI's values. */
public final class MPI {
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    public static final int ANY_SOURCE = io.jmpi.Comm.ANY_SOURCE;
    public static final int ANY_TAG = io.jmpi.Comm.ANY_TAG;
    public static final int PROC_NULL = io.jmpi.Comm.PROC_NULL;
    public static final int UNDEFINED = io.jmpi.Comm.UNDEFINED;
    public static final int ROOT = io.jmpi.Intercomm.ROOT;

    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;

    public static final int BSEND_OVERHEAD = 128;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;

    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_PROC_FAILED = 75;

    /** No call reports it: a receive from {@link #ANY_SOURCE} ends with {@link #ERR_PROC_FAILED} instead. */
    public static final int ERR_PROC_FAILED_PENDING = 76;

    public static final int ERR_REVOKED = 77;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    public static final Datatype DATATYPE_NULL = Datatype.predefined(Datatype.NULL);
    public static final Datatype BYTE = Datatype.predefined(Datatype.BYTE);
    public static final Datatype CHAR = Datatype.predefined(Datatype.CHAR);
    public static final Datatype SHORT = Datatype.predefined(Datatype.SHORT);
    public static final Datatype BOOLEAN = Datatype.predefined(Datatype.BOOLEAN);
    public static final Datatype INT = Datatype.predefined(Datatype.INT);
    public static final Datatype LONG = Datatype.predefined(Datatype.LONG);
    public static final Datatype FLOAT = Datatype.predefined(Datatype.FLOAT);
    public static final Datatype DOUBLE = Datatype.predefined(Datatype.DOUBLE);
    public static final Datatype PACKED = Datatype.predefined(Datatype.PACKED);
    public static final Datatype INT2 = Datatype.predefined(Datatype.INT2);
    public static final Datatype SHORT_INT = Datatype.predefined(Datatype.SHORT_INT);
    public static final Datatype LONG_INT = Datatype.predefined(Datatype.LONG_INT);
    public static final Datatype FLOAT_INT = Datatype.predefined(Datatype.FLOAT_INT);
    public static final Datatype DOUBLE_INT = Datatype.predefined(Datatype.DOUBLE_INT);
    public static final Datatype FLOAT_COMPLEX = Datatype.predefined(Datatype.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = Datatype.predefined(Datatype.DOUBLE_COMPLEX);

    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    public static final Op MAX = new Op(io.jmpi.Op.MAX);
    public static final Op MIN = new Op(io.jmpi.Op.MIN);
    public static final Op SUM = new Op(io.jmpi.Op.SUM);
    public static final Op PROD = new Op(io.jmpi.Op.PROD);
    public static final Op LAND = new Op(io.jmpi.Op.LAND);
    public static final Op BAND = new Op(io.jmpi.Op.BAND);
    public static final Op LOR = new Op(io.jmpi.Op.LOR);
    public static final Op BOR = new Op(io.jmpi.Op.BOR);
    public static final Op LXOR = new Op(io.jmpi.Op.LXOR);
    public static final Op BXOR = new Op(io.jmpi.Op.BXOR);
    public static final Op MINLOC = new Op(io.jmpi.Op.MINLOC);
    public static final Op MAXLOC = new Op(io.jmpi.Op.MAXLOC);
    public static final Op REPLACE = new Op(null);
    public static final Op NO_OP = new Op(null);

    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Intracomm COMM_SELF = new Intracomm();
    public static final Request REQUEST_NULL = new Request(null, Errhandler.FATAL);
    public static final Group GROUP_EMPTY = new Group(io.jmpi.Group.EMPTY);
    public static final Info INFO_ENV = Info.newEnv();
    public static final Info INFO_NULL = Info.newNull();

    /** Of no use, but part of Open MPI's API. */
    public MPI() {}

    /** Joins the job, and returns the arguments unchanged. Any thread may call the library afterwards. */
    public static String[] Init(String[] args) throws MPIException {
        Environment.start(THREAD_SINGLE);
        return args;
    }

    /** Joins the job, and returns the level of thread support, which is the one required. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Environment.start(Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE));
        return queryThread();
    }

    /** The level of thread support that was asked for. Every level behaves as {@link #THREAD_MULTIPLE}. */
    public static int queryThread() throws MPIException {
        check();
        return Environment.threadLevel();
    }

    /** Whether the calling thread joined the job. */
    public static boolean isThreadMain() throws MPIException {
        check();
        return Environment.isMainThread();
    }

    /** Collective: leaves the job. */
    public static void Finalize() throws MPIException {
        check();
        Environment.finish();
    }

    /** Whether the job has been joined. It stays true after {@link #Finalize()}. */
    public static boolean isInitialized() throws MPIException {
        return Environment.isInitialized();
    }

    /** Whether the job has been left. */
    public static boolean isFinalized() throws MPIException {
        return Environment.isFinalized();
    }

    /** Seconds since the job was joined. */
    public static double wtime() throws MPIException {
        check();
        return Environment.seconds();
    }

    /** The unit of {@link #wtime()}, in seconds. */
    public static double wtick() throws MPIException {
        check();
        return 1e-9;
    }

    /** The name of the caller's machine. */
    public static String getProcessorName() throws MPIException {
        try {
            return COMM_WORLD.peer().hostName();
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Allows buffered sends of at least this many bytes. The array itself is not used. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        try {
            Environment.attach(buffer);
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Waits until buffered messages have left, and returns the attached array or null. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        try {
            return Environment.detach();
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** The version of the MPI standard that this API follows. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** The library's name and version. */
    public static String getLibVersion() {
        return Mpi.libraryVersion();
    }

    /** A hook for profilers, which does nothing, as the standard prescribes. */
    public static void pControl(int level, @Nullable Object obj) {}

    static void check() throws MPIException {
        if (!Environment.isRunning()) {
            throw Errors.notRunning();
        }
    }

    /** A direct buffer in native byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return Allocations.remember(ByteBuffer.allocateDirect(capacity)).order(ByteOrder.nativeOrder());
    }

    /** A direct buffer in native byte order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** A direct buffer in native byte order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** A direct buffer in native byte order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** A direct buffer in native byte order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** A direct buffer in native byte order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** A direct buffer in native byte order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** A view from the offset to the end. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return ByteBuffer.wrap(buf, offset, buf.length - offset).slice().order(ByteOrder.nativeOrder());
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static CharBuffer slice(char[] buf, int offset) {
        return CharBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return ShortBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static IntBuffer slice(int[] buf, int offset) {
        return IntBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static LongBuffer slice(long[] buf, int offset) {
        return LongBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return FloatBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** A view from the offset to the capacity. It leaves {@code buf} cleared, with its position at the offset. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** A view from the offset to the end. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return DoubleBuffer.wrap(buf, offset, buf.length - offset).slice();
    }
}
