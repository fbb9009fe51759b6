package io.jmpi.jni;

/** The calls on an epoll set and an eventfd that messages may cause. Only once {@link Jni#unavailable} has returned null. */
public final class Epoll {
    private Epoll() {}

    /** {@code epoll_ctl}, with a token that is not negative. Returns whether it succeeded. */
    public static native boolean control(int epoll, int operation, int descriptor, int events, int token);

    /** Returns the token of one event, or -1 if none came. */
    public static native int await(int epoll, int millis);

    /** Makes an eventfd readable. */
    public static native void signal(int descriptor);

    /** Reads an eventfd that does not block. */
    public static native void clear(int descriptor);
}
