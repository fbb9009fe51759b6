package io.jmpi.cli;

import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.launch.Program;
import io.jmpi.launch.placement.PlacementException;
import io.jmpi.launch.placement.Placer;
import io.jmpi.profile.Profile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a profile to a job. Ranks get its contents as variables and properties, and so need not see the file. */
final class JobProfile {
    private final Profile profile;
    private final ExecArguments arguments;

    JobProfile(String file, ExecArguments arguments) throws Refusal {
        this.arguments = arguments;
        try {
            profile = Profile.read(Path.of(file));
        } catch (IOException | IllegalArgumentException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
    }

    /** For each program, the hosts of its ranks. Their number stays as the command line has it. */
    List<List<String>> place(RankHosts unaided, Mapping mapping) throws Refusal {
        try {
            profile.checkJobHas(unaided.size(), Profile.RANKS);
            profile.checkJobHas(unaided.names().size(), Profile.HOSTS);
        } catch (IllegalArgumentException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
        List<String> hosts = hostsOfRanks(unaided, mapping);
        if (hosts == null) {
            return unaided.placed();
        }
        List<List<String>> placed = new ArrayList<>();
        int first = 0;
        for (List<String> ofProgram : unaided.placed()) {
            placed.add(hosts.subList(first, first + ofProgram.size()));
            first += ofProgram.size();
        }
        return placed;
    }

    /** Null if the command line decides. */
    private @Nullable List<String> hostsOfRanks(RankHosts unaided, Mapping mapping) throws Refusal {
        boolean maps = !profile.mapping().isEmpty();
        boolean limits = profile.ranksPerHost() > 0;
        Placer placer = unaided.commonPlacer();
        if (placer == null) {
            if (maps || limits) {
                ignore(maps ? Profile.MAPPING : Profile.RANKS_PER_HOST, "the programs have different hosts");
            }
            return null;
        }
        if (limits && mapping.hasRanksPerHost()) {
            ignore(Profile.RANKS_PER_HOST, "the command line sets the ranks of a host");
            limits = false;
        } else if (limits) {
            placer = placer.withRanksPerHost(profile.ranksPerHost());
        }
        if (maps && mapping.hasOrder()) {
            ignore(Profile.MAPPING, "the command line says how to map ranks");
        } else if (maps) {
            return mapped(placer, mapping.hasRanksPerHost());
        }
        return limits ? dealt(placer, unaided.size()) : null;
    }

    private @Nullable List<String> mapped(Placer placer, boolean roomIsExplicit) throws Refusal {
        List<String> names = placer.names();
        List<Integer> room = placer.room(profile.ranks());
        int[] load = new int[names.size()];
        List<String> hosts = new ArrayList<>();
        for (int host : profile.mapping()) {
            if (++load[host] > room.get(host)) {
                String overfills = " puts " + Collections.frequency(profile.mapping(), host) + " ranks on host " + host
                        + " (" + names.get(host) + "), which has room for " + room.get(host);
                if (!roomIsExplicit) {
                    throw Refusal.usage(profile.where(Profile.MAPPING) + "the mapping" + overfills
                            + ". Change the mapping, or give the host more slots.");
                }
                ignore(Profile.MAPPING, "it" + overfills + " by the command line");
                return null;
            }
            hosts.add(names.get(host));
        }
        return hosts;
    }

    private List<String> dealt(Placer placer, int ranks) throws Refusal {
        if (placer.capacity() < ranks) {
            throw Refusal.usage(profile.where(Profile.RANKS_PER_HOST) + ranks + " ranks do not fit: with "
                    + profile.ranksPerHost() + " each, the hosts have room for " + placer.capacity() + ".");
        }
        try {
            return placer.place(ranks);
        } catch (PlacementException e) {
            throw Refusal.usage(profile.where(Profile.RANKS_PER_HOST) + e.getMessage());
        }
    }

    /**
     * Adds to the variables that options have set. A setting's variable loses to its property, as it should.
     *
     * @param inherited the variables that ranks get from the launcher
     */
    void addVariables(Map<String, String> variables, Map<String, String> inherited) {
        for (Setting<?> setting : KnownSettings.all()) {
            String text = profile.settings().get(setting.name());
            String given = variables.getOrDefault(setting.variable(), inherited.get(setting.variable()));
            if (text != null && (given == null || given.isBlank())) {
                variables.put(setting.variable(), text);
            }
        }
        for (Map.Entry<String, String> variable : profile.variables().entrySet()) {
            variables.putIfAbsent(variable.getKey(), variable.getValue());
        }
        if (variables.containsKey(CoreSettings.PROFILE.variable())
                || inherited.containsKey(CoreSettings.PROFILE.variable())) {
            variables.put(CoreSettings.PROFILE.variable(), "");
        }
    }

    /** The properties go before the command line's options, since the JVM takes the last of two. */
    Program withProperties(Program program) {
        List<String> options = new ArrayList<>();
        for (Map.Entry<String, String> property : profile.properties().entrySet()) {
            if (program instanceof Program.Executable executable) {
                ignore(Profile.PROPERTY + property.getKey(), executable.words().getFirst() + " is started as it is");
            }
            options.add(("-D" + property.getKey() + "=" + property.getValue()).replace("%r", "%%r"));
        }
        if (!(program instanceof Program.Java java)) {
            return program;
        }
        for (String option : java.jvmOptions()) {
            if (!option.startsWith(JobPlan.PROFILE_OPTION)) {
                options.add(option);
            }
        }
        return new Program.Java(options, java.classPath(), java.mainClass(), java.arguments());
    }

    private void ignore(String key, String reason) {
        arguments.notices().add(profile.where(key) + key + " is ignored: " + reason);
    }
}
