package io.jmpi.cli.doctor;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code jmpi doctor} command. */
@Command(
        name = "doctor",
        description = "Try a job on this host: what it uses, and how to fix what is slow. Under a launcher, check all"
                + " its hosts and the links between them.")
public final class DoctorCommand implements Callable<Integer> {
    private static final int FEWEST_SECONDS = 20;
    private static final int MOST_SECONDS = 3600;

    /** In the order in which they count: an inner launcher may pass on those of an outer one. */
    private static final List<String> SIZE_VARIABLES =
            List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");

    private static final List<String> LOCAL_RANK_VARIABLES =
            List.of("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID");

    @Option(
            names = "--time",
            paramLabel = "SECONDS",
            description = "Under a launcher: the time for the checks, from 20 to 3600. More tries more links."
                    + " The default is 60.")
    private int seconds = 60;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (seconds < FEWEST_SECONDS || seconds > MOST_SECONDS) {
            System.err.println("jmpi doctor: --time takes seconds from " + FEWEST_SECONDS + " to " + MOST_SECONDS
                    + ", not " + seconds);
            return 2;
        }
        Settings settings = Settings.ofProcess(Map.of());
        Bootstrap launcher = null;
        try {
            // An interactive shell of srun is a job of one task, and its line to Slurm serves only once.
            launcher = firstSet(SIZE_VARIABLES).equals("1") ? null : Bootstraps.connect(System.getenv());
            if (launcher == null) {
                explainSeparateReports();
                return new Doctor(System.out).examine(settings);
            }
            Budget budget = new Budget(Duration.ofSeconds(seconds));
            boolean speaksForHost = List.of("", "0").contains(firstSet(LOCAL_RANK_VARIABLES));
            return new AllocationDoctor(launcher, settings, budget, System.out)
                    .examine(place(), speaksForHost, new ProbeProcess(settings, budget.delay()));
        } catch (MpiException | UncheckedIOException e) {
            System.err.println("jmpi doctor: " + e.getMessage());
            if (launcher != null) {
                launcher.abort(1);
            }
            return 1;
        }
    }

    private static String firstSet(List<String> variables) {
        return variables.stream()
                .map(System::getenv)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    private static void explainSeparateReports() {
        if (!List.of("", "1").contains(firstSet(SIZE_VARIABLES)) && "0".equals(System.getenv("SLURM_PROCID"))) {
            System.err.println("jmpi doctor: each task reports on its own host. For one report, with the links between"
                    + " the hosts, add --mpi=pmi2 to srun.");
        }
    }

    private static Coordinator.Place place() throws IOException {
        LinuxFiles linux = LinuxFiles.OF_THIS_HOST;
        String name = linux.hostName();
        return new Coordinator.Place(name.isEmpty() ? InetAddress.getLocalHost().getHostName() : name, linux.bootId());
    }
}
