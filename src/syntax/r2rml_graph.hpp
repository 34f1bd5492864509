// A mapping graph by resource and property, with the checks on how often a property may occur.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "rdf/document.hpp"
#include "syntax/r2rml.hpp"

namespace starql::syntax::r2rml {

constexpr std::string_view timeColumn = "<urn:starql:timeColumn>";

/// A term, and the place in the document that mentions it.
struct Node {
    const rdf::Term* term = nullptr;
    Span span;

    /// Whether it is the IRI that R2RML calls `name`, as in "rr:Literal".
    [[nodiscard]] bool is(std::string_view name) const;
};

/// Properties are named as in "rr:column", or are `timeColumn`. Errors are 42601 and have a span.
class MappingGraph {
public:
    /// Refers to `graph`, which must outlive it.
    explicit MappingGraph(const rdf::Graph& graph);

    /// The resources that are typed as triples maps or have the properties of one, as written.
    [[nodiscard]] const std::vector<Node>& triplesMaps() const { return triplesMaps_; }

    /// For each property in the namespace of R2RML or starql that means nothing, its first use.
    [[nodiscard]] const std::map<std::string, Span>& unknownProperties() const { return unknown_; }

    std::vector<Node> all(Node resource, std::string_view property);
    std::optional<Node> atMostOne(Node resource, std::string_view property);
    /// The same for a value that must be a literal.
    std::optional<Node> string(Node resource, std::string_view property);

private:
    std::map<std::pair<rdf::Term, std::string>, std::vector<Node>> values_;
    std::vector<Node> triplesMaps_;
    std::map<std::string, Span> unknown_;
    Allowance allowance_;
};

}  // namespace starql::syntax::r2rml
