#include "algebra/lars/results.hpp"

#include "algebra/atom_rows.hpp"
#include "algebra/lars/atoms.hpp"
#include "algebra/lars/rules.hpp"

namespace starql::algebra::lowering::lars {
namespace {

std::vector<Variable> resultColumns(Lowering& lowering) {
    std::size_t widest = 0;
    for (const Predicate* predicate : lowering.predicates().all()) {
        widest = std::max(widest, predicate->shown ? predicate->arity : 0);
    }
    std::vector<Variable> columns = lowering.newVariables(widest, "argument");
    columns.insert(columns.begin(),
                   {lowering.newVariable("answer"), lowering.newVariable("predicate"),
                    lowering.newVariable("at")});
    return columns;
}

/// A row has the time at which its point begins.
std::size_t finish(Node rows, const std::vector<Variable>& columns, Lowering lowering) {
    const Duration stampOffset = 1 - lowering.ticks().tick();
    return std::move(lowering).finish(std::move(rows), columns, stampOffset);
}

/// None if the program has no constraint.
std::optional<Use> defineViolation(const Program& program, Lowering& lowering) {
    Node violated{.operation = Union{}};
    for (const Rule& rule : program.rules) {
        if (!rule.head) {
            violated.inputs.push_back(instancesOf(rule, lowering).finish({}, {}));
        }
    }
    if (violated.inputs.empty()) {
        return std::nullopt;
    }
    return Use{lowering.define({}, std::move(violated))};
}

}  // namespace

std::vector<Expression> shownAs(const Predicate& predicate, std::vector<Expression> values) {
    if (!predicate.dated) {
        values.insert(values.begin(), call(Function::Unbound, {}));
    }
    values.insert(values.begin(), text(predicate.name));
    return values;
}

std::vector<Expression> addAllAtoms(const Predicate& predicate, Body& body) {
    const std::vector<Variable> columns =
        body.lowering().newVariables(predicate.width(), predicate.name + '_');
    addDefined(predicate, columns, body);
    return shownAs(predicate, valuesOf(columns));
}

std::size_t addOnlyAnswer(const Program& program, Lowering lowering) {
    const std::optional<Use> violation = defineViolation(program, lowering);
    const std::vector<Variable> columns = resultColumns(lowering);
    Node rows{.operation = Union{}};
    for (const Predicate* predicate : lowering.predicates().all()) {
        if (predicate->shown) {
            Body body(lowering);
            std::vector<Expression> values = addAllAtoms(*predicate, body);
            values.insert(values.begin(), number(1));
            if (violation) {
                body.add(over(Absent{}, {.operation = *violation}));
            }
            rows.inputs.push_back(std::move(body).finish(columns, std::move(values)));
        }
    }
    if (violation) {
        Body body(lowering);
        body.add(*violation);
        rows.inputs.push_back(std::move(body).finish(columns, {number(0)}));
    }
    return finish(std::move(rows), columns, std::move(lowering));
}

std::size_t addSolvedAnswers(const Program& program, GroundProgram ground, Lowering lowering) {
    const std::vector<Variable> columns = resultColumns(lowering);
    const std::size_t source =
        lowering.sourceOver({.name = "the ground program",
                             .query = ground.query,
                             .solved = static_cast<Answers>(program.answers)},
                            {0, 0});
    return finish(Lowering::scanOf(source, columns, std::nullopt), columns, std::move(lowering));
}

}  // namespace starql::algebra::lowering::lars
