#include "algebra/advice/possible_terms.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/interrupt.hpp"

namespace starql::algebra::advice {
namespace {

bool isConjunctive(const Node& node) {
    return node.as<Join>() != nullptr || node.as<Distinct>() != nullptr;
}

std::optional<mapping::TermShape> shapeOf(Variable variable, const Scan& scan,
                                          std::span<const Read> reads) {
    const auto output = std::ranges::find(scan.outputs, variable, &ScanOutput::variable);
    if (output == scan.outputs.end() || !scan.read) {
        return std::nullopt;
    }
    std::vector<sql::ColumnType> types;
    for (const std::size_t column : output->term.columns) {
        types.push_back(reads[*scan.read].columns.at(column));
    }
    return mapping::TermShape(output->term, std::move(types));
}

}  // namespace

bool isEmpty(const Node& node) {
    checkInterrupt();
    if (node.as<Union>() != nullptr) {
        return std::ranges::all_of(node.inputs, isEmpty);
    }
    return isConjunctive(node) && std::ranges::any_of(node.inputs, isEmpty);
}

bool needsStream(const Node& node) {
    checkInterrupt();
    if (const auto* scan = node.as<Scan>()) {
        return scan->source.has_value();
    }
    if (node.as<Union>() != nullptr) {
        return std::ranges::all_of(node.inputs, needsStream);
    }
    return isConjunctive(node) && std::ranges::any_of(node.inputs, needsStream);
}

std::optional<PossibleTerms> PossibleTerms::of(Variable variable, const Node& node,
                                               std::span<const Read> reads) {
    checkInterrupt();
    PossibleTerms terms;
    if (const auto* scan = node.as<Scan>()) {
        if (auto shape = shapeOf(variable, *scan, reads)) {
            terms.shapes_.push_back(std::move(*shape));
        }
    } else if (const auto* values = node.as<Values>()) {
        const auto column = static_cast<std::size_t>(
            std::ranges::find(values->variables, variable) - values->variables.begin());
        for (std::size_t row = 0; column < values->variables.size() && row < values->rows.size();
             ++row) {
            checkInterrupt();
            terms.constants_.insert(values->rows[row][column]);
        }
    }
    for (const Node& input : node.inputs) {
        std::optional<PossibleTerms> part = of(variable, input, reads);
        if (isConjunctive(node) && part) {
            return part;
        }
        if (node.as<Union>() != nullptr) {
            if (!part) {
                return std::nullopt;
            }
            std::ranges::move(part->shapes_, std::back_inserter(terms.shapes_));
            terms.constants_.merge(part->constants_);
        }
    }
    const bool unknown = terms.shapes_.empty() && terms.constants_.empty();
    return unknown ? std::nullopt : std::optional(std::move(terms));
}

bool PossibleTerms::admitsConstantOf(const PossibleTerms& other) const {
    return std::ranges::any_of(other.constants_, [&](const rdf::Term& term) {
        checkInterrupt();
        return constants_.contains(term) ||
               std::ranges::any_of(shapes_, [&](const auto& shape) { return shape.admits(term); });
    });
}

bool PossibleTerms::meets(const PossibleTerms& other) const {
    const auto overlapsOther = [&](const mapping::TermShape& shape) {
        checkInterrupt();
        return std::ranges::any_of(other.shapes_,
                                   [&](const auto& each) { return shape.overlaps(each); });
    };
    return std::ranges::any_of(shapes_, overlapsOther) || admitsConstantOf(other) ||
           other.admitsConstantOf(*this);
}

std::string PossibleTerms::example() const {
    if (shapes_.empty()) {
        return rdf::toString(*constants_.begin());
    }
    const mapping::TermShape& shape = shapes_.front();
    if (shape.isSpelled()) {
        return "<...>";
    }
    const mapping::TermMap term = shape.over({});
    return rdf::toString({.kind = term.kind,
                          .text = fmt::to_string(fmt::join(term.fixed, "...")),
                          .datatype = shape.datatype(),
                          .language = term.language});
}

std::optional<std::string> Agreement::add(const Node& node, std::span<const Variable> outputs,
                                          std::span<const Read> reads,
                                          const rdf::VariableNames& names) {
    for (const Variable variable : outputs) {
        std::optional<PossibleTerms> terms = PossibleTerms::of(variable, node, reads);
        if (!terms) {
            continue;
        }
        for (auto [earlier, end] = known_.equal_range(variable); earlier != end; ++earlier) {
            if (!terms->meets(*earlier->second)) {
                return fmt::format(
                    "?{} must be both like {} and like {}. Terms match only if they are the same, "
                    "so check the templates and datatypes of the mappings.",
                    names[variable], earlier->second->example(), terms->example());
            }
        }
        known_.emplace(variable, std::make_shared<const PossibleTerms>(std::move(*terms)));
    }
    return std::nullopt;
}

}  // namespace starql::algebra::advice
