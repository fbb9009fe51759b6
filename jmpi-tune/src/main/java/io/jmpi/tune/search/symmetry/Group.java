package io.jmpi.tune.search.symmetry;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A group of permutations, small enough to list. Immutable. */
public final class Group {
    private static final int LARGEST_ORDER = 1024;

    private final List<Permutation> generators;
    private final List<Permutation> elements;

    private Group(List<Permutation> generators, List<Permutation> elements) {
        this.generators = generators;
        this.elements = elements;
    }

    public static Group trivial(int routers) {
        return new Group(List.of(), List.of(Permutation.identity(routers)));
    }

    /** The identity comes first. */
    public List<Permutation> elements() {
        return elements;
    }

    public int order() {
        return elements.size();
    }

    /** The group that this and one more element generate; null if it is too large or gains an unacceptable element. */
    @Nullable
    Group with(Permutation added, Predicate<Permutation> acceptable) {
        Set<Permutation> known = new HashSet<>(elements);
        if (known.contains(added)) {
            return this;
        }
        List<Permutation> moreGenerators = new ArrayList<>(generators);
        moreGenerators.add(added);
        List<Permutation> closure = new ArrayList<>(elements);
        for (int next = 0; next < closure.size(); next++) {
            for (Permutation generator : next < order() ? List.of(added) : moreGenerators) {
                Permutation product = generator.after(closure.get(next));
                if (known.add(product)) {
                    if (closure.size() == LARGEST_ORDER || !acceptable.test(product)) {
                        return null;
                    }
                    closure.add(product);
                }
            }
        }
        return new Group(moreGenerators, closure);
    }

    /** A random subgroup of at least this order, or the whole group. */
    public Group subgroup(int leastOrder, SplittableRandom random) {
        if (leastOrder >= order()) {
            return this;
        }
        Group subgroup = new Group(List.of(), List.of(elements.getFirst()));
        while (subgroup.order() < leastOrder) {
            // Powers have small orders, which random elements seldom have.
            Permutation element = elements.get(random.nextInt(order())).power(1 + random.nextInt(4));
            Group larger = subgroup.with(element, _ -> true);
            subgroup = larger == null ? this : larger;
        }
        return subgroup;
    }

    /** One element g of each right coset Hg of a subgroup H. Their inverses stand for the left cosets. */
    public List<Permutation> cosets(Group subgroup) {
        Set<Permutation> covered = new HashSet<>();
        List<Permutation> chosen = new ArrayList<>();
        for (Permutation element : elements) {
            if (!covered.contains(element)) {
                chosen.add(element);
                subgroup.elements.forEach(member -> covered.add(member.after(element)));
            }
        }
        return chosen;
    }
}
