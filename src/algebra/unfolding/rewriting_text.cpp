#include "algebra/unfolding/rewriting_text.hpp"

#include <vector>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/overloaded.hpp"
#include "mapping/inference.hpp"

namespace starql::algebra::unfolding {
namespace {

std::string abbreviated(const rdf::Term& term, const rdf::Prefixes& prefixes) {
    if (mapping::isType(term)) {
        return "a";
    }
    for (const auto& [prefix, space] : prefixes) {
        if (term.kind == rdf::TermKind::Iri && term.text.starts_with(space) &&
            term.text.find_first_of("/#", space.size()) == std::string::npos) {
            return prefix + ':' + term.text.substr(space.size());
        }
    }
    return toString(term);
}

std::string describe(const ontology::ConjunctiveQuery& query, const rdf::VariableNames& variables,
                     const rdf::Prefixes& prefixes) {
    const auto text = [&](const rdf::Argument& argument) {
        return match(
            argument, [&](Variable variable) { return '?' + variables[variable]; },
            [&](const rdf::Term& term) { return abbreviated(term, prefixes); });
    };
    std::vector<std::string> atoms;
    for (const auto& [subject, predicate, object] : query.triples) {
        checkInterrupt();
        atoms.push_back(fmt::format("{} {} {}", text(subject), text(predicate), text(object)));
    }
    for (const auto& [variable, value] : query.equalities) {
        atoms.push_back(fmt::format("{} = {}", text(variable), text(value)));
    }
    return fmt::format("{{ {} }}", fmt::join(atoms, " . "));
}

}  // namespace

std::string describeRewriting(const Pattern& pattern, std::span<const ontology::Alternatives> parts,
                              const rdf::VariableNames& variables, const rdf::Prefixes& prefixes) {
    std::vector<std::string> conjuncts;
    for (const ontology::Alternatives& part : parts) {
        std::vector<std::string> alternatives;
        for (const ontology::ConjunctiveQuery& alternative : part) {
            alternatives.push_back(describe(alternative, variables, prefixes));
        }
        const std::string text = fmt::to_string(fmt::join(alternatives, " UNION "));
        conjuncts.push_back(parts.size() > 1 && part.size() > 1 ? "{ " + text + " }" : text);
    }
    return fmt::format("{} => {}", describe({pattern.triples}, variables, prefixes),
                       fmt::join(conjuncts, " "));
}

}  // namespace starql::algebra::unfolding
