#include "algebra/unfolding/unknown_names.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "algebra/unfolding/knowledge.hpp"
#include "base/misspelling.hpp"

namespace starql::algebra::unfolding {
namespace {

/// Local names count first, since a wrong namespace is one mistake however long it is.
std::string nearest(const std::string& name, const std::set<std::string>& known) {
    std::string best;
    std::pair<std::size_t, std::size_t> least;
    for (const std::string& other : known) {
        const std::pair distance(editDistance(localName(name), localName(other)),
                                 editDistance(name, other));
        if (best.empty() || distance < least) {
            best = other;
            least = distance;
        }
    }
    return best;
}

Diagnostic warningOf(std::string_view kind, const std::string& name, std::set<std::string> known) {
    Diagnostic warning{
        .code = ErrorCode::UndefinedObject,
        .message = fmt::format("no mapping, graph or axiom supplies {} <{}>", kind, name),
        .detail = "A pattern that uses it never matches."};
    known.erase(name);
    if (!known.empty()) {
        warning.hint = fmt::format("The nearest known {} is <{}>.", kind, nearest(name, known));
    }
    return warning;
}

const rdf::Term* asIri(const rdf::Argument& argument) {
    const auto* term = std::get_if<rdf::Term>(&argument);
    return term != nullptr && term->kind == rdf::TermKind::Iri ? term : nullptr;
}

bool reads(const Script& script, const std::string& stream) {
    return std::ranges::any_of(script.queries, [&](const Query& query) {
        return query.timing.once || std::ranges::count(query.sources, stream, &Source::name) > 0;
    });
}

}  // namespace

UnknownNames::UnknownNames(const Model& model, const Script& script)
    : script_(&script), tbox_(tboxOf(model, {})), stated_(assertionsOf(model)) {
    for (const mapping::Mapping& mapping : model.mappings) {
        // An RDF stream supplies every name.
        if (!mapping.ofRdfStream || reads(script, mapping.name)) {
            stated_.add(mapping);
        }
    }
}

void UnknownNames::check(const Pattern& pattern, Warnings& warnings) {
    for (const rdf::TriplePattern& triple : pattern.triples) {
        const rdf::Term* predicate = asIri(triple.predicate);
        const bool isClass = predicate != nullptr && mapping::isType(*predicate);
        const rdf::Term* term = isClass ? asIri(triple.object) : predicate;
        if (term == nullptr || !checked_.emplace(isClass, term->text).second) {
            continue;
        }
        const std::string& name = term->text;
        if (isClass ? stated(mapping::membersOf(name)) || promisedClass(name)
                    : stated(mapping::pairsOf(name)) || isPromised(tbox_, name)) {
            continue;
        }
        warnings.push_back(isClass ? warningOf("class", name, stated_.classes(tbox_))
                                   : warningOf("property", name, stated_.properties(tbox_)));
        warnings.back().span = pattern.span;
    }
}

bool UnknownNames::stated(const rdf::TriplePattern& triple) const {
    return std::ranges::any_of(mapping::rulesFor(tbox_, triple), [&](const mapping::Rule& rule) {
        const auto satisfies = [&](const rdf::TriplePattern& constructed) {
            return rule.premise.mayHoldOf(constructed);
        };
        const auto constructs = [&](const Query& query) {
            return std::ranges::any_of(query.constructed, satisfies);
        };
        const mapping::StatedTriples::Matches matches = stated_.find(rule.premise);
        return !matches.mapped.empty() || !matches.asserted.empty() ||
               std::ranges::any_of(script_->queries, constructs);
    });
}

bool UnknownNames::promisedClass(const std::string& name) const {
    const std::set<ontology::Concept> below = tbox_.conceptsBelow(name);
    return std::ranges::any_of(tbox_.promises(), [&](const ontology::Promise& promise) {
        const ontology::Successor& successor = promise.successor;
        return below.contains(some(successor.role.inverted())) ||
               std::ranges::any_of(successor.classes, [&](const std::string& each) {
                   return below.contains(ontology::namedClass(each));
               });
    });
}

}  // namespace starql::algebra::unfolding
