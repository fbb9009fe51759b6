/**
 * All of jmpi's runtime. A program requires only {@code io.jmpi}, which finds the rest as services; naming this module
 * brings them into an image that jlink makes.
 */
module io.jmpi.all {
    requires transitive io.jmpi;
    requires io.jmpi.collectives;
    requires io.jmpi.fabric;
    requires io.jmpi.profile;
    requires io.jmpi.trace;
}
