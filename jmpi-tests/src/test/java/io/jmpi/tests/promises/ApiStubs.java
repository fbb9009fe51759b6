package io.jmpi.tests.promises;

import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ExceptionsAttribute;
import java.lang.classfile.attribute.SignatureAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The class files that an {@link ApiListing} describes. They have no code, so they can be compared but not loaded. */
final class ApiStubs {
    private final List<List<Line>> types = new ArrayList<>();

    ApiStubs(List<String> listing) {
        for (String text : listing) {
            Line line = new Line(List.of(text.strip().split(" ", -1)));
            if (line.kind().equals("type")) {
                types.add(new ArrayList<>());
            }
            types.getLast().add(line);
        }
    }

    /** One part of the lines of all members, such as {@code value}; empty for a member that lacks it. */
    Map<String, String> parts(String key) {
        Map<String, String> parts = new TreeMap<>();
        for (List<Line> type : types) {
            String owner = type.getFirst().name().replace('/', '.');
            for (Line line : type.subList(1, type.size())) {
                parts.put(
                        owner + "." + line.name() + " " + line.descriptor(),
                        line.part(key).orElse(""));
            }
        }
        return parts;
    }

    void writeJar(Path file) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(file))) {
            for (List<Line> type : types) {
                String name = type.getFirst().name();
                jar.putNextEntry(new ZipEntry(name + ".class"));
                jar.write(ClassFile.of()
                        .build(ClassDesc.ofInternalName(name), stub -> type.forEach(line -> add(line, stub))));
            }
        }
    }

    private static void add(Line line, ClassBuilder stub) {
        Optional<SignatureAttribute> signature = line.part("signature")
                .map(text -> SignatureAttribute.of(stub.constantPool().utf8Entry(text)));
        switch (line.kind()) {
            case "type" -> {
                stub.withFlags(line.flags())
                        .withSuperclass(ClassDesc.ofInternalName(line.descriptor()))
                        .withInterfaceSymbols(line.types("implements"));
                signature.ifPresent(stub);
            }
            case "field" ->
                stub.withField(
                        line.name(),
                        ClassDesc.ofDescriptor(line.descriptor()),
                        field -> signature.ifPresent(field.withFlags(line.flags())));
            case "method" ->
                stub.withMethod(
                        line.name(),
                        MethodTypeDesc.ofDescriptor(line.descriptor()),
                        line.flags(),
                        method ->
                                signature.ifPresent(method.with(ExceptionsAttribute.ofSymbols(line.types("throws")))));
            default -> throw new IllegalArgumentException("not a line of a listing: " + line.words());
        }
    }

    private record Line(List<String> words) {
        String kind() {
            return words.get(0);
        }

        String name() {
            return words.get(1);
        }

        String descriptor() {
            return words.get(2);
        }

        int flags() {
            return Arrays.stream(words.get(3).split(",", -1))
                    .filter(word -> !word.equals("-"))
                    .mapToInt(word ->
                            AccessFlag.valueOf(word.toUpperCase(Locale.ROOT)).mask())
                    .sum();
        }

        Optional<String> part(String key) {
            return words.stream()
                    .filter(word -> word.startsWith(key + "="))
                    .map(word -> word.substring(key.length() + 1))
                    .findFirst();
        }

        List<ClassDesc> types(String key) {
            return part(key).stream()
                    .flatMap(names -> Arrays.stream(names.split(",", -1)))
                    .map(ClassDesc::ofInternalName)
                    .toList();
        }
    }
}
