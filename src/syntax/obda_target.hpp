// The target of a mapping: Turtle-like statements with `{column}` placeholders.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "rdf/term.hpp"
#include "rdf/vocabulary.hpp"
#include "syntax/obda_passage.hpp"

namespace starql::syntax {

struct Placeholder {
    std::string name;
    bool quoted = false;  ///< `{"Name"}`, which is matched exactly.
    Span span;
};

/// The text `fixed[0] columns[0] fixed[1] ... fixed[n]`, with prefixes expanded and escapes
/// decoded.
struct TargetTerm {
    rdf::TermKind kind = rdf::TermKind::Iri;
    std::vector<std::string> fixed{""};
    std::vector<Placeholder> columns;
    std::string datatype;  ///< Of every literal but a bare `{column}`.
    std::string language;
    Span span;

    /// Whether it is one placeholder and nothing else.
    [[nodiscard]] bool isColumn() const {
        return columns.size() == 1 && fixed[0].empty() && fixed[1].empty();
    }
};

struct TargetTriple {
    TargetTerm subject;
    TargetTerm predicate;
    TargetTerm object;
    std::optional<TargetTerm> graph;  ///< From `GRAPH name { ... }`.
};

struct Target {
    Passage passage;  ///< What all spans refer to.
    std::vector<TargetTriple> triples;
    std::optional<Placeholder> time;  ///< From `GRAPH {column} { ... }`, which holds all triples.
};

/// `prefixes` are all that it may use. Errors have a line and a column in the passage's document.
Target parseTarget(Passage passage, const rdf::Prefixes& prefixes);

}  // namespace starql::syntax
