package io.jmpi.junit;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds all that a test can load, however the build tool arranged it, and puts it on one class path. */
final class ClassPath {
    private final Set<String> entries = new LinkedHashSet<>();

    private ClassPath() {}

    static String of(Class<?> testClass) throws IOException {
        ClassPath path = new ClassPath();
        try {
            path.addAll(testClass);
        } catch (URISyntaxException e) {
            throw new IOException("cannot work out the class path of " + testClass.getName(), e);
        }
        return String.join(File.pathSeparator, path.entries);
    }

    private void addAll(Class<?> testClass) throws URISyntaxException {
        // Tests that are patched into a module are on no path.
        CodeSource source = testClass.getProtectionDomain().getCodeSource();
        if (source != null) {
            add(source.getLocation().toURI());
        }
        for (ClassLoader loader = testClass.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader urls) {
                for (URL url : urls.getURLs()) {
                    add(url.toURI());
                }
            }
        }
        for (var module : ModuleLayer.boot().configuration().modules()) {
            module.reference().location().ifPresent(this::add);
        }
        for (String property : List.of("java.class.path", "jdk.module.path")) {
            entries.addAll(List.of(System.getProperty(property, "").split(File.pathSeparator, -1)));
        }
        entries.remove("");
    }

    private void add(URI location) {
        if ("file".equals(location.getScheme())) {
            entries.add(Path.of(location).toString());
        }
    }
}
