package io.jmpi.launch.remote;

import io.jmpi.launch.Binding;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that an agent is told of its ranks.
 *
 * @param variables those that the launcher forwards
 * @param folder the launcher's working folder
 */
record Assignment(HostPlan plan, Map<String, String> variables, String folder, List<Parcel> parcels) {
    byte[] encode() {
        Fields.Writer out = new Fields.Writer();
        out.add(plan.jobId(), plan.jobSize(), plan.ranks().size());
        plan.ranks().forEach((rank, spec) -> {
            out.add(rank, spec.host(), spec.application());
            addProgram(out, spec.program());
            out.addMap(spec.environment());
            out.add(spec.folder() == null ? "" : spec.folder());
        });
        out.add(plan.binding().unit(), plan.binding().coresPerRank());
        out.add(plan.otherRanks(), plan.inputRank(), plan.grace().toMillis());
        out.addList(plan.sharedMemoryFolders());
        out.addMap(variables);
        out.add(folder, parcels.size());
        parcels.forEach(parcel -> out.add(parcel.path(), parcel.stamp()));
        return out.bytes();
    }

    static Assignment decode(Frame frame) {
        Fields.Reader in = new Fields.Reader(frame);
        String jobId = in.word();
        int jobSize = in.number();
        SortedMap<Integer, RankSpec> ranks = new TreeMap<>();
        for (int left = in.number(); left > 0; left--) {
            ranks.put(in.number(), new RankSpec(in.word(), in.number(), readProgram(in), in.map(), in.optional()));
        }
        Binding binding = new Binding(Binding.Unit.valueOf(in.word()), in.number());
        HostPlan plan = new HostPlan(
                jobId,
                jobSize,
                ranks,
                in.number(),
                binding,
                in.number(),
                Duration.ofMillis(in.number()),
                Set.copyOf(in.list()));
        Assignment assignment = new Assignment(plan, in.map(), in.word(), new ArrayList<>());
        for (int left = in.number(); left > 0; left--) {
            assignment.parcels().add(new Parcel(in.word(), in.word()));
        }
        return assignment;
    }

    private static void addProgram(Fields.Writer out, Program program) {
        out.add(program instanceof Program.Java);
        if (program instanceof Program.Java java) {
            out.addList(java.jvmOptions()).addList(java.classPath());
            out.add(java.mainClass() == null ? "" : java.mainClass()).addList(java.arguments());
        } else if (program instanceof Program.Executable executable) {
            out.addList(executable.words());
        }
    }

    private static Program readProgram(Fields.Reader in) {
        return in.flag()
                ? new Program.Java(in.list(), in.list(), in.optional(), in.list())
                : new Program.Executable(in.list());
    }
}
