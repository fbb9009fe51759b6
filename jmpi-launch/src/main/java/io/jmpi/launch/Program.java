package io.jmpi.launch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rank runs. Every argument reaches it as it is. */
public sealed interface Program {
    /**
     * An executable and its arguments. A name without a slash is looked up on the host; a path starts from the rank's
     * working folder, and the file is copied to a host that lacks it.
     */
    record Executable(List<String> words) implements Program {
        public Executable {
            if (words.isEmpty()) {
                throw new IllegalArgumentException("the command is empty");
            }
            words = List.copyOf(words);
        }
    }

    /**
     * A program for which the host picks the {@code java}, and the options of {@link RankJvm}.
     *
     * @param jvmOptions the user's own, which win. In them {@code %r} stands for the rank, and {@code %%r} for {@code %r}
     * @param classPath jars, folders and {@code folder/*}, jmpi's included; relative ones start from the launcher's
     *     folder. They are copied to a host that does not see the same files
     * @param mainClass null if the arguments say what to run, as after a plain {@code java}
     */
    record Java(
            List<String> jvmOptions,
            List<String> classPath,
            @Nullable String mainClass,
            List<String> arguments) implements Program {
        public Java {
            jvmOptions = List.copyOf(jvmOptions);
            classPath = List.copyOf(classPath);
            arguments = List.copyOf(arguments);
        }

        /** The JVM options as the rank of that name gets them. */
        public List<String> jvmOptionsOf(String rank) {
            List<String> options = new ArrayList<>();
            for (String option : jvmOptions) {
                // No option can hold a NUL, so it can stand in for an escaped %r.
                options.add(option.replace("%%r", "\0").replace("%r", rank).replace("\0", "%r"));
            }
            return options;
        }
    }
}
