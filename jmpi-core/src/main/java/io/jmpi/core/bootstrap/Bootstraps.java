package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the launcher, if there is one. Every rank starts here, so this package uses no lambda and no regex. */
public final class Bootstraps {
    private Bootstraps() {}

    /** Connects to the launcher that the environment names. Null without one, and in a rank's child. */
    public static @Nullable Bootstrap connect(Map<String, String> environment) {
        for (LaunchProtocol protocol : LaunchProtocol.byPrecedence(environment)) {
            if (environment.containsKey(protocol.variable) && protocol.owner(environment) == null) {
                Bootstrap bootstrap = connect(protocol, environment);
                if (bootstrap != null) {
                    return bootstrap;
                }
            }
        }
        return null;
    }

    /** A job of one rank, for a process that has neither a launcher nor an address. Throws if it is one of several. */
    public static Bootstrap alone(Map<String, String> environment, Settings settings) {
        boolean inherited = ownerOfAddress(environment) != null;
        for (LaunchProtocol protocol : LaunchProtocol.values()) {
            inherited |= environment.containsKey(protocol.variable);
        }
        if (inherited) {
            System.err.println(
                    "jmpi: this process was started by a rank, not by the launcher, so it is a job of one rank. "
                            + "A program that only starts the real rank gives it " + LaunchProtocol.HAND_OVER
                            + "=true.");
            return ThreadBootstrap.job(1).get(0);
        }
        refuseSeveralTasks(
                environment,
                "SLURM_STEP_NUM_TASKS",
                "add --mpi=pmi2 to srun (or --mpi=pmix, if srun --mpi=list shows it)");
        refuseSeveralTasks(environment, "OMPI_COMM_WORLD_SIZE", "let mpirun's PMIX_* variables reach java");
        refuseSeveralTasks(environment, "PMI_SIZE", "let the launcher's PMI_FD reach java, or add -pmi-port to Hydra");
        if (settings.given(JoinSettings.SIZE) == null && SparkTask.isOneOfABarrierStage()) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "this is one of the tasks of a Spark barrier stage, which find each other through jmpi-spark, or"
                            + " through Mpi.join(task.partitionId(), task::allGather). To run each as a job of its own,"
                            + " set jmpi.size=1");
        }
        return ThreadBootstrap.job(1).get(0);
    }

    /** The variables less the settings that a rank's child has inherited, such as the folder of that job's trace. */
    public static Map<String, String> withoutInheritedSettings(Map<String, String> environment) {
        Map<String, String> own = new HashMap<>(environment);
        for (LaunchProtocol protocol : LaunchProtocol.byPrecedence(environment)) {
            if (environment.containsKey(protocol.variable)) {
                LinuxProcess owner = protocol.owner(environment);
                if (owner == null) {
                    return environment;
                }
                removeSettings(owner, own);
            }
        }
        LinuxProcess owner = ownerOfAddress(environment);
        if (owner != null) {
            removeSettings(owner, own);
            own.keySet().removeAll(JoinAddress.VARIABLES);
        }
        return own;
    }

    /** A child that is given another address may well share its parent's key or size. */
    private static void removeSettings(LinuxProcess owner, Map<String, String> variables) {
        for (Map.Entry<String, String> theirs : owner.environment().entrySet()) {
            String name = theirs.getKey();
            if (name.startsWith("JMPI_") && !name.startsWith("JMPI_KEY") && !JoinAddress.VARIABLES.contains(name)) {
                variables.remove(name, theirs.getValue());
            }
        }
    }

    /** The ancestor from which this process has merely inherited a place in a job that has no launcher. */
    private static @Nullable LinuxProcess ownerOfAddress(Map<String, String> environment) {
        Map<String, String> place = placeIn(environment);
        if (place.isEmpty()) {
            return null;
        }
        LinuxProcess ancestor = LinuxProcess.SELF.parent();
        for (; placeIn(ancestor.environment()).equals(place); ancestor = ancestor.parent()) {
            if (LaunchProtocol.keepsItsPlace(ancestor, environment)) {
                return ancestor;
            }
        }
        return null;
    }

    private static Map<String, String> placeIn(Map<String, String> environment) {
        Map<String, String> place = new HashMap<>();
        for (String variable : JoinAddress.VARIABLES) {
            if (environment.containsKey(variable)) {
                place.put(variable, environment.get(variable));
            }
        }
        return place;
    }

    /** Null if the launcher says that another process has this place. */
    private static @Nullable Bootstrap connect(LaunchProtocol protocol, Map<String, String> environment) {
        String address = environment.getOrDefault(protocol.variable, "");
        try {
            if (protocol == LaunchProtocol.JMPIEXEC) {
                return PmiClient.identify(UnixDomainSocketAddress.of(address), number(environment, "PMI_ID"), true);
            } else if (protocol == LaunchProtocol.PMI_PORT) {
                return PmiClient.identify(hostAndPort(address), number(environment, "PMI_ID"), false);
            } else if (protocol == LaunchProtocol.PMIX) {
                return PmixClient.connect(Settings.ofProcess(Map.of()));
            }
            int rank = number(environment, "PMI_RANK");
            int size = number(environment, "PMI_SIZE");
            return PmiClient.open(new DescriptorLink(number(environment, protocol.variable)), rank, size);
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(
                    ErrorClass.OTHER,
                    "cannot reach the launcher through " + protocol.variable + "=" + address + ": " + e,
                    e);
        }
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
