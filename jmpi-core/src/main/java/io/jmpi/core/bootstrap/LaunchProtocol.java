package io.jmpi.core.bootstrap;

import io.jmpi.core.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A way in which a launcher offers a process its place in a job. The offer lies in variables, which every descendant
 * inherits, so it belongs to the first process in the line that has jmpi. Those before it are wrappers.
 */
enum LaunchProtocol {
    JMPIEXEC("JMPIEXEC_PMI_SOCKET", "PMI_ID"),
    PMI_DESCRIPTOR("PMI_FD", "PMI_RANK"),
    PMI_PORT("PMI_PORT", "PMI_ID"),
    PMIX("PMIX_NAMESPACE", "PMIX_RANK");

    /** A process that has jmpi adds this to the variables of the child that is to take its place. */
    static final String HAND_OVER = Settings.LAUNCHER_PREFIX + "JOIN";

    /** The variable that makes the offer. */
    final String variable;

    private final String rankVariable;

    LaunchProtocol(String variable, String rankVariable) {
        this.variable = variable;
        this.rankVariable = rankVariable;
    }

    /** An mpirun that was typed in a shell of srun's passes on that shell's PMI_FD. */
    static List<LaunchProtocol> byPrecedence(Map<String, String> environment) {
        return environment.containsKey("OMPI_COMM_WORLD_SIZE")
                ? List.of(JMPIEXEC, PMIX, PMI_DESCRIPTOR, PMI_PORT)
                : List.of(values());
    }

    /** The process from which this one has merely inherited the offer, or null if the place is this one's. */
    @Nullable
    LinuxProcess owner(Map<String, String> environment) {
        LinuxProcess ancestor = LinuxProcess.SELF.parent();
        for (; hasSameOffer(ancestor, environment); ancestor = ancestor.parent()) {
            // A descriptor's number is no name: a Hydra that a rank starts may make the very same offer anew.
            if (this == PMI_DESCRIPTOR && ancestor.name().equals("hydra_pmi_proxy")) {
                return null;
            }
            if (keepsItsPlace(ancestor, environment)) {
                return ancestor;
            }
        }
        boolean orphaned = ancestor.id().equals("1") || ancestor.name().equals("systemd");
        return orphaned && this != PMI_DESCRIPTOR ? olderProcessWithOffer(environment) : null;
    }

    /** For an ancestor that has the same offer as this process. */
    static boolean keepsItsPlace(LinuxProcess ancestor, Map<String, String> environment) {
        boolean handsOver = "true".equals(environment.get(HAND_OVER))
                && !ancestor.environment().containsKey(HAND_OVER);
        return !handsOver && hasJmpi(ancestor);
    }

    private @Nullable LinuxProcess olderProcessWithOffer(Map<String, String> environment) {
        long started = LinuxProcess.SELF.startTime();
        for (LinuxProcess process : LinuxProcess.all()) {
            if (hasSameOffer(process, environment) && process.startTime() < started && hasJmpi(process)) {
                return process;
            }
        }
        return null;
    }

    private boolean hasSameOffer(LinuxProcess process, Map<String, String> environment) {
        Map<String, String> theirs = process.environment();
        return theirs.containsKey(variable)
                && Objects.equals(theirs.get(variable), environment.get(variable))
                && Objects.equals(theirs.get(rankVariable), environment.get(rankVariable));
    }

    private static boolean hasJmpi(LinuxProcess process) {
        return process.maps().contains("/libjvm.so") && JvmLibraries.includeJmpi(process);
    }
}
