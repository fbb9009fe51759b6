package io.jmpi.cli;

import io.jmpi.launch.Output;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import org.jspecify.annotations.Nullable;

/** The options that label output or send it to files. */
final class OutputOptions {
    private OutputOptions() {}

    static Output of(Options job) throws Refusal {
        String outLabel = "";
        String errLabel = "";
        Options.Given label = job.last(ExecOption.LABEL, ExecOption.TAG);
        if (label != null) {
            boolean hydra = label.option() == ExecOption.LABEL;
            outLabel = hydra ? Output.HYDRA_LABEL : Output.OPEN_MPI_OUT_LABEL;
            errLabel = hydra ? Output.HYDRA_LABEL : Output.OPEN_MPI_ERR_LABEL;
        }
        String outFile = pattern(job.last(ExecOption.OUT_PATTERN));
        String errFile = pattern(job.last(ExecOption.ERR_PATTERN));
        boolean echo = false;
        Options.Given folder = job.last(ExecOption.OUTPUT_FOLDER);
        if (folder != null) {
            if (outFile != null || errFile != null) {
                throw Refusal.usage(folder.name() + " and a pattern for output files exclude each other");
            }
            String name = folder.value().replace("%", "%%");
            echo = !name.endsWith(":nocopy");
            name = echo ? name : name.substring(0, name.lastIndexOf(':'));
            if (name.isEmpty() || name.contains(":nojobid")) {
                throw folder.takes("FOLDER or FOLDER:nocopy");
            }
            outFile = name + "/1/rank.%r/stdout";
            errFile = name + "/1/rank.%r/stderr";
        }
        return new Output(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                outLabel,
                errLabel,
                outFile,
                errFile,
                echo);
    }

    private static @Nullable String pattern(Options.@Nullable Given given) throws Refusal {
        if (given == null) {
            return null;
        }
        String rest = given.value().replace("%%", "").replace("%r", "").replace("%h", "");
        if (given.value().isEmpty() || rest.contains("%")) {
            throw given.takes("a file name with %r for the rank, %h for the host and %% for a percent sign");
        }
        return given.value();
    }
}
