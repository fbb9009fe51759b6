package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.ParallelFile;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Turns the modes, origins and representations of {@link File} into calls of {@link ParallelFile}. */
final class FileArguments {
    private FileArguments() {}

    static ParallelFile open(io.jmpi.Comm comm, String name, int amode, Map<String, String> hints) {
        ParallelFile file = ParallelFile.open(comm, path(name), options(amode), hints);
        // The option APPEND would also allow writing.
        if ((amode & MPI.MODE_APPEND) != 0) {
            seek(file, 0, MPI.SEEK_END);
            file.seekShared(file.position());
        }
        return file;
    }

    private static Set<StandardOpenOption> options(int amode) {
        int access = amode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR);
        if (Integer.bitCount(access) != 1) {
            throw Errors.of(MPI.ERR_AMODE, "the mode needs exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
        }
        if (access == MPI.MODE_RDONLY && (amode & (MPI.MODE_CREATE | MPI.MODE_EXCL)) != 0) {
            throw Errors.of(MPI.ERR_AMODE, "MODE_RDONLY goes with neither MODE_CREATE nor MODE_EXCL");
        }
        if (access == MPI.MODE_RDWR && (amode & MPI.MODE_SEQUENTIAL) != 0) {
            throw Errors.of(MPI.ERR_AMODE, "MODE_RDWR does not go with MODE_SEQUENTIAL");
        }
        Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
        if (access != MPI.MODE_WRONLY) {
            options.add(StandardOpenOption.READ);
        }
        if (access != MPI.MODE_RDONLY) {
            options.add(StandardOpenOption.WRITE);
        }
        if ((amode & MPI.MODE_CREATE) != 0) {
            options.add((amode & MPI.MODE_EXCL) != 0 ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        if ((amode & MPI.MODE_DELETE_ON_CLOSE) != 0) {
            options.add(StandardOpenOption.DELETE_ON_CLOSE);
        }
        return options;
    }

    private static Path path(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw Errors.of(MPI.ERR_BAD_FILE, "no file can have this name: " + e.getMessage());
        }
    }

    static void delete(String name) {
        try {
            Files.delete(path(name));
        } catch (NoSuchFileException e) {
            throw new MpiException(ErrorClass.NO_SUCH_FILE, "cannot delete " + name + ": it does not exist", e);
        } catch (AccessDeniedException e) {
            throw new MpiException(ErrorClass.ACCESS, "cannot delete " + name + ": permission denied", e);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.IO, "cannot delete " + name + ": " + e, e);
        }
    }

    /** Returns the view as it was set, with {@link MPI#DISPLACEMENT_CURRENT} resolved. */
    static FileView setView(ParallelFile file, FileView view) {
        ByteOrder order = switch (view.getDataRep().toLowerCase(Locale.ROOT)) {
            case "native", "internal" -> ByteOrder.nativeOrder();
            case "external32" -> ByteOrder.BIG_ENDIAN;
            default ->
                throw Errors.of(
                        MPI.ERR_UNSUPPORTED_DATAREP, view.getDataRep() + " is none of native, internal and external32");
        };
        long start = view.getDisp();
        if (start == MPI.DISPLACEMENT_CURRENT) {
            meet(file);
            start = file.byteOffset(file.sharedPosition());
        }
        file.setView(new io.jmpi.FileView(
                start, view.getEType().type(), view.getFileType().type(), order));
        return new FileView(start, view.getEType(), view.getFileType(), view.getDataRep());
    }

    static void seek(ParallelFile file, long offset, int whence) {
        file.seek(offset + (whence == MPI.SEEK_CUR ? file.position() : origin(file, whence)));
    }

    static void seekShared(ParallelFile file, long offset, int whence) {
        if (whence != MPI.SEEK_SET) {
            meet(file);
        }
        file.seekShared(offset + (whence == MPI.SEEK_CUR ? file.sharedPosition() : origin(file, whence)));
    }

    private static long origin(ParallelFile file, int whence) {
        if (whence != MPI.SEEK_SET && whence != MPI.SEEK_END) {
            throw new MpiException(ErrorClass.ARG, whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
        }
        return whence == MPI.SEEK_END ? file.endPosition() : 0;
    }

    /** A collective call that changes nothing, after which all ranks see the same shared pointer and size. */
    private static void meet(ParallelFile file) {
        file.setAtomic(file.isAtomic());
    }
}
