// The triples that mappings and documents state, found by predicate and class.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "mapping/inference.hpp"
#include "mapping/mapping.hpp"
#include "mapping/term_shape.hpp"

namespace starql::mapping {

struct MappedTerm {
    TermShape shape;
    std::vector<std::size_t> outputs;  ///< Those of the source that fill it.
};

struct MappedTriple {
    const Mapping* mapping = nullptr;
    std::array<MappedTerm, 3> terms;
    std::vector<std::size_t> outputs;  ///< All that the triple needs, those of its graph included.
    /// It counts only for the rows whose graph map, the first, gives the second.
    std::optional<std::pair<MappedTerm, rdf::Term>> graph;
};

/// Whether every valid term of the shape is a value in the range.
bool givesOnly(const TermShape& shape, const ontology::DataRange& range);

/// Whether the triple map has a graph map that may give `graph`.
bool mayBeIn(const rdf::Term& graph, const TripleMap& triple, const Mapping& mapping);

/// Refers to the mappings and assertions that it is given, which must outlive it.
class StatedTriples {
public:
    struct Matches {
        std::vector<const MappedTriple*> mapped;
        std::vector<rdf::TripleView> asserted;
    };

    void add(const Mapping& mapping);
    /// Only the triples that its graph maps put in `graph`.
    void add(const Mapping& mapping, const rdf::Term& graph);
    void add(const rdf::TripleStore& assertions) { asserted_.push_back(&assertions); }
    /// Copies them.
    void add(const std::vector<rdf::Triple>& assertions) { add(copies_.emplace_back(assertions)); }

    [[nodiscard]] const std::deque<MappedTriple>& mapped() const { return mapped_; }

    /// The triple maps that may satisfy the premise, and the assertions that do.
    [[nodiscard]] Matches find(const Premise& premise) const;

    /// The names in these triples and in `tbox`, but none that a mapping takes from its rows.
    [[nodiscard]] std::set<std::string> classes(const ontology::TBox& tbox) const;
    [[nodiscard]] std::set<std::string> properties(const ontology::TBox& tbox) const;

private:
    /// A predicate and, for `rdf:type`, a class. Each is empty where it depends on the row.
    using Heading = std::pair<std::string, std::string>;

    void add(MappedTriple triple);
    /// Those of the mapped triples and of the assertions.
    [[nodiscard]] std::set<Heading> allHeadings() const;

    std::deque<MappedTriple> mapped_;
    std::map<Heading, std::vector<const MappedTriple*>> headings_;
    std::vector<const rdf::TripleStore*> asserted_;
    std::deque<rdf::TripleStore> copies_;
};

}  // namespace starql::mapping
