"""Random models of one larger constraint and a few small ones. They fail in ways that smaller models cannot."""

from modeling.constraints import flat
from tests.solvers.constraint.flat_models import ints, model_of


class _Knot:
    def __init__(self, random):
        self.random, self.domains = random, []

    def new(self, count, low, high, least=2):
        """Decisions, some of them with holes."""
        for _ in range(count):
            values = range(low, high + 1)
            size = self.random.randint(min(least, len(values)), len(values))
            self.domains.append(sorted(self.random.sample(values, size)))
        return ints(range(len(self.domains) - count, len(self.domains)))

    def amounts(self, count, low, high, unknown=1):
        """The first few are unknown, and the others constants. They come shuffled."""
        known = [self.number(low, high) for _ in range(count - unknown)]
        variables = [*self.new(unknown, low, high), *(self.new(1, value, value)[0] for value in known)]
        return ints(self.random.sample(variables, count))

    def number(self, low, high):
        return self.random.randint(low, high)

    def weights(self, count):
        return self.random.choices([-3, -2, -1, 1, 1, 2], k=count)

    def rule(self, kind):
        new, amounts, number = self.new, self.amounts, self.number
        match kind:
            case "at most" | "equal":
                relation = "<=" if kind == "at most" else "=="
                return flat.Linear(ints([new(4, -2, 3)]), ints([self.weights(4)]), relation, ints([number(-3, 3)]))
            case "comparison":
                inputs = tuple(new(3, -2, 4).tolist())
                return flat.Comparison(inputs, tuple(self.weights(3)), self.random.choice(["<=", "=="]), number(-3, 3))
            case "element":
                return flat.Element((*new(1, 0, 3, 3).tolist(), *amounts(4, 0, 4, number(0, 3)).tolist()))
            case "extremum":
                return flat.Extremum(tuple(new(3, 0, 5).tolist()), largest=self.random.random() < 0.5)
            case "product":
                return flat.Product(tuple(new(2, number(-2, 1), 6, 4).tolist()))
            case "absolute":
                return flat.Absolute(tuple(new(1, -7, 7, 7).tolist()))
            case "table":
                rows = {(number(0, 4), number(0, 4), number(0, 4)) for _ in range(25)}
                return flat.Table(new(3, 0, 4, 4), ints(sorted(rows)))
            case "all different":
                return flat.AllDifferent(new(5, 0, number(4, 5)), ints([0, 0, 0, 0, number(0, 1)]))
            case "inverse":
                return flat.Inverse(new(3, 0, 2, 3), new(3, 0, 2, 3))
            case "circuit" | "subcircuit":
                return (flat.Circuit if kind == "circuit" else flat.Subcircuit)(new(5, 0, 4, 3))
            case "routes":
                return flat.Routes(new(4, 0, 4, 3))
            case "no overlap":
                return flat.NoOverlap(new(4, 0, 7, 3), amounts(4, 1, 3, number(0, 1)))
            case "optional":
                return flat.OptionalNoOverlap(new(3, 0, 4), amounts(3, 1, 3), amounts(3, 0, 1, 3))
            case "cumulative":
                durations, demands = amounts(4, 0, 4, number(0, 1)), amounts(4, 1, 3, number(0, 1))
                return flat.Cumulative(new(4, 0, 5), durations, demands, int(amounts(1, 3, 4, number(0, 1))[0]))
            case "rectangles":
                sizes = amounts(3, 1, 3, 0), amounts(3, 1, 2)
                return flat.NoOverlap2D(new(3, 0, 3), new(3, 0, 1), *sizes, amounts(3, number(0, 1), 1))


KNOTS = [
    *("at most", "equal", "comparison", "element", "extremum", "product", "absolute", "table", "all different"),
    *("inverse", "circuit", "subcircuit", "routes", "no overlap", "optional", "cumulative", "rectangles"),
]


def knot(random, kind):
    draft = _Knot(random)
    rule, domains = draft.rule(kind), draft.domains
    constraints, definitions = [rule], {}
    if isinstance(rule, flat.Definition):
        constraints, definitions = [], {len(domains): rule}
        domains.append(range(2) if kind == "comparison" else range(-12, 37))
    unknown = [variable for variable, domain in enumerate(domains) if len(domain) > 1]
    for _ in range(random.randint(0, 2)):
        pair, relation = ints([random.sample(unknown, 2)]), random.choice(["!=", "<="])
        constraints.append(flat.Linear(pair, ints([[1, -1]]), relation, ints([random.randint(0, 2)])))
    return model_of(domains, constraints, definitions)
