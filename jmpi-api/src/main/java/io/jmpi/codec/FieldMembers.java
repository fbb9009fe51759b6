package io.jmpi.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of an ordinary class and its superclasses, but for transient ones. No constructor runs for a copy. */
final class FieldMembers extends Members {
    /** Where Kotlin and Scala keep the one instance of an {@code object}. */
    private static final Set<String> SINGLETON_FIELDS = Set.of("INSTANCE", "MODULE$");

    final Field[] fields;

    private final @Nullable Field singleton;

    /** Made on first use, since that initialises the class, and a refusal looks at the fields too. */
    private volatile @Nullable Constructor<?> allocator;

    private FieldMembers(Class<?> type, List<Field> fields) {
        super(
                type,
                fields.stream().map(Field::getName).toList(),
                fields.stream().map(Field::getType).toList());
        this.fields = fields.toArray(new Field[0]);
        boolean ownsFields = fields.stream().anyMatch(field -> field.getDeclaringClass() == type);
        singleton = Stream.of(type.getDeclaredFields())
                .filter(field -> !ownsFields && field.getType() == type && SINGLETON_FIELDS.contains(field.getName()))
                .filter(field -> Modifier.isStatic(field.getModifiers())
                        && Modifier.isFinal(field.getModifiers())
                        && field.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    /** Null if jmpi cannot reach all of an object's state. */
    static @Nullable FieldMembers of(Class<?> type) {
        if (type.isHidden()
                || isOfJdk(type)
                || !type.getModule().isOpen(type.getPackageName(), FieldMembers.class.getModule())) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            List<Field> own = new ArrayList<>();
            for (Field field : level.getDeclaredFields()) {
                boolean isTransient = Modifier.isTransient(field.getModifiers());
                // A transient field of AbstractList is a cache, but that of HashSet holds its elements.
                boolean mayHoldState = !Modifier.isStatic(field.getModifiers())
                        && !(isTransient && Modifier.isAbstract(level.getModifiers()));
                if (mayHoldState && (isOfJdk(level) || !field.trySetAccessible())) {
                    return null;
                } else if (mayHoldState && !isTransient) {
                    own.add(field);
                }
            }
            own.sort(Comparator.comparing(Field::getName)); // reflection promises no order
            fields.addAll(own);
        }
        return new FieldMembers(type, fields);
    }

    /** Even where its package has been opened, its state may lie in transient fields. */
    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    /** By reflection, since naming the JDK's hook for serializers draws a warning that cannot be suppressed. */
    private static Constructor<?> allocatorOf(Class<?> type) {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            return (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                    .invoke(
                            factory.getMethod("getReflectionFactory").invoke(null),
                            type,
                            Object.class.getConstructor());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ordinary classes take the JDK's module jdk.unsupported", e);
        }
    }

    boolean hasSingleton() {
        return singleton != null;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isSingleton(Object value) throws Refusal {
        return hasSingleton() && value == singleton();
    }

    Object singleton() throws Refusal {
        try {
            return Objects.requireNonNull(singleton).get(null);
        } catch (IllegalAccessException e) {
            throw threw("cannot be found: " + type.getName(), e);
        }
    }

    Object allocate() throws Refusal {
        Constructor<?> known = allocator;
        if (known == null) {
            known = allocatorOf(type);
            allocator = known;
        }
        try {
            return known.newInstance();
        } catch (ReflectiveOperationException e) {
            throw threw("cannot be built: " + type.getName(), e);
        }
    }

    @Override
    @Nullable
    Object get(Object instance, int member) throws Refusal {
        try {
            return fields[member].get(instance);
        } catch (IllegalAccessException e) {
            throw threw("cannot be read: the field", e);
        }
    }

    void set(Object instance, int member, @Nullable Object value) throws Refusal {
        try {
            fields[member].set(instance, value);
        } catch (IllegalArgumentException | IllegalAccessException e) {
            throw new Refusal("cannot be set: " + e.getMessage(), e);
        }
    }
}
