package io.jmpi.tests.promises;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks japicmp which changes between two listings would break a program, as source or as class files. */
final class ApiBreaks {
    /** The other interfaces of {@code io.jmpi} are not for programs to implement, so they may gain methods. */
    private static final Set<String> IMPLEMENTED_BY_PROGRAMS = Set.of(
            "io.jmpi.Codec", "io.jmpi.Combiner", "io.jmpi.RankBody", "io.jmpi.Rendezvous", "io.jmpi.TaskPool$Task");

    private static final Set<JApiCompatibilityChangeType> GAINS = Set.of(
            JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    private final List<String> found = new ArrayList<>();

    private ApiBreaks() {}

    /** @param folder for the jars that japicmp reads */
    static List<String> between(List<String> released, List<String> current, Path folder) throws IOException {
        ApiStubs before = new ApiStubs(released);
        ApiStubs after = new ApiStubs(current);
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setIncludeSynthetic(true);
        ApiBreaks breaks = new ApiBreaks();
        new JarArchiveComparator(options)
                .compare(archive(before, folder.resolve("released.jar")), archive(after, folder.resolve("current.jar")))
                .forEach(breaks::check);

        // japicmp lets these pass. But javac copies a constant into programs, and checks them against generic types.
        breaks.checkSame(before.parts("value"), after.parts("value"), "CONSTANT_CHANGED");
        breaks.checkSame(before.parts("signature"), after.parts("signature"), "GENERICS_CHANGED");
        return breaks.found;
    }

    private void checkSame(Map<String, String> before, Map<String, String> after, String verdict) {
        before.forEach((member, text) -> {
            if (!text.isEmpty() && !text.equals(after.getOrDefault(member, text))) {
                found.add(member + ": " + verdict);
            }
        });
    }

    private static JApiCmpArchive archive(ApiStubs stubs, Path file) throws IOException {
        stubs.writeJar(file);
        return new JApiCmpArchive(file.toFile(), "n.a.");
    }

    private void check(JApiClass type) {
        String name = type.getFullyQualifiedName();
        boolean mayGain = name.matches("io\\.jmpi\\.[^.]+") && !IMPLEMENTED_BY_PROGRAMS.contains(name);
        check(name, type, mayGain);
        check(name + " extends", type.getSuperclass(), mayGain);
        type.getInterfaces()
                .forEach(each -> check(name + " implements " + each.getFullyQualifiedName(), each, mayGain));
        type.getConstructors().forEach(each -> check(name + ".<init>", each, mayGain));
        type.getMethods().forEach(each -> check(name + "." + each.getName(), each, mayGain));
        type.getFields().forEach(each -> check(name + "." + each.getName(), each, mayGain));
    }

    private void check(String name, JApiCompatibility element, boolean mayGain) {
        for (JApiCompatibilityChange change : element.getCompatibilityChanges()) {
            boolean harmless = change.isBinaryCompatible() && change.isSourceCompatible();
            if (!harmless && !(mayGain && GAINS.contains(change.getType()))) {
                found.add(name + ": " + change.getType());
            }
        }
    }
}
