package io.jmpi.tests.promises;

import java.io.IOException;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists what programs can reach in some packages, as text from which {@link ApiStubs} makes class files again. A line is
 * {@code KIND NAME DESCRIPTOR FLAGS}, where a type has its superclass for a descriptor, and then any of
 * {@code implements=}, {@code throws=}, {@code signature=} and {@code value=}. Members follow their type, indented.
 */
final class ApiListing {
    private static final Set<AccessFlag> NO_PART_OF_THE_API =
            Set.of(AccessFlag.SUPER, AccessFlag.SYNCHRONIZED, AccessFlag.NATIVE, AccessFlag.STRICT);

    private final Map<String, ClassModel> all = new HashMap<>();
    private final Map<String, ClassModel> listed = new TreeMap<>();

    private ApiListing() {}

    /** @param classes a jar or a folder */
    static List<String> of(Path classes, Set<String> packages) throws IOException {
        if (!Files.isDirectory(classes)) {
            try (FileSystem jar = FileSystems.newFileSystem(classes)) {
                return of(jar.getPath("/"), packages);
            }
        }
        ApiListing listing = new ApiListing();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassModel type = ClassFile.of().parse(file);
                listing.all.put(type.thisClass().asInternalName(), type);
            }
        }
        for (ClassModel type : listing.all.values()) {
            if (packages.contains(type.thisClass().asSymbol().packageName()) && listing.isReachable(type)) {
                listing.addWithSupertypes(type.thisClass());
            }
        }
        return listing.listed.values().stream().flatMap(ApiListing::lines).toList();
    }

    private boolean isReachable(ClassModel type) {
        String name = type.thisClass().asInternalName();
        ClassModel outer = all.get(name.substring(0, Math.max(0, name.lastIndexOf('$'))));
        return type.flags().has(AccessFlag.PUBLIC) && (outer == null || isReachable(outer));
    }

    /** A hidden supertype still passes on its public members. */
    private void addWithSupertypes(ClassEntry name) {
        ClassModel type = all.get(name.asInternalName());
        if (type != null) {
            listed.put(name.asInternalName(), type);
            type.superclass().ifPresent(this::addWithSupertypes);
            type.interfaces().forEach(this::addWithSupertypes);
        }
    }

    private static Stream<String> lines(ClassModel type) {
        String head = "type " + type.thisClass().asInternalName() + " "
                + type.superclass().orElseThrow().asInternalName() + " "
                + words(type.flags().flags())
                + names("implements", type.interfaces()) + signature(type);
        List<String> members = new ArrayList<>();
        type.fields().stream()
                .filter(field -> isVisible(field.flags().flags()))
                .forEach(field -> members.add(line(field)));
        type.methods().stream()
                .filter(method -> isVisible(method.flags().flags()))
                .forEach(method -> members.add(line(method)));
        return Stream.concat(Stream.of(head), members.stream().sorted());
    }

    private static String line(FieldModel field) {
        return "  field " + field.fieldName() + " " + field.fieldType() + " "
                + words(field.flags().flags())
                + signature(field)
                + field.findAttribute(Attributes.constantValue())
                        .map(value -> " value="
                                + value.constant().constantValue().toString().replaceAll("\\s", "_"))
                        .orElse("");
    }

    private static String line(MethodModel method) {
        Set<AccessFlag> flags = EnumSet.copyOf(method.flags().flags());
        // To its users, an annotation's element with a default is like a default method.
        if (method.findAttribute(Attributes.annotationDefault()).isPresent()) {
            flags.remove(AccessFlag.ABSTRACT);
        }
        return "  method " + method.methodName() + " " + method.methodType() + " " + words(flags)
                + method.findAttribute(Attributes.exceptions())
                        .map(thrown -> names("throws", thrown.exceptions()))
                        .orElse("")
                + signature(method);
    }

    private static boolean isVisible(Set<AccessFlag> flags) {
        return flags.contains(AccessFlag.PUBLIC) || flags.contains(AccessFlag.PROTECTED);
    }

    private static String words(Set<AccessFlag> flags) {
        String words = flags.stream()
                .filter(flag -> !NO_PART_OF_THE_API.contains(flag))
                .sorted()
                .map(flag -> flag.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(","));
        return words.isEmpty() ? "-" : words;
    }

    private static String names(String key, List<ClassEntry> types) {
        return types.isEmpty()
                ? ""
                : types.stream().map(ClassEntry::asInternalName).collect(Collectors.joining(",", " " + key + "=", ""));
    }

    private static String signature(AttributedElement element) {
        return element.findAttribute(Attributes.signature())
                .map(attribute -> " signature=" + attribute.signature())
                .orElse("");
    }
}
