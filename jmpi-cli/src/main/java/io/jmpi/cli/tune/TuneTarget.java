package io.jmpi.cli.tune;

import io.jmpi.cli.Refusal;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.session.TuningProblem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What {@code jmpi tune} tunes: an application, a trace in the simulator, or a cluster's collectives. */
interface TuneTarget {
    /** One line that names it. A folder's search resumes only if this and the space are the same. */
    String subject();

    /**
     * Called once, with the folder locked. It must give the same space when a search resumes.
     *
     * @param folder the search's own, for files of the target
     */
    TuningProblem prepare(Path folder) throws Refusal, IOException, InterruptedException;

    /**
     * The text of the profile.
     *
     * @param changes the values that differ from the defaults; none if the defaults are kept
     * @param heading lines for a comment at the top
     * @param notes a comment for each changed parameter, by its name
     */
    String profile(Map<String, String> changes, List<String> heading, Map<String, String> notes) throws IOException;

    /** A sentence on what the trials' times are. It is asked once the target is prepared. */
    default String times() {
        return "Times are simulated.";
    }

    /** The parameter for a name and values that {@code --vary} gives and the space lacks. */
    default Parameter extra(String name, List<String> values) throws Refusal {
        throw Refusal.usage("--vary " + name + "=" + String.join(",", values) + " is not within the space; see --list");
    }

    /** A parameter's value as the profile and the report show it. */
    default String shown(String name, String value) {
        return value;
    }
}
