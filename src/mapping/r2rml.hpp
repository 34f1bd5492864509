// R2RML as targets and sources, so that nothing after loading knows the difference from .obda.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "syntax/obda_passage.hpp"
#include "syntax/obda_target.hpp"
#include "syntax/r2rml.hpp"

namespace starql::mapping {

/// What the host's analyser says of a query.
struct Outline {
    std::string subquery;  ///< Its text in a form that can stand between parentheses.
    std::vector<std::string> columns;
};

/// Throws unless the query is a valid source; the span of the error, if any, refers to the query.
using Outliner = std::function<Outline(const std::string& query)>;

/// The triples of a triples map, or those of one of its referencing object maps with a join.
struct TranslatedMap {
    std::string name;
    syntax::Target target;  ///< Uses only the standard prefixes.
    syntax::Passage source;
    std::optional<std::string> timeColumn;  ///< An exact name.
    /// The source is a joint query: its FROM has two subqueries, the child's and the parent's.
    bool joint = false;
};

/// A triples map that yields no triples is checked and left out. Errors, and all that later arise
/// in the passages, have a position in the document.
std::vector<TranslatedMap> translate(const syntax::r2rml::Document& document,
                                     const Outliner& outline);

}  // namespace starql::mapping
