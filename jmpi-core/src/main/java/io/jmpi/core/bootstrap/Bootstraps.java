package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import java.util.Map;

/** Finds the launcher, if there is one. Every rank starts here, so this package uses no lambda and no regex. */
public final class Bootstraps {
    private Bootstraps() {}

    /** Connects to the launcher that the environment names. Without one, the job has one rank. */
    public static Bootstrap connect(Map<String, String> environment) {
        boolean pmix = environment.containsKey("PMIX_NAMESPACE");
        String variable = "JMPIEXEC_PMI_SOCKET";
        try {
            String path = environment.get(variable);
            if (path != null) {
                int id = number(environment, "PMI_ID");
                return PmiClient.identify(SocketLink.connect(UnixDomainSocketAddress.of(path)), id, true);
            }
            // An mpirun that was typed in a shell of srun's passes on that shell's PMI_FD.
            if (pmix && environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
                return connectPmix();
            }
            variable = "PMI_FD";
            if (environment.containsKey(variable)) {
                int rank = number(environment, "PMI_RANK");
                int size = number(environment, "PMI_SIZE");
                return PmiClient.open(DescriptorLink.of(number(environment, variable)), rank, size);
            }
            variable = "PMI_PORT";
            String port = environment.get(variable);
            if (port != null) {
                int id = number(environment, "PMI_ID");
                return PmiClient.identify(SocketLink.connect(hostAndPort(port)), id, false);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "cannot reach the launcher through " + variable + "=" + environment.get(variable) + ": " + e,
                    e);
        }
        if (pmix) {
            return connectPmix();
        }
        refuseSeveralTasks(
                environment,
                "SLURM_STEP_NUM_TASKS",
                "add --mpi=pmi2 to srun (or --mpi=pmix, if srun --mpi=list shows it)");
        refuseSeveralTasks(environment, "OMPI_COMM_WORLD_SIZE", "let mpirun's PMIX_* variables reach java");
        refuseSeveralTasks(environment, "PMI_SIZE", "let the launcher's PMI_FD reach java, or add -pmi-port to Hydra");
        return ThreadBootstrap.job(1).get(0);
    }

    private static Bootstrap connectPmix() {
        return PmixClient.connect(Settings.ofProcess(Map.of()));
    }

    /** Carrying on would run the job as many separate jobs of one rank. A batch script has none of these variables. */
    private static void refuseSeveralTasks(Map<String, String> environment, String variable, String cure) {
        int tasks = environment.containsKey(variable) ? number(environment, variable) : 1;
        if (tasks > 1) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "this is one of " + tasks + " tasks that were started with no PMI to find each other: " + cure
                            + ". To run each as a job of its own, put env -u " + variable + " before java");
        }
    }

    /** One bootstrap for each rank of a job whose ranks are threads. */
    public static List<Bootstrap> forThreads(int ranks) {
        return ThreadBootstrap.job(ranks);
    }

    private static InetSocketAddress hostAndPort(String text) {
        int colon = text.lastIndexOf(':');
        if (colon <= 0) {
            throw new IllegalArgumentException("expected host:port");
        }
        return new InetSocketAddress(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
    }

    private static int number(Map<String, String> environment, String variable) {
        String text = environment.getOrDefault(variable, "");
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new MpiException(
                    ErrorClass.ARG, "the launcher must set " + variable + " to a number, not '" + text + "'", e);
        }
    }
}
