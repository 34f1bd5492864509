// Warnings about classes and properties that are probably misspelt.
#pragma once

#include <set>
#include <string>

#include "algebra/model.hpp"
#include "algebra/script.hpp"
#include "mapping/stated_triples.hpp"
#include "ontology/tbox.hpp"

namespace starql::algebra::unfolding {

/// Judges by the whole model and script, whichever part of them a query chooses to see. But an RDF
/// stream may supply any name, so it counts only if the script reads it. Both must outlive it.
class UnknownNames {
public:
    UnknownNames(const Model& model, const Script& script);

    /// Warns of each name in the pattern that nothing can supply, once for the script.
    void check(const Pattern& pattern, Warnings& warnings);

private:
    [[nodiscard]] bool stated(const rdf::TriplePattern& triple) const;
    [[nodiscard]] bool promisedClass(const std::string& name) const;

    const Script* script_;
    ontology::TBox tbox_;
    mapping::StatedTriples stated_;
    std::set<std::pair<bool, std::string>> checked_;  ///< Whether it is a class, and its IRI.
};

}  // namespace starql::algebra::unfolding
