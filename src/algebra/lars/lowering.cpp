#include "algebra/lars/lowering.hpp"

#include "base/indexes.hpp"

namespace starql::algebra::lowering::lars {

Lowering::Lowering(Setting& setting)
    : setting_(&setting), query_{.timing = setting.ticks.timing()} {}

Variable Lowering::newVariable(std::string name) {
    spend();
    return query_.variables.add(std::move(name));
}

std::vector<Variable> Lowering::newVariables(std::size_t count, const std::string& name) {
    std::vector<Variable> variables;
    variables.reserve(count);
    while (variables.size() < count) {
        variables.push_back(newVariable(name + std::to_string(variables.size() + 1)));
    }
    return variables;
}

std::size_t Lowering::sourceOver(Source stream, Reach reach) {
    stream.window = ticks().windowOver(reach);
    const std::size_t index = indexOf(query_.sources, stream);
    if (index == query_.sources.size()) {
        query_.sources.push_back(std::move(stream));
    }
    return index;
}

Node Lowering::scanOf(std::size_t source, const std::vector<Variable>& columns,
                      std::optional<Variable> state) {
    Scan scan{.source = source, .state = state};
    for (const Variable variable : columns) {
        scan.outputs.push_back({variable, mapping::ownTerm(scan.outputs.size())});
    }
    return {.operation = std::move(scan)};
}

std::size_t Lowering::define(std::vector<Variable> variables, Node node) {
    with_.definitions.push_back(std::move(variables));
    definitions_.push_back(std::move(node));
    return definitions_.size() - 1;
}

std::size_t Lowering::finish(Node result, const std::vector<Variable>& columns,
                             Duration stampOffset) && {
    // A stream that no rule reads still has a say in the timeline.
    for (const Predicate* predicate : predicates().streams()) {
        const Source& stream = predicate->stream;
        if (std::ranges::count(query_.sources, stream.name, &Source::name) == 0) {
            sourceOver(stream, {0, 0});
        }
    }
    for (const Variable variable : columns) {
        query_.columns.push_back({query_.variables[variable], variable});
    }
    definitions_.push_back(std::move(result));
    query_.root = {std::move(with_), std::move(definitions_)};
    query_.timing.stampOffset = stampOffset;
    return setting_->cascade.add(std::move(query_), setting_->clock);
}

}  // namespace starql::algebra::lowering::lars
