package io.jmpi.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a record apart through its accessors, and rebuilds it through its canonical constructor. */
final class RecordMembers extends Members {
    private final Method[] accessors;
    private final Constructor<?> constructor;

    private RecordMembers(Class<?> type, List<String> names, List<Class<?>> types, Method[] accessors)
            throws NoSuchMethodException {
        super(type, names, types);
        this.accessors = accessors;
        constructor = type.getDeclaredConstructor(types.toArray(new Class<?>[0]));
    }

    /** Null if the record's module keeps it from jmpi. */
    static @Nullable RecordMembers of(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        List<String> names = new ArrayList<>();
        List<Class<?>> types = new ArrayList<>();
        Method[] accessors = new Method[components.length];
        boolean open = true;
        for (int i = 0; i < components.length; i++) {
            names.add(components[i].getName());
            types.add(components[i].getType());
            accessors[i] = components[i].getAccessor();
            open &= accessors[i].trySetAccessible();
        }
        try {
            RecordMembers members = new RecordMembers(type, names, types, accessors);
            return open && members.constructor.trySetAccessible() ? members : null;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type.getName() + " has no canonical constructor", e);
        }
    }

    @Override
    @Nullable
    Object get(Object instance, int member) throws Refusal {
        try {
            return accessors[member].invoke(instance);
        } catch (ReflectiveOperationException e) {
            throw threw("cannot be read: its accessor", e);
        }
    }

    /** Whether the constructor has kept its arguments, or a copy of those that are lists. It asks no object for its fields. */
    @SuppressWarnings("ReferenceEquality")
    boolean holds(Object instance, @Nullable Object[] components) throws Refusal {
        for (int i = 0; i < components.length; i++) {
            Object held = get(instance, i);
            boolean copied = (held instanceof List<?> copy
                            && components[i] instanceof List<?> given
                            && copy.size() == given.size())
                    || (primitives[i] != null && Objects.equals(held, components[i]));
            if (held != components[i] && !copied) {
                return false;
            }
        }
        return true;
    }

    String cure() {
        return "make " + type.getName() + " an ordinary class";
    }

    Object make(@Nullable Object[] components) throws Refusal {
        try {
            return constructor.newInstance(components);
        } catch (IllegalArgumentException e) {
            throw new Refusal("has values that do not fit the components of " + type.getName(), e);
        } catch (ReflectiveOperationException e) {
            throw threw("cannot be built: the constructor of " + type.getName(), e);
        }
    }
}
