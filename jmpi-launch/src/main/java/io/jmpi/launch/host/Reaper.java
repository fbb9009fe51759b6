package io.jmpi.launch.host;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A shell that ends this host's ranks and removes their files if this JVM dies with no chance to. It sleeps on a pipe
 * that only this process can write, so it needs nothing of the ranks, which may be any program at any stage.
 */
final class Reaper {
    /** In a session of its own, it survives a signal to the launcher's whole process group. */
    private static final String SETSID = "/usr/bin/setsid";

    /** The late rounds catch a rank that was between fork and exec, and so had not got the job's variable yet. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM PIPE USR1 USR2
            job=$1 folder=$2 marker=$3 started='' exited=' ' ranks=''
            shift 3
            while read -r event pid; do
              case $event in
                started) started="$started $pid" ;;
                exited) exited="$exited$pid " ;;
                dismissed) exit ;;
              esac
            done
            for pid in $started; do
              case $exited in *" $pid "*) ;; *) ranks="$ranks $pid" ;; esac
            done
            for round in 1 2 3 4 5 6 7 8 9 10; do
              found=''
              for file in $(grep -lsF -- "$marker" /proc/[0-9]*/environ); do
                file=${file#/proc/}
                found="$found ${file%/environ}"
              done
              living=''
              for pid in $ranks; do
                if [ -r /proc/self/status ]; then
                  grep -qs '^State:.[^Z]' "/proc/$pid/status"
                else
                  kill -0 "$pid" 2>/dev/null
                fi && living="$living $pid"
              done
              ranks=$living
              [ -z "$found$ranks" ] && [ "$round" -gt 2 ] && break
              case $round in
                1 | 2) kill -TERM $found $ranks 2>/dev/null ;;
                3 | 4) ;;
                *) kill -KILL $found $ranks 2>/dev/null ;;
              esac
              sleep 0.1
            done
            for place; do
              for file in "$place/jmpi-$job-"*; do
                case $file in "$place/jmpi-$job-name-"*) ;; *) rm -f -- "$file" 2>/dev/null ;; esac
              done
            done
            rm -rf -- "$folder"
            echo 'jmpiexec: the launcher was killed, so its ranks were ended' >&2
            """;

    private final Process shell;

    /** It {@code speaks} on this process's standard error, and holds that open until it has cleaned up. */
    Reaper(String jobId, Path folder, String marker, List<String> sharedMemoryFolders, boolean speaks)
            throws IOException {
        List<String> arguments = new ArrayList<>(List.of(jobId, folder.toString(), marker));
        arguments.addAll(sharedMemoryFolders);
        shell = shell(SCRIPT, arguments)
                .redirectError(speaks ? Redirect.INHERIT : Redirect.DISCARD)
                .start();
    }

    /** A shell that can outlive this process. */
    static ProcessBuilder shell(String script, List<String> arguments) {
        List<String> command = new ArrayList<>();
        if (new File(SETSID).canExecute()) {
            command.add(SETSID);
        }
        command.addAll(List.of("/bin/sh", "-c", script, "jmpi-reaper"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(Redirect.DISCARD);
        builder.environment().put("PATH", "/usr/bin:/bin:" + System.getenv().getOrDefault("PATH", "/sbin"));
        return builder;
    }

    /** A rank may have cleared its environment, so its id is kept too. */
    void started(long pid) {
        tell("started " + pid);
    }

    /** The id may now be given to a stranger. */
    void exited(long pid) {
        tell("exited " + pid);
    }

    /** Returns once the shell has gone. */
    void dismiss() {
        tell("dismissed");
        try {
            shell.waitFor(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void tell(String line) {
        try {
            OutputStream pipe = shell.getOutputStream();
            pipe.write((line + "\n").getBytes(StandardCharsets.US_ASCII));
            pipe.flush();
        } catch (IOException e) {
            // It has been dismissed or killed, and the job can do without it.
        }
    }
}
