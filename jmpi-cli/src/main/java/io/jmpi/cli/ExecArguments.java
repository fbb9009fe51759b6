package io.jmpi.cli;

import java.util.ArrayList;
import java.util.List;

/** A command line of jmpiexec: programs between colons or in a configfile, and the options of the whole job. */
public final class ExecArguments {
    private final Options job = new Options();
    private final List<String> notices = new ArrayList<>();
    private final List<Section> programs = new ArrayList<>();

    public ExecArguments(String[] args) throws Refusal {
        List<String> words = List.of(args);
        int start = 0;
        for (int i = 0; i <= args.length; i++) {
            if (i == args.length || args[i].equals(":")) {
                programs.add(new OptionReader("", words.subList(start, i), job, notices).read());
                start = i + 1;
            }
        }
        if (job.has(ExecOption.HELP) || job.has(ExecOption.VERSION)) {
            return;
        }
        String configFile = job.value(ExecOption.CONFIG_FILE);
        if (configFile != null) {
            readConfigFile(configFile);
        }
        for (Section program : programs) {
            if (program.words().isEmpty()) {
                throw Refusal.usage(program.where()
                        + (programs.size() > 1 && configFile == null
                                ? "a program must stand on each side of a colon."
                                : "name a program, as in: jmpiexec -n 4 Hello.java.")
                        + OptionReader.SEE_HELP);
            }
        }
    }

    public Options job() {
        return job;
    }

    public List<Section> programs() {
        return programs;
    }

    /** What the user is told before the job starts, such as options without effect. Later steps add to it. */
    public List<String> notices() {
        return notices;
    }

    /** Options on the command line, and on lines without a program, hold for the programs after them. */
    private void readConfigFile(String name) throws Refusal {
        if (programs.size() > 1 || !programs.getFirst().words().isEmpty()) {
            throw Refusal.usage("name the programs in " + name + " or on the command line, not in both");
        }
        Options common = programs.removeFirst().options();
        for (ConfigFile.Line text : ConfigFile.read(name)) {
            Section line = new OptionReader(text.where(), text.words(), job, notices).read();
            if (line.words().isEmpty() && !line.options().has(ExecOption.RANKS)) {
                common = common.followedBy(line.options());
            } else {
                programs.add(new Section(line.where(), common.followedBy(line.options()), line.words()));
            }
        }
        if (job.all(ExecOption.CONFIG_FILE).size() > 1) {
            throw Refusal.usage("a job has one configfile, which cannot name another");
        }
        if (programs.isEmpty()) {
            throw Refusal.usage(name + " names no program");
        }
    }
}
