package io.jmpi.compat.mpj;

import io.jmpi.MpiException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Runs a program's {@code main} as MPJ Express does: with the rank, the size and a device name before its arguments. */
public final class Starter {
    private Starter() {}

    /** Takes the name of the main class, and then the program's arguments. */
    public static void main(String[] args) {
        if (args.length == 0) {
            System.err.println("jmpi: name the main class after " + Starter.class.getName());
            System.exit(2);
        }
        Method main;
        io.jmpi.Comm world;
        Class<?> program;
        try {
            program = Class.forName(args[0].replace('/', '.'), false, ClassLoader.getSystemClassLoader());
            main = mainOf(program);
            world = Membership.world();
        } catch (ClassNotFoundException e) {
            throw exit("there is no class " + args[0] + " on the class path");
        } catch (NoSuchMethodException e) {
            throw exit("the class " + args[0] + " has no main method");
        } catch (MpiException | LinkageError e) {
            throw exit(args[0] + " cannot start: " + e);
        }
        Thread.UncaughtExceptionHandler runtime = Thread.currentThread().getUncaughtExceptionHandler();
        String[] arguments = new String[args.length + 2];
        arguments[0] = Integer.toString(world.rank());
        arguments[1] = Integer.toString(world.size());
        arguments[2] = "jmpi";
        System.arraycopy(args, 1, arguments, 3, args.length - 1);
        try {
            invoke(program, main, arguments);
        } catch (InvocationTargetException e) {
            endJob(world, runtime, e.getCause() == null ? e : e.getCause());
        } catch (ReflectiveOperationException | LinkageError e) {
            endJob(world, runtime, e);
        }
    }

    /** Prefers the form with arguments, as the {@code java} command does. */
    private static Method mainOf(Class<?> program) throws NoSuchMethodException {
        Method bare = null;
        for (Class<?> type = program; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!method.getName().equals("main") || Modifier.isPrivate(method.getModifiers())) {
                    continue;
                }
                if (method.getParameterCount() == 1 && method.getParameterTypes()[0] == String[].class) {
                    return method;
                }
                if (bare == null && method.getParameterCount() == 0) {
                    bare = method;
                }
            }
        }
        if (bare == null) {
            throw new NoSuchMethodException("main");
        }
        return bare;
    }

    private static void invoke(Class<?> program, Method main, String[] arguments) throws ReflectiveOperationException {
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = program.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    /** The runtime's handler returns only where no launcher started the process, which other threads may keep alive. */
    private static void endJob(io.jmpi.Comm world, Thread.UncaughtExceptionHandler runtime, Throwable failure) {
        runtime.uncaughtException(Thread.currentThread(), failure);
        world.abort(1);
    }

    private static IllegalStateException exit(String reason) {
        System.err.println("jmpi: " + reason);
        System.exit(1);
        return new IllegalStateException(reason);
    }
}
