package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares package mpi with that of Debian's MPJ Express. */
@Tag("process")
class MpjSignaturesTest {
    /** Workers with the typed operators that they make, packers, trees and the implementations behind Intracomm. */
    private static final Pattern INTERNAL_CLASS =
            Pattern.compile("mpi\\.(.*(Worker|Packer).*|ProcTree|IntracommImpl|.+Intracomm"
                    + "|(Sum|Prod|Min|Max|[BL](and|or|xor))(Byte|Char|Short|Int|Long|Float|Double|Boolean))");

    /** Types of the device layers, and the identifier that those give a sender. */
    private static final Pattern INTERNAL_TYPE = Pattern.compile("\\b(mpjdev|xdev|log4j)\\.|mpjbuf\\.Type|UUID srcID");

    private static final int LINKED_MODIFIERS =
            Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT | Modifier.INTERFACE;

    static Path debianJar() {
        Path jar = Path.of("/usr/share/java/mpj.jar");
        Requires.that(Files.exists(jar), "Debian's libmpj-java");
        return jar;
    }

    @Test
    void nothingPublicIsMissing() throws Exception {
        Set<String> expected = new TreeSet<>();
        Set<String> present = new TreeSet<>();
        try (URLClassLoader original = loader(debianJar(), Path.of("/usr/share/java/log4j-1.2.jar"));
                URLClassLoader ours = loader(
                        Arrays.stream(Checkout.classPath("--compat", "mpj").split(":"))
                                .map(Path::of)
                                .toArray(Path[]::new));
                JarFile jar = new JarFile(debianJar().toFile())) {
            for (String entry : jar.stream().map(JarEntry::getName).toList()) {
                String name = entry.replace('/', '.').replace(".class", "");
                if (entry.matches("mpi/\\w+\\.class")
                        && !INTERNAL_CLASS.matcher(name).matches()) {
                    Class<?> type = original.loadClass(name);
                    if (Modifier.isPublic(type.getModifiers())) {
                        describe(type, expected);
                        describe(ours.loadClass(name), present);
                    }
                }
            }
        }
        expected.removeIf(line -> INTERNAL_TYPE.matcher(line).find());
        assertTrue(expected.size() > 500, "compared only " + expected.size());
        expected.removeAll(present);
        assertEquals(List.of(), List.copyOf(expected));
    }

    /** Inherited members count, because the JVM links them wherever they are declared. */
    private static void describe(Class<?> type, Set<String> lines) {
        String name = type.getName();
        lines.add(name + " is " + linked(type.getModifiers()));
        for (Class<?> parent = type.getSuperclass(); parent != null; parent = parent.getSuperclass()) {
            lines.add(name + " extends " + parent.getName());
        }
        for (Field field : type.getFields()) {
            lines.add(name + ": " + linked(field.getModifiers()) + " " + field.getType() + " " + field.getName());
        }
        for (Constructor<?> constructor : type.getConstructors()) {
            lines.add(name + ": new " + Arrays.toString(constructor.getParameterTypes()));
        }
        for (Method method : type.getMethods()) {
            lines.add(name + ": " + linked(method.getModifiers()) + " " + method.getReturnType() + " "
                    + method.getName() + Arrays.toString(method.getParameterTypes()));
        }
    }

    private static String linked(int modifiers) {
        return Modifier.toString(modifiers & LINKED_MODIFIERS);
    }

    private static URLClassLoader loader(Path... places) throws IOException {
        URL[] urls = new URL[places.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = places[i].toUri().toURL();
        }
        return new URLClassLoader(urls, MpjSignaturesTest.class.getClassLoader());
    }
}
