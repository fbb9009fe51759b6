package io.jmpi.launch;

import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the ranks' output goes. In labels and file names, {@code %r} stands for the rank, {@code %h} for its host and
 * {@code %%} for a percent sign.
 *
 * @param out receives the ranks' standard output in whole lines, from one thread at a time; it is not closed
 * @param err the same for their standard error; it may be the same stream
 * @param outLabel stands before each line of standard output, such as {@link #HYDRA_LABEL}; it may be empty
 * @param errLabel the same for standard error
 * @param outFile if not null, standard output goes to this file on the launcher's host instead. Missing folders are
 *     made, and streams with the same file share it
 * @param errFile the same for standard error
 * @param echo whether output that goes to a file goes to its stream as well
 */
public record Output(
        OutputStream out,
        OutputStream err,
        String outLabel,
        String errLabel,
        @Nullable String outFile,
        @Nullable String errFile,
        boolean echo) {
    public static final String HYDRA_LABEL = "[%r] ";
    public static final String OPEN_MPI_OUT_LABEL = "[1,%r]<stdout>:";
    public static final String OPEN_MPI_ERR_LABEL = "[1,%r]<stderr>:";

    public static Output plain(OutputStream out, OutputStream err) {
        return new Output(out, err, "", "", null, null, false);
    }
}
