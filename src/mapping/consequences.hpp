// Forward reasoning: all that a TBox entails about the individuals of one triple.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "mapping/inference.hpp"

namespace starql::mapping {

class Consequences {
public:
    explicit Consequences(const ontology::TBox& tbox);
    Consequences(const Consequences&) = delete;
    Consequences& operator=(const Consequences&) = delete;

    /// Visits the triple and its consequences, some perhaps repeatedly. In OWL 2 QL no consequence
    /// about named individuals needs two triples, so these are all of a consistent graph's.
    void visit(const rdf::TripleView& triple,
               const std::function<void(const rdf::TripleView&)>& visitor) const;

private:
    std::vector<Rule> rules_;
    /// By the predicate and the class of their premise, each empty where any will do.
    std::map<std::pair<std::string_view, std::string_view>, std::vector<const Rule*>> index_;
};

}  // namespace starql::mapping
