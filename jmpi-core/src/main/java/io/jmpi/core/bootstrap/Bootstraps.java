package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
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
        String variable = "JMPIEXEC_PMI_SOCKET";
        try {
            String path = environment.get(variable);
            if (path != null) {
                int id = number(environment, "PMI_ID");
                return PmiClient.identify(SocketLink.connect(UnixDomainSocketAddress.of(path)), id);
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
                return PmiClient.identify(SocketLink.connect(hostAndPort(port)), id);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "cannot reach the launcher through " + variable + "=" + environment.get(variable) + ": " + e,
                    e);
        }
        if (environment.containsKey("PMIX_NAMESPACE")) {
            // Carrying on would run the job as many separate jobs of one rank.
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "this launcher speaks only PMIx; start the job with jmpiexec, Hydra or srun --mpi=pmi2");
        }
        return ThreadBootstrap.job(1).get(0);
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
