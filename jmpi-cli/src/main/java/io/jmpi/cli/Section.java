package io.jmpi.cli;

import java.util.List;

/**
 * One of a job's programs, as it was typed.
 *
 * @param where its file and line as the start of a message, or nothing on the command line
 * @param words the program and its arguments
 */
public record Section(String where, Options options, List<String> words) {}
