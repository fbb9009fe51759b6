package io.jmpi.core.bootstrap;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells a JVM that has jmpi from one that only starts others, as Maven does. */
final class JvmLibraries {
    private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> OPTIONS_WITH_A_VALUE =
            Set.of("-p", "--add-modules", "--add-opens", "--add-exports", "--add-reads", "--enable-native-access");

    private JvmLibraries() {}

    /** Its class path counts before it has loaded jmpi, and its open jars cover modules and other class loaders. */
    static boolean includeJmpi(LinuxProcess jvm) {
        List<URL> locations = new ArrayList<>();
        try {
            addClassPath(jvm, locations);
            addOpenJars(jvm, locations);
            try (URLClassLoader loader = new URLClassLoader(locations.toArray(new URL[0]), null)) {
                return loader.findResource("io/jmpi/Mpi.class") != null;
            }
        } catch (IOException _) {
            return false;
        }
    }

    private static void addClassPath(LinuxProcess jvm, List<URL> locations) throws IOException {
        String path = jvm.environment().getOrDefault("CLASSPATH", "");
        List<String> words = jvm.command();
        for (int i = 1; i + 1 < words.size(); i++) {
            String word = words.get(i);
            if (word.startsWith("--class-path=")) {
                path = word.substring(word.indexOf('=') + 1);
            } else if (word.equals("-jar")) {
                path = words.get(i + 1);
                break;
            } else if (CLASS_PATH_OPTIONS.contains(word)) {
                path = words.get(++i);
            } else if (OPTIONS_WITH_A_VALUE.contains(word)) {
                i++;
            } else if (!word.startsWith("-") && !word.startsWith("@")) {
                break; // the rest belongs to the program
            }
        }
        for (String entry : path.split(":", -1)) {
            File file = entry.startsWith("/") ? new File(entry) : jvm.file("cwd/" + entry);
            File[] jars = file.getName().equals("*") ? new File(file.getParent()).listFiles() : null;
            for (File location : jars == null ? new File[] {file} : jars) {
                locations.add(location.toURI().toURL());
            }
        }
    }

    private static void addOpenJars(LinuxProcess jvm, List<URL> locations) throws IOException {
        String[] descriptors = jvm.file("fd").list();
        for (String descriptor : descriptors == null ? new String[0] : descriptors) {
            String file = jvm.descriptor(descriptor);
            if (file.endsWith(".jar")) {
                locations.add(new File(file).toURI().toURL());
            }
        }
    }
}
