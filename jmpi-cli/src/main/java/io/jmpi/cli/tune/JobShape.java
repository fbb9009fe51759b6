package io.jmpi.cli.tune;

import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.Mapping;
import io.jmpi.cli.RankEnvironment;
import io.jmpi.cli.RankHosts;
import io.jmpi.cli.Refusal;
import io.jmpi.cli.Section;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.placement.Placer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a command line of jmpiexec asks for, and what it leaves to a profile.
 *
 * @param hosts each once, in the order by which a profile numbers them
 * @param room the most ranks that a mapping may put on each
 * @param mapping the number of each rank's host
 * @param fixedSettings the names of those that options or the environment give
 */
record JobShape(
        int ranks,
        List<String> hosts,
        List<Integer> room,
        List<Integer> mapping,
        boolean fixesRanksPerHost,
        boolean fixesMapping,
        Set<String> fixedSettings) {
    /** It starts and compiles nothing. */
    static JobShape of(List<String> words) throws Refusal {
        ExecArguments arguments = new ExecArguments(words.toArray(String[]::new));
        Mapping options = new Mapping(arguments.job(), arguments.notices());
        RankHosts placement = RankHosts.of(arguments.programs(), options);
        List<String> hosts = placement.names();
        List<Integer> mapping = placement.placed().stream()
                .flatMap(List::stream)
                .map(hosts::indexOf)
                .toList();
        Placer placer = placement.commonPlacer();
        List<Integer> loads = new ArrayList<>();
        for (int host = 0; host < hosts.size(); host++) {
            loads.add(Collections.frequency(mapping, host));
        }
        return new JobShape(
                mapping.size(),
                hosts,
                placer == null ? loads : placer.room(mapping.size()),
                mapping,
                placer == null || options.hasRanksPerHost(),
                placer == null || options.hasOrder(),
                givenSettings(arguments));
    }

    private static Set<String> givenSettings(ExecArguments arguments) throws Refusal {
        RankEnvironment environment = new RankEnvironment(arguments);
        Set<String> names = new HashSet<>();
        for (Section program : arguments.programs()) {
            Map<String, String> variables = new HashMap<>(environment.inherited(program));
            variables.putAll(environment.of(program, true));
            Settings settings = new Settings(JobPlan.properties(arguments.job()), variables);
            for (Setting<?> setting : KnownSettings.all()) {
                if (settings.given(setting) != null) {
                    names.add(setting.name());
                }
            }
        }
        return names;
    }
}
