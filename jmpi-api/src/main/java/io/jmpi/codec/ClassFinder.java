package io.jmpi.codec;

import org.jspecify.annotations.Nullable;

/** Loads classes without initialising them. It remembers the loader of the thread that made it, as another may decode. */
final class ClassFinder {
    private final @Nullable ClassLoader[] loaders;

    ClassFinder(@Nullable ClassLoader preferred) {
        loaders = new @Nullable ClassLoader[] {
            preferred, Thread.currentThread().getContextClassLoader(), ClassFinder.class.getClassLoader()
        };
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
