package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the layer with the Javadoc of Open MPI's binding in Debian's openmpi-doc. Debian ships no jar of it. */
class OpenMpiSignaturesTest {
    private static final Path JAVADOC = Path.of("/usr/share/doc/openmpi-doc/javadoc-openmpi");
    private static final Pattern DECLARATION = Pattern.compile("(?s)<pre(?: class=\"methodSignature\")?>(.*?)</pre>");
    private static final Pattern BOUND = Pattern.compile("(\\w) extends (\\w+)");
    private static final Pattern CONSTANT = Pattern.compile(
            "(?s)<a id=\"(mpi\\.\\w+)\\.(\\w+)\">\\s*<!--\\s*-->\\s*</a><code>public.*?\"colLast\"><code>(.*?)</code>");

    @Test
    void everyDocumentedDeclarationIsPresent() throws Exception {
        List<String> missing = new ArrayList<>();
        int compared = 0;
        try (URLClassLoader layer = layer();
                Stream<Path> pages = Files.list(JAVADOC.resolve("mpi"))) {
            for (Path page : pages.sorted().toList()) {
                String name = page.getFileName().toString().replace(".html", "");
                if (!name.startsWith("package-")) {
                    Set<String> ours = declarations(Class.forName("mpi." + name.replace('.', '$'), false, layer));
                    for (String documented : declarations(page)) {
                        // Programs extend only Struct. Elsewhere, protected members are the JNI code's handles.
                        if (name.startsWith("Struct") || !documented.startsWith("protected ")) {
                            compared++;
                            if (!ours.contains(documented)) {
                                missing.add(name + ": " + documented);
                            }
                        }
                    }
                }
            }
        }
        assertEquals("", String.join("\n", missing));
        assertTrue(compared > 700, "only " + compared + " declarations were found in the Javadoc");
    }

    /** The compiler copies these into programs, so their values are part of the binary interface. */
    @Test
    void constantsHaveTheDocumentedValues() throws Exception {
        try (URLClassLoader layer = layer()) {
            List<MatchResult> constants = CONSTANT.matcher(Files.readString(JAVADOC.resolve("constant-values.html")))
                    .results()
                    .toList();
            assertTrue(constants.size() >= 3, constants::toString);
            for (MatchResult constant : constants) {
                Field field = layer.loadClass(constant.group(1)).getDeclaredField(constant.group(2));
                field.setAccessible(true);
                assertEquals(constant.group(3).replaceAll("L$", ""), String.valueOf(field.get(null)), field::toString);
            }
        }
    }

    private static URLClassLoader layer() throws IOException {
        Requires.that(Files.isDirectory(JAVADOC.resolve("mpi")), "Debian's openmpi-doc");
        Path jar = Checkout.root().resolve("jmpi-cli/target/compat/jmpi-compat-openmpi.jar");
        return new URLClassLoader(new URL[] {jar.toUri().toURL()}, OpenMpiSignaturesTest.class.getClassLoader());
    }

    /** In the form of {@link #declarations(Class)}: erased, with simple names, and without parameters' names. */
    private static List<String> declarations(Path page) throws IOException {
        List<String> declarations = new ArrayList<>();
        for (MatchResult match :
                DECLARATION.matcher(Files.readString(page)).results().toList()) {
            String text = match.group(1)
                    .replaceAll("<[^>]*>|&#8203;|@\\w+", "")
                    .replaceAll("(&nbsp;|\\s)+", " ")
                    .replaceAll("(\\w+\\.)+(?=\\w)", "")
                    .strip();
            if (text.matches(".*\\b(class|interface) .*")) {
                String[] parts = text.replaceAll("&lt;.*?&gt;", "").split(" extends | implements |, ", -1);
                Stream.of(parts).skip(1).forEach(parent -> declarations.add("is a " + parent.strip()));
                if (!parts[0].contains(" final ")) {
                    declarations.add("can be extended");
                }
                continue;
            }
            for (MatchResult bound : BOUND.matcher(text).results().toList()) {
                text = text.replaceAll("\\b" + bound.group(1) + "\\b", bound.group(2));
            }
            declarations.add(text.replaceAll("&lt;.*?&gt; ?|\\b(public|final|abstract|synchronized) ", "")
                    .replaceAll(" \\w+(?=[,)])", ""));
        }
        return declarations;
    }

    private static Set<String> declarations(Class<?> type) {
        Set<String> declarations = new HashSet<>();
        if (!Modifier.isFinal(type.getModifiers())) {
            declarations.add("can be extended");
        }
        Stream.of(type.getDeclaredConstructors())
                .forEach(constructor ->
                        add(declarations, constructor.getModifiers(), type.getSimpleName() + tail(constructor)));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            declarations.add("is a " + owner.getSimpleName());
            Stream.of(owner.getInterfaces()).forEach(parent -> declarations.add("is a " + parent.getSimpleName()));
            for (Field field : owner.getDeclaredFields()) {
                add(declarations, field.getModifiers(), field.getType().getSimpleName() + " " + field.getName());
            }
            for (Method method : owner.getDeclaredMethods()) {
                add(
                        declarations,
                        method.getModifiers(),
                        method.getReturnType().getSimpleName() + " " + method.getName() + tail(method));
            }
        }
        return declarations;
    }

    private static void add(Set<String> declarations, int modifiers, String rest) {
        String text = (Modifier.isStatic(modifiers) ? "static " : "") + rest;
        if (Modifier.isPublic(modifiers)) {
            declarations.add(text);
        }
        if (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)) {
            declarations.add("protected " + text);
        }
    }

    private static String tail(Executable member) {
        String thrown = member.getExceptionTypes().length == 0 ? "" : " throws " + names(member.getExceptionTypes());
        Class<?>[] parameters = member.getParameterTypes();
        boolean hasOuter = member instanceof Constructor<?>
                && member.getDeclaringClass().isMemberClass()
                && !Modifier.isStatic(member.getDeclaringClass().getModifiers());
        return "(" + names(Arrays.copyOfRange(parameters, hasOuter ? 1 : 0, parameters.length)) + ")" + thrown;
    }

    private static String names(Class<?>[] types) {
        return Stream.of(types).map(Class::getSimpleName).collect(Collectors.joining(", "));
    }
}
