package io.jmpi.codec;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** Takes one class of record apart through its accessors, and rebuilds it through its canonical constructor. */
final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    /** A hash of the components' names and types, which tells when two ranks have different versions of the class. */
    final int fingerprint;

    private final Class<?> type;
    private final Method[] accessors;
    private final Class<?>[] boxedTypes;
    private final Constructor<?> constructor;
    private final boolean accessible;

    private RecordShape(Class<?> type) {
        this.type = type;
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        accessors = new Method[components.length];
        boxedTypes = new Class<?>[components.length];
        boolean open = true;
        int hash = 0;
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            boxedTypes[i] = StandardCodec.boxed(types[i]);
            accessors[i] = components[i].getAccessor();
            open &= accessors[i].trySetAccessible();
            hash = 31 * (31 * hash + components[i].getName().hashCode())
                    + types[i].getName().hashCode();
        }
        fingerprint = hash;
        try {
            constructor = type.getDeclaredConstructor(types);
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type.getName() + " has no canonical constructor", e);
        }
        accessible = open && constructor.trySetAccessible();
    }

    static RecordShape of(Class<?> type) throws IOException {
        RecordShape shape = SHAPES.get(type);
        if (!shape.accessible) {
            throw new IOException("the record " + type.getName() + " is not accessible: " + type.getModule()
                    + " must open " + type.getPackageName() + " to io.jmpi");
        }
        return shape;
    }

    int size() {
        return accessors.length;
    }

    Class<?> boxedType(int component) {
        return boxedTypes[component];
    }

    @Nullable
    Object get(Object instance, int component) throws IOException {
        try {
            return accessors[component].invoke(instance);
        } catch (ReflectiveOperationException e) {
            throw threw("an accessor", e);
        }
    }

    Object make(@Nullable Object[] components) throws IOException {
        try {
            return constructor.newInstance(components);
        } catch (IllegalArgumentException e) {
            throw new IOException("the values do not fit the components of " + type.getName(), e);
        } catch (ReflectiveOperationException e) {
            throw threw("the constructor", e);
        }
    }

    private IOException threw(String what, ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        return new IOException(what + " of " + type.getName() + " threw " + cause, cause);
    }
}
