package io.jmpi.tune.topology;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names such as torus:8x8, Torus8x8 and fat-tree(4,3): a family, then numbers with any usual separators. */
final class NetworkNames {
    static final String EXAMPLES =
            "switch:8, ring:16, mesh:4x4, torus:8x8, hypercube:64, octagon, spidergon:16, petersen, heawood,"
                    + " kautz:36, random:64,4,1, fattree:4,3";

    private static final Pattern NAME =
            Pattern.compile("([a-z][a-z _-]{0,30})[:=( ]{0,3}(\\d[\\dx\u00d7*,:_ -]{0,200})?\\)?");

    private NetworkNames() {}

    /** Empty if this is no family's name; an exception if it is, with unfit numbers. */
    static Optional<Wiring> parse(String name) {
        Matcher matcher = NAME.matcher(name.strip().toLowerCase(Locale.ROOT));
        if (!matcher.matches()) {
            return Optional.empty();
        }
        int[] numbers = matcher.group(2) == null
                ? new int[0]
                : Arrays.stream(matcher.group(2).split("\\D+"))
                        .mapToInt(NetworkNames::number)
                        .toArray();
        return build(matcher.group(1).replaceAll("[ _-]", ""), numbers);
    }

    private static Optional<Wiring> build(String family, int[] n) {
        return Optional.ofNullable(
                switch (family) {
                    case "switch" -> Families.oneSwitch(counted(n, 1, 1, "switch:HOSTS")[0]);
                    case "ring" -> Families.grid(counted(n, 1, 1, "ring:ROUTERS"), true);
                    case "mesh" -> Families.grid(counted(n, 1, 16, "mesh:4x4, with up to 16 sides"), false);
                    case "torus" -> Families.grid(counted(n, 1, 16, "torus:8x8, with up to 16 sides"), true);
                    case "hypercube" -> Families.hypercube(counted(n, 1, 1, "hypercube:ROUTERS")[0]);
                    case "spidergon" -> Families.spidergon(counted(n, 1, 1, "spidergon:ROUTERS")[0]);
                    case "octagon" -> fixed(n, Families.spidergon(8));
                    case "petersen" -> fixed(n, Families.petersen());
                    case "heawood" -> fixed(n, Families.heawood());
                    case "kautz" ->
                        counted(n, 1, 2, "kautz:ROUTERS or kautz:DEGREE,DIAMETER").length == 1
                                ? Families.kautz(n[0])
                                : Families.kautz(n[0], n[1]);
                    case "fattree" ->
                        counted(n, 1, 2, "fattree:HOSTS or fattree:ARITY,LEVELS").length == 1
                                ? Families.fatTree(n[0])
                                : Families.fatTree(n[0], n[1]);
                    case "random", "randomregular" -> {
                        int seed = counted(n, 2, 3, "random:ROUTERS,DEGREE or random:ROUTERS,DEGREE,SEED").length == 3
                                ? n[2]
                                : 1;
                        yield RandomRegular.of(n[0], n[1], seed);
                    }
                    default -> null;
                });
    }

    private static int number(String digits) {
        Families.require(digits.length() <= 9, digits + " is too large");
        return Integer.parseInt(digits);
    }

    private static int[] counted(int[] numbers, int least, int most, String form) {
        Families.require(numbers.length >= least && numbers.length <= most, "write " + form);
        return numbers;
    }

    private static Wiring fixed(int[] numbers, Wiring wiring) {
        Families.require(
                numbers.length == 0 || (numbers.length == 1 && numbers[0] == wiring.hostRouters()),
                "this network always has " + wiring.hostRouters() + " routers");
        return wiring;
    }
}
