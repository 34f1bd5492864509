// The entities and expressions that an RDF graph describes ("OWL 2 Mapping to RDF Graphs", 3.2).
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ontology/construct.hpp"
#include "rdf/term.hpp"

namespace starql::ontology {

/// Such as `owl:Class`, for an IRI in the namespace of RDF, RDFS, OWL, XSD or SWRL; else empty.
/// RDF's containers mean nothing to OWL, and count as ordinary classes and properties.
std::string builtInName(const rdf::Term& term);
/// The IRI of such a name.
rdf::Term builtIn(std::string_view name);

/// Whether a triple with this class or property states a fact, and not a part of the ontology.
bool isAssertableClass(const rdf::Term& term);
bool isAssertableProperty(const rdf::Term& term);

/// The expression functions never fail on a graph that is not OWL: they put `malformed` in the
/// place of the fault. They throw 54000 for deep nesting, and if shared nodes unfold too far.
class OwlGraph {
public:
    /// Refers to `triples`.
    explicit OwlGraph(std::span<const rdf::Triple> triples);

    /// Takes note of more triples, and refers to them.
    void add(std::span<const rdf::Triple> triples);

    /// Names are those of `builtInName`. `object` gives the first value, or null.
    [[nodiscard]] const rdf::Term* object(const rdf::Term& subject, std::string_view name) const;
    [[nodiscard]] bool hasType(const rdf::Term& subject, std::string_view name) const;

    [[nodiscard]] bool isDatatype(const rdf::Term& term) const;
    [[nodiscard]] bool isDataProperty(const rdf::Term& term) const;
    [[nodiscard]] bool isDeclaredProperty(const rdf::Term& term) const;
    [[nodiscard]] bool isAnnotationProperty(const rdf::Term& term) const;

    /// A class expression, a data range or a property expression.
    Construct expression(const rdf::Term& node);
    std::vector<Construct> expressions(const rdf::Term& list);
    /// The members of a list, taken as plain terms.
    std::vector<Construct> terms(const rdf::Term& list);
    /// What `node` is as a union, intersection, complement or enumeration, if it is one.
    std::optional<Construct> combination(const rdf::Term& node);

private:
    struct Description {
        std::map<std::string, const rdf::Term*, std::less<>> objects;
        std::set<std::string, std::less<>> types;
    };

    Construct describe(const rdf::Term& node);
    Construct restriction(const rdf::Term& node, const rdf::Term& property);
    Construct datatypeRestriction(const rdf::Term& node, const rdf::Term& datatype);
    Construct counted(const rdf::Term& term);

    std::map<rdf::Term, Description> descriptions_;
    std::set<rdf::Term> unfinished_;
    int depth_ = 0;
    std::size_t allowance_;
};

}  // namespace starql::ontology
