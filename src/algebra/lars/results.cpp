#include "algebra/lars/results.hpp"

#include "algebra/atom_rows.hpp"
#include "algebra/lars/atoms.hpp"
#include "algebra/lars/rules.hpp"

namespace starql::algebra::lowering::lars {
namespace {

std::vector<Variable> resultColumns(Translation& translation) {
    std::size_t widest = 0;
    for (const Predicate* predicate : translation.predicates().all()) {
        widest = std::max(widest, predicate->shown ? predicate->arity : 0);
    }
    std::vector<Variable> columns = translation.newVariables(widest, "argument");
    columns.insert(columns.begin(),
                   {translation.newVariable("answer"), translation.newVariable("predicate"),
                    translation.newVariable("at")});
    return columns;
}

/// A row has the time at which its point begins.
std::size_t finish(Node rows, const std::vector<Variable>& columns, Translation translation) {
    const Duration stampOffset = 1 - translation.ticks().tick();
    return std::move(translation).finish(std::move(rows), columns, stampOffset);
}

/// None if the program has no constraint.
std::optional<Use> defineViolation(const Program& program, Translation& translation) {
    Node violated{.operation = Union{}};
    for (const Rule& rule : program.rules) {
        if (!rule.head) {
            violated.inputs.push_back(instancesOf(rule, translation).finish({}, {}));
        }
    }
    if (violated.inputs.empty()) {
        return std::nullopt;
    }
    return Use{translation.define({}, std::move(violated))};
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
        body.translation().newVariables(predicate.width(), predicate.name + '_');
    addDefined(predicate, columns, body);
    return shownAs(predicate, valuesOf(columns));
}

std::size_t addOnlyAnswer(const Program& program, Translation translation) {
    const std::optional<Use> violation = defineViolation(program, translation);
    const std::vector<Variable> columns = resultColumns(translation);
    Node rows{.operation = Union{}};
    for (const Predicate* predicate : translation.predicates().all()) {
        if (predicate->shown) {
            Body body(translation);
            std::vector<Expression> values = addAllAtoms(*predicate, body);
            values.insert(values.begin(), number(1));
            if (violation) {
                body.add(over(Absent{}, {.operation = *violation}));
            }
            rows.inputs.push_back(std::move(body).finish(columns, std::move(values)));
        }
    }
    if (violation) {
        Body body(translation);
        body.add(*violation);
        rows.inputs.push_back(std::move(body).finish(columns, {number(0)}));
    }
    return finish(std::move(rows), columns, std::move(translation));
}

std::size_t addSolvedAnswers(const Program& program, GroundProgram ground,
                             Translation translation) {
    const std::vector<Variable> columns = resultColumns(translation);
    const std::size_t source =
        translation.sourceOver({.name = "the ground program",
                                .query = ground.query,
                                .solved = static_cast<Answers>(program.answers)},
                               {0, 0});
    return finish(Translation::scanOf(source, columns, std::nullopt), columns,
                  std::move(translation));
}

}  // namespace starql::algebra::lowering::lars
