package io.jmpi.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Picks the variables of the launcher that ranks get. */
final class Variables {
    /** What a login gives a rank on another host, and so a rank on this one has even if nothing is forwarded. */
    private static final Set<String> OF_A_LOGIN =
            Set.of("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "JAVA_HOME");

    private static final Set<String> OF_THE_HOST = Set.of(
            "HOME",
            "USER",
            "LOGNAME",
            "HOST",
            "HOSTNAME",
            "PWD",
            "OLDPWD",
            "TMPDIR",
            "JAVA_HOME",
            "DISPLAY",
            "XAUTHORITY",
            "KRB5CCNAME",
            "XDG_RUNTIME_DIR",
            "DBUS_SESSION_BUS_ADDRESS",
            "CUDA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES");
    private static final List<String> PREFIXES_OF_THE_HOST = List.of("SSH_", "XDG_SESSION_", "SLURM");

    private static final String RESTART = "JMPIEXEC_RESTART";

    private Variables() {}

    static Map<String, String> forThisHost(Forwarding forwarding, int restart) {
        Map<String, String> variables = new HashMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            String name = variable.getKey();
            if (forwarding.all() || forwarding.names().contains(name) || OF_A_LOGIN.contains(name)) {
                variables.put(name, variable.getValue());
            }
        }
        variables.put(RESTART, Integer.toString(restart));
        return variables;
    }

    static Map<String, String> forOtherHosts(Forwarding forwarding, int restart) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables
                .keySet()
                .removeIf(name -> !forwarding.names().contains(name) && (!forwarding.all() || describesHost(name)));
        variables.put(RESTART, Integer.toString(restart));
        return variables;
    }

    private static boolean describesHost(String name) {
        return OF_THE_HOST.contains(name) || PREFIXES_OF_THE_HOST.stream().anyMatch(name::startsWith);
    }
}
