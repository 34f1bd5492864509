// R2RML (W3C Recommendation, 27 September 2012): the triples maps of a mapping graph.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "rdf/document.hpp"
#include "syntax/obda_target.hpp"

namespace starql::syntax::r2rml {

constexpr std::string_view defaultGraph = "http://www.w3.org/ns/r2rml#defaultGraph";

struct LogicalTable {
    std::string query;  ///< For `rr:tableName`, one that selects all columns.
    bool isView = false;
    Span span;
};

/// A term map as a term of a target, whose spans refer to the document.
struct TermMap {
    TargetTerm term;
    bool isTemplate = false;
};

struct JoinCondition {
    Placeholder child;
    Placeholder parent;
};

struct Reference {
    std::size_t parent = 0;  ///< Index into `Document::maps`.
    std::vector<JoinCondition> conditions;
    Span span;
};

struct PredicateObjectMap {
    std::vector<TermMap> predicates;
    std::vector<TermMap> objects;
    std::vector<Reference> references;
    std::vector<TermMap> graphs;
};

struct TriplesMap {
    std::string name;  ///< Its IRI; for a blank node, `_:map` and its number in the document.
    Span span;
    LogicalTable table;
    TermMap subject;
    std::vector<TermMap> graphs;
    std::vector<PredicateObjectMap> properties;  ///< The first is that of `rr:class`, if any.
    std::vector<Placeholder> inverseColumns;     ///< Those that its inverse expressions name.
    std::optional<Placeholder> time;             ///< From `<urn:starql:timeColumn>`.
};

struct Document {
    std::shared_ptr<const std::string> text;
    std::string base;  ///< For generated IRIs: the one given, else the document's own, else empty.
    std::vector<TriplesMap> maps;
    Warnings warnings;
};

/// Throws for every fault that shows without the database, with a line, a column and the name of
/// the triples map.
Document parse(std::string text, rdf::Format format, std::string_view base);

/// Runs `body`, and gives its errors a position in `document` and the name of a triples map.
template <typename Body>
decltype(auto) blaming(const Document& document, const TriplesMap& map, Body body) {
    try {
        return locatingErrors(*document.text, body);
    } catch (Error& error) {
        error.diagnostic().context = fmt::format("mapping \"{}\"", map.name);
        throw;
    }
}

/// Where an offset into the query of a view lies in the document, as nearly as its syntax shows.
Span spanInQuery(const Document& document, const LogicalTable& table, std::size_t offset);

/// Term maps can be shared and combined, so a short document can stand for an enormous mapping.
class Allowance {
public:
    /// Counts one more item with so many bytes of text, and throws 54000 at the limit.
    void charge(std::size_t bytes);

private:
    std::size_t used_ = 0;
};

}  // namespace starql::syntax::r2rml
