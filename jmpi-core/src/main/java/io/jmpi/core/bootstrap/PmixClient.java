package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.util.Arrays;

/**
 * A client of PMIx, which Open MPI's mpirun and {@code srun --mpi=pmix} serve. A value is stored with one more byte at
 * its end, since an empty one may count as absent.
 */
final class PmixClient implements Bootstrap {
    private static final String KEY_PREFIX = "jmpi.";

    private final Libpmix pmix;
    private final int rank;
    private final int size;

    private PmixClient(Libpmix pmix) throws IOException {
        this.pmix = pmix;
        rank = pmix.rank();
        size = pmix.jobSize();
    }

    static Bootstrap connect(Settings settings) {
        String named = settings.get(CoreSettings.PMIX_LIBRARY);
        String file = named.equals("auto") ? PmixLocator.find() : named;
        try {
            return new PmixClient(Libpmix.connect(file));
        } catch (NoClassDefFoundError e) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "this launcher speaks PMIx, which takes JNA: put all of `jmpi classpath` on the class path",
                    e);
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "cannot reach the launcher through PMIx with " + file + ". Set JMPI_PMIX_LIBRARY to the"
                            + " launcher's own libpmix.so.2, or start the job with jmpiexec or srun --mpi=pmi2. "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String name, byte[] value) {
        try {
            pmix.put(KEY_PREFIX + name, Arrays.copyOf(value, value.length + 1));
        } catch (IOException e) {
            throw failure("publish " + name, e);
        }
    }

    @Override
    public void fence() {
        try {
            pmix.commitAndFence();
        } catch (IOException e) {
            throw failure("wait for the other ranks", e);
        }
    }

    @Override
    public byte[] get(int owner, String name) {
        try {
            byte[] padded = pmix.getBytes(owner, KEY_PREFIX + name);
            return Arrays.copyOf(padded, padded.length - 1);
        } catch (IOException e) {
            throw failure("read " + name + " of rank " + owner, e);
        }
    }

    @Override
    public void finish() {
        try {
            pmix.finish();
        } catch (IOException e) {
            throw failure("leave the job", e);
        }
    }

    @Override
    public void abort(int exitCode) {
        try {
            pmix.abort(exitCode, "jmpi: rank " + rank + " aborted the job");
        } catch (IOException _) {
            // The launcher is gone or has been left; the caller's exit code is all that remains to say.
        }
    }

    private MpiException failure(String purpose, IOException cause) {
        return new MpiException(
                ErrorClass.PROC_ABORTED, "rank " + rank + " cannot " + purpose + ": " + cause.getMessage(), cause);
    }
}
