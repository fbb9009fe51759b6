package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.FileAccess;
import io.jmpi.MpiException;
import io.jmpi.ParallelFile;
import java.nio.Buffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together. Offsets count elements of the view. The "all" and
 * "ordered" forms are collective. Errors are thrown until another handler is set.
 */
public final class File {
    private final int amode;
    private @Nullable ParallelFile file;
    private Errhandler handler = MPI.ERRORS_RETURN;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

    /** The split collective between its "begin" and its "end". */
    private io.jmpi.@Nullable Request begun;

    /** Collective: opens a file, in a mode made of the {@code MPI.MODE_} flags. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** As {@link #File(Comm, String, int)}, with hints. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        this.amode = amode;
        file = Guard.get(handler, () -> FileArguments.open(comm.peer(), filename, amode, info.hints()));
    }

    private ParallelFile file() {
        if (file == null) {
            throw new MpiException(ErrorClass.FILE, "the file has been closed");
        }
        return file;
    }

    private FileAccess<io.jmpi.Request> background() {
        return file().nonblocking();
    }

    private Status now(Supplier<io.jmpi.Status> access) throws MPIException {
        return new Status(Guard.get(handler, access));
    }

    private Request later(Supplier<io.jmpi.Request> access) throws MPIException {
        return new Request(Guard.get(handler, access), handler);
    }

    private void begin(Supplier<io.jmpi.Request> access) throws MPIException {
        Guard.run(handler, () -> {
            if (begun != null) {
                throw new MpiException(ErrorClass.REQUEST, "the file's last split collective has not been ended");
            }
            begun = access.get();
        });
    }

    private Status end() throws MPIException {
        return now(() -> {
            io.jmpi.Request request = begun;
            if (request == null) {
                throw new MpiException(ErrorClass.REQUEST, "no split collective has been begun on the file");
            }
            begun = null;
            return request.await();
        });
    }

    /** Collective: closes the file. */
    public void close() throws MPIException {
        Guard.run(handler, () -> file().free());
        file = null;
    }

    /** Deletes a file. */
    public static void delete(String filename) throws MPIException {
        Guard.run(MPI.ERRORS_RETURN, () -> FileArguments.delete(filename));
    }

    /** Deletes a file. No hint has any effect. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Collective: cuts or extends the file to this many bytes. */
    public void setSize(long size) throws MPIException {
        Guard.run(handler, () -> file().setSize(size));
    }

    /** Collective: reserves storage for this many bytes. */
    public void preallocate(long size) throws MPIException {
        Guard.run(handler, () -> file().preallocate(size));
    }

    /** The size in bytes. */
    public long getSize() throws MPIException {
        return Guard.get(handler, () -> file().size());
    }

    /** The ranks that opened the file. */
    public Group getGroup() throws MPIException {
        return Guard.get(handler, () -> new Group(file().group()));
    }

    /** Collective: changes hints. */
    public void setInfo(Info info) throws MPIException {
        Guard.run(handler, () -> file().setInfo(info.hints()));
    }

    /** The hints in use. */
    public Info getInfo() throws MPIException {
        return Guard.get(handler, () -> new Info(file().info()));
    }

    /** Moves this rank's pointer, from {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link MPI#SEEK_END}. */
    public void seek(long offset, int whence) throws MPIException {
        Guard.run(handler, () -> FileArguments.seek(file(), offset, whence));
    }

    /** This rank's pointer. */
    public long getPosition() throws MPIException {
        return Guard.get(handler, () -> file().position());
    }

    /** Where an offset of the view lies, in bytes from the start of the file. */
    public long getByteOffset(long offset) throws MPIException {
        return Guard.get(handler, () -> file().byteOffset(offset));
    }

    /** Collective: as {@link #seek}, for the shared pointer. */
    public void seekShared(long offset, int whence) throws MPIException {
        Guard.run(handler, () -> FileArguments.seekShared(file(), offset, whence));
    }

    /** The shared pointer. */
    public long getPositionShared() throws MPIException {
        return Guard.get(handler, () -> file().sharedPosition());
    }

    /** Collective: sets whether each read or write happens as a whole. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        Guard.run(handler, () -> file().setAtomic(atomicity));
    }

    /** Whether each read or write happens as a whole. */
    public boolean getAtomicity() throws MPIException {
        return Guard.get(handler, () -> file().isAtomic());
    }

    /** Collective: puts what has been written on the storage device. */
    public void sync() throws MPIException {
        Guard.run(handler, () -> file().sync());
    }

    /** The mode that the file was opened in. */
    public int getAMode() throws MPIException {
        Guard.run(handler, this::file);
        return amode;
    }

    /** A type's extent in the file, which is the same as in memory. */
    public int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    /** Collective: sets the view, in the representation "native", "internal" or "external32". */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
    }

    /** As {@link #setView(long, Datatype, Datatype, String)}, with hints. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        view = Guard.get(handler, () -> FileArguments.setView(file(), new FileView(disp, etype, filetype, datarep)));
        setInfo(info);
    }

    /** This rank's view. */
    public FileView getView() {
        return view;
    }

    /** Reads at this rank's pointer. */
    public Status read(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().read(type.view(buf, count)));
    }

    /** Starts {@link #read}. */
    public Request iRead(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().read(type.view(buf, count)));
    }

    /** Writes at this rank's pointer. */
    public Status write(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().write(type.view(buf, count)));
    }

    /** Starts {@link #write}. */
    public Request iWrite(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().write(type.view(buf, count)));
    }

    /** Reads at an offset. */
    public Status readAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().readAt(type.view(buf, count), offset));
    }

    /** Starts {@link #readAt}. */
    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().readAt(type.view(buf, count), offset));
    }

    /** Writes at an offset. */
    public Status writeAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().writeAt(type.view(buf, count), offset));
    }

    /** Starts {@link #writeAt}. */
    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().writeAt(type.view(buf, count), offset));
    }

    /** Reads at each rank's pointer. */
    public Status readAll(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().readAll(type.view(buf, count)));
    }

    /** Starts {@link #readAll}. */
    public Request iReadAll(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().readAll(type.view(buf, count)));
    }

    /** The first half of {@link #readAll}. */
    public void readAllBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().readAll(type.view(buf, count)));
    }

    /** The second half of {@link #readAll}. */
    public Status readAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at each rank's pointer. */
    public Status writeAll(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().writeAll(type.view(buf, count)));
    }

    /** Starts {@link #writeAll}. */
    public Request iWriteAll(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().writeAll(type.view(buf, count)));
    }

    /** The first half of {@link #writeAll}. */
    public void writeAllBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().writeAll(type.view(buf, count)));
    }

    /** The second half of {@link #writeAll}. */
    public Status writeAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Reads at each rank's offset. */
    public Status readAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().readAtAll(type.view(buf, count), offset));
    }

    /** Starts {@link #readAtAll}. */
    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().readAtAll(type.view(buf, count), offset));
    }

    /** The first half of {@link #readAtAll}. */
    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().readAtAll(type.view(buf, count), offset));
    }

    /** The second half of {@link #readAtAll}. */
    public Status readAtAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at each rank's offset. */
    public Status writeAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().writeAtAll(type.view(buf, count), offset));
    }

    /** Starts {@link #writeAtAll}. */
    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().writeAtAll(type.view(buf, count), offset));
    }

    /** The first half of {@link #writeAtAll}. */
    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().writeAtAll(type.view(buf, count), offset));
    }

    /** The second half of {@link #writeAtAll}. */
    public Status writeAtAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Reads at the shared pointer. */
    public Status readShared(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().readShared(type.view(buf, count)));
    }

    /** Starts {@link #readShared}. */
    public Request iReadShared(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().readShared(type.view(buf, count)));
    }

    /** Writes at the shared pointer. */
    public Status writeShared(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().writeShared(type.view(buf, count)));
    }

    /** Starts {@link #writeShared}. */
    public Request iWriteShared(Buffer buf, int count, Datatype type) throws MPIException {
        return later(() -> background().writeShared(type.view(buf, count)));
    }

    /** Reads at the shared pointer, in rank order. */
    public Status readOrdered(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().readOrdered(type.view(buf, count)));
    }

    /** The first half of {@link #readOrdered}. */
    public void readOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().readOrdered(type.view(buf, count)));
    }

    /** The second half of {@link #readOrdered}. */
    public Status readOrderedEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at the shared pointer, in rank order. */
    public Status writeOrdered(Object buf, int count, Datatype type) throws MPIException {
        return now(() -> file().writeOrdered(type.view(buf, count)));
    }

    /** The first half of {@link #writeOrdered}. */
    public void writeOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> background().writeOrdered(type.view(buf, count)));
    }

    /** The second half of {@link #writeOrdered}. */
    public Status writeOrderedEnd(Object buf) throws MPIException {
        return end();
    }

    /** Sets what a failed call does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        Guard.run(handler, this::file);
        handler = errhandler;
    }

    /** What a failed call does. */
    public Errhandler getErrhandler() throws MPIException {
        MPI.check();
        return handler;
    }

    /** Hands an error code to the handler. */
    public void callErrhandler(int errorCode) throws MPIException {
        MPI.check();
        Errors.call(handler, errorCode);
    }
}
