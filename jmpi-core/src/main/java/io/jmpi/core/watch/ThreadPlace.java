package io.jmpi.core.watch;

import io.jmpi.core.observe.CallSite;

/** Finds in a thread's stack the program's own line, and the call of jmpi that it makes there. */
final class ThreadPlace {
    private ThreadPlace() {}

    /** Such as {@code thread "main" blocked in recv at Ring.main(Ring.java:9)}. */
    static String of(Thread thread, String doing) {
        String name = thread.getName().isEmpty() ? "#" + thread.threadId() : '"' + thread.getName() + '"';
        String start = "thread " + name + " " + doing;
        String call = "";
        for (StackTraceElement frame : thread.getStackTrace()) {
            String type = frame.getClassName();
            if (CallSite.isJmpi(type)) {
                // Mpi.run closes the session after the program's last line, and that is the call to name.
                if (!call.equals(" in close")) {
                    call = " in " + frame.getMethodName();
                }
            } else if (!CallSite.isJdk(type)) {
                String line = frame.getFileName() == null ? "" : frame.getFileName() + ":" + frame.getLineNumber();
                return start + call + " at " + type + "." + frame.getMethodName() + "(" + line + ")";
            }
        }
        return start + call;
    }
}
