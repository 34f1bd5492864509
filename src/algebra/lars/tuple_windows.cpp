#include "algebra/lars/tuple_windows.hpp"

#include "algebra/lars/declared.hpp"

namespace starql::algebra::lowering::lars {
namespace {

std::size_t widestStream(const Predicates& predicates) {
    std::size_t widest = 0;
    for (const Predicate* predicate : predicates.streams()) {
        widest = std::max(widest, predicate->arity);
    }
    return widest;
}

/// The columns of the query of stream atoms.
std::vector<Variable> withoutPoint(const StreamAtom& atom) {
    const std::vector<Variable> all = atom.all();
    return {all.begin() + 1, all.end()};
}

/// Equal atoms of one point are one, which stands where the first does. A query of its own finds
/// these point by point, so that a window over all the past need not remember them.
std::size_t addStreamAtomQuery(Setting& setting) {
    Lowering lowering(setting);
    const StreamAtom atom(lowering);
    const Variable anyOrder = lowering.newVariable("order");
    std::vector<Variable> columns = withoutPoint(atom);
    columns.front() = anyOrder;
    Node rows{.operation = Union{}};
    for (const Predicate* predicate : setting.predicates.streams()) {
        Body body(lowering);
        const Variable order = body.newVariable("order");
        const std::vector<Variable> arguments = lowering.newVariables(predicate->arity, "argument");
        if (predicate->origin) {
            addDeclared(*predicate, *predicate->origin, arguments,
                        {.reach = {0, 0}, .order = order}, body);
        }
        std::vector<Expression> values = valuesOf(arguments);
        values.insert(values.begin(), {valueOf(order), number(predicate->number)});
        rows.inputs.push_back(std::move(body).finish(columns, std::move(values)));
    }
    const Group first{{columns.begin() + 1, columns.end()},
                      {{atom.order, {AggregateFunction::Min, {valueOf(anyOrder)}}}}};
    return std::move(lowering).finish(over(first, std::move(rows)), withoutPoint(atom));
}

/// Whether its atoms depend on a variable of the rule.
bool isCorrelated(const Cut& cut) {
    const auto based = [](Point point) { return point.base.has_value(); };
    const View& outer = cut.outer;
    return based(cut.time) || std::ranges::any_of(outer.firsts, based) ||
           std::ranges::any_of(outer.lasts, based) || (outer.cut && isCorrelated(*outer.cut));
}

/// One side of a window, for all predicates or for one.
struct Part {
    Side side = Side::Back;
    const Predicate* predicate = nullptr;
    std::vector<std::size_t> positions;
};

std::vector<Part> partsOf(const TupleWindow& window, const Predicates& predicates) {
    std::vector<Part> parts;
    for (const Side side : {Side::Back, Side::Forward}) {
        if (side == Side::Forward && window.forward == 0) {
            break;
        }
        if (window.partitions.empty()) {
            parts.push_back({side});
        }
        for (const Partition& partition : window.partitions) {
            for (const Predicate* predicate : predicates.streams()) {
                checkInterrupt();
                if (predicate->name == partition.predicate) {
                    parts.push_back({side, predicate, partition.positions});
                }
            }
        }
    }
    return parts;
}

/// All the atoms that a part counts, or only the last of them.
Node sliceOf(const Cut& cut, const Part& part, bool onlyLast, const StreamAtom& atom,
             const Body& around) {
    const bool back = part.side == Side::Back;
    const bool correlated = isCorrelated(cut);
    Body body = correlated ? around.nested() : around.isolated();
    addStreamAtoms(cut.outer, cut.timeReach + (back ? Reach{.last = 0} : Reach{.first = 1}), atom,
                   body);
    if (cut.time.base || cut.outer.cut) {
        body.test(binary(back ? Function::LessOrEqual : Function::Greater, valueOf(atom.point),
                         body.expressionOf(cut.time)));
    }
    if (part.predicate != nullptr) {
        body.test(binary(Function::Equal, valueOf(atom.predicate), number(part.predicate->number)));
    }
    const std::int64_t count = back ? cut.window.back : cut.window.forward;
    Slice slice{
        .variables = atom.all(), .offset = onlyLast ? count - 1 : 0, .limit = onlyLast ? 1 : count};
    for (const Variable variable : slice.variables) {
        slice.order.push_back({variable, back});
    }
    VariableSet partition;
    for (const std::size_t position : part.positions) {
        partition.insert(atom.arguments[position - 1]);
    }
    slice.partition = listOf(partition);
    if (correlated) {
        slice.given.emplace();
    }
    return over(std::move(slice), std::move(body).finish());
}

}  // namespace

StreamAtom::StreamAtom(Lowering& lowering)
    : point(lowering.newVariable("point")),
      order(lowering.newVariable("order")),
      predicate(lowering.newVariable("predicate")),
      arguments(lowering.newVariables(widestStream(lowering.predicates()), "argument")) {}

std::vector<Variable> StreamAtom::all() const {
    std::vector<Variable> all = arguments;
    all.insert(all.begin(), {point, order, predicate});
    return all;
}

void addStreamAtoms(const View& view, Reach reach, const StreamAtom& atom, Body& body) {
    Lowering& lowering = body.lowering();
    reach = reach.within(view.cover).within(lowering.ticks().visible());
    if (reach.empty() || lowering.predicates().streams().empty()) {
        body.fail(atom.all());
        return;
    }
    if (view.cut) {
        Node parts{.operation = Union{}};
        for (const Part& part : partsOf(view.cut->window, lowering.predicates())) {
            parts.inputs.push_back(sliceOf(*view.cut, part, false, atom, body));
        }
        body.add(parts.inputs.size() == 1 ? std::move(parts)
                                          : over(Distinct{atom.all()}, std::move(parts)));
        reach = view.cut->outer.cover;
    } else {
        Setting& setting = lowering.setting();
        const std::size_t query =
            setting.streamAtoms ? *setting.streamAtoms : addStreamAtomQuery(setting);
        setting.streamAtoms = query;
        const Variable state = body.newVariable("state");
        const std::size_t source =
            lowering.sourceOver({.name = "stream atoms", .query = query}, reach);
        body.add(Lowering::scanOf(source, withoutPoint(atom), state));
        body.add(Bind{atom.point, body.pointOf(state)});
    }
    body.testEdges(view, {atom.point}, reach);
}

Variable farthestPointOf(const Cut& cut, Side side, Body& body) {
    const StreamAtom atom(body.lowering());
    body.add(over(Optional{.added = {atom.point}},
                  over(Distinct{{atom.point}}, sliceOf(cut, {side}, true, atom, body))));
    return atom.point;
}

}  // namespace starql::algebra::lowering::lars
