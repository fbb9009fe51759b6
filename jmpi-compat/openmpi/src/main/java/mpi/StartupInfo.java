package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The entries of {@link MPI#INFO_ENV}, under Open MPI's keys. */
final class StartupInfo {
    private StartupInfo() {}

    static Map<String, String> describe() {
        Map<String, String> entries = new LinkedHashMap<>();
        String[] command = System.getProperty("sun.java.command", "java").split(" ", 2);
        String size = Integer.toString(MPI.COMM_WORLD.peer().size());
        entries.put("command", command[0]);
        if (command.length > 1) {
            entries.put("argv", command[1]);
        }
        entries.put("maxprocs", size);
        entries.put("soft", size);
        try {
            entries.put("host", MPI.getProcessorName());
        } catch (MPIException e) {
            throw new MpiException(ErrorClass.OTHER, "the host's name is unknown", e);
        }
        entries.put("arch", System.getProperty("os.arch"));
        entries.put("wdir", System.getProperty("user.dir"));
        entries.put("ompi_num_apps", "1");
        entries.put("ompi_first_rank", "0");
        entries.put("ompi_np", size);
        return entries;
    }
}
