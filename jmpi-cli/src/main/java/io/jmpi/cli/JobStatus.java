package io.jmpi.cli;

import io.jmpi.launch.RunningJob;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The {@code jmpi status} command. */
@Command(name = "status", description = "Show what each rank of a running job waits for, or list several jobs.")
final class JobStatus implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "The process id of the job's jmpiexec.")
    @Nullable
    String id;

    @Override
    public Integer call() {
        try {
            List<RunningJob> chosen = RunningJob.find(id, warning -> System.err.println("jmpi: " + warning));

            if (chosen.isEmpty()) {
                System.err.println("jmpi: you have no running job " + (id == null ? "" : id + " ")
                        + "whose jmpiexec is on this host, with this TMPDIR");

                return 1;
            }
            chosen.forEach(job -> System.out.println(heading(job)));
            System.out.println(
                    chosen.size() == 1 ? chosen.getFirst().report().stripTrailing() : "Choose one: jmpi status JOB");
            return 0;
        } catch (IOException e) {
            System.err.println("jmpi: cannot ask the job: " + e.getMessage());
            return 1;
        }
    }

    private static String heading(RunningJob job) {
        return "job " + job.id() + ": " + job.summary();
    }
}
