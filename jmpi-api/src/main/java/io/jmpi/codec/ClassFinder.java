package io.jmpi.codec;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads classes without initialising them. It remembers the loader of the thread that made it, as another may decode. */
final class ClassFinder {
    private final @Nullable ClassLoader[] loaders;

    ClassFinder(@Nullable ClassLoader preferred) {
        this(preferred, Thread.currentThread().getContextClassLoader(), ClassFinder.class.getClassLoader());
    }

    private ClassFinder(@Nullable ClassLoader... loaders) {
        this.loaders = loaders;
    }

    /** One that searches the loaders of these classes too. */
    ClassFinder alsoIn(Class<?>... types) {
        return new ClassFinder(
                Stream.concat(Arrays.stream(loaders), Stream.of(types).map(Class::getClassLoader))
                        .distinct()
                        .toArray(ClassLoader[]::new));
    }

    @Nullable
    Class<?> find(String name) {
        for (ClassLoader loader : loaders) {
            Class<?> found = loader == null ? null : findIn(loader, name);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable Class<?> findIn(ClassLoader loader, String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
