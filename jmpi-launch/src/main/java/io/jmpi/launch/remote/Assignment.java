package io.jmpi.launch.remote;

import io.jmpi.launch.Binding;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that an agent is told. It travels as words that end in NUL, which no argument, variable or file name can hold.
 *
 * @param variables those that the launcher forwards
 * @param folder the launcher's working folder
 */
record Assignment(HostPlan plan, Map<String, String> variables, String folder, List<Parcel> parcels) {
    byte[] encode() {
        Writer out = new Writer();
        out.add(plan.jobId(), plan.jobSize(), plan.ranks().size());
        plan.ranks().forEach((rank, spec) -> {
            out.add(rank, spec.host(), spec.application());
            out.addProgram(spec.program());
            out.addMap(spec.environment());
            out.add(spec.folder() == null ? "" : spec.folder());
        });
        out.add(plan.binding().unit(), plan.binding().coresPerRank());
        out.add(plan.otherRanks(), plan.inputRank(), plan.grace().toMillis());
        out.addList(plan.sharedMemoryFolders());
        out.addMap(variables);
        out.add(folder, parcels.size());
        parcels.forEach(parcel -> out.add(parcel.path(), parcel.stamp()));
        return out.text.toString().getBytes(StandardCharsets.UTF_8);
    }

    static Assignment decode(String text) {
        Reader in = new Reader(List.of(text.split("\0", -1)).iterator());
        String jobId = in.word();
        int jobSize = in.number();
        SortedMap<Integer, RankSpec> ranks = new TreeMap<>();
        for (int left = in.number(); left > 0; left--) {
            ranks.put(in.number(), in.rank());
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

    private static final class Writer {
        private final StringBuilder text = new StringBuilder();

        void add(Object... values) {
            for (Object value : values) {
                if (value.toString().indexOf('\0') >= 0) {
                    throw new IllegalArgumentException("an argument or a variable holds a NUL character");
                }
                text.append(value).append('\0');
            }
        }

        void addList(Collection<String> words) {
            add(words.size());
            add(words.toArray());
        }

        void addMap(Map<String, String> map) {
            add(map.size());
            map.forEach((name, value) -> add(name, value));
        }

        void addProgram(Program program) {
            add(program instanceof Program.Java);
            if (program instanceof Program.Java java) {
                addList(java.jvmOptions());
                addList(java.classPath());
                add(java.mainClass() == null ? "" : java.mainClass());
                addList(java.arguments());
            } else if (program instanceof Program.Executable executable) {
                addList(executable.words());
            }
        }
    }

    private record Reader(Iterator<String> words) {
        String word() {
            return words.next();
        }

        int number() {
            return Integer.parseInt(word());
        }

        List<String> list() {
            List<String> list = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                list.add(word());
            }
            return list;
        }

        Map<String, String> map() {
            Map<String, String> map = new HashMap<>();
            for (int left = number(); left > 0; left--) {
                map.put(word(), word());
            }
            return map;
        }

        RankSpec rank() {
            return new RankSpec(word(), number(), program(), map(), optional());
        }

        private Program program() {
            return Boolean.parseBoolean(word())
                    ? new Program.Java(list(), list(), optional(), list())
                    : new Program.Executable(list());
        }

        private @Nullable String optional() {
            String word = word();
            return word.isEmpty() ? null : word;
        }
    }
}
