// The part of the model that one query sees.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "algebra/model.hpp"
#include "algebra/script.hpp"
#include "algebra/unfolding/branch.hpp"
#include "algebra/variables.hpp"
#include "mapping/stated_triples.hpp"
#include "ontology/tbox.hpp"

namespace starql::algebra::unfolding {

/// The ontologies of these names together; all of them if there is no name.
ontology::TBox tboxOf(const Model& model, std::span<const std::string> names);

/// Those of all graphs and ontologies.
mapping::StatedTriples assertionsOf(const Model& model);

/// Whether an axiom promises a pair of the property, in either direction.
bool isPromised(const ontology::TBox& tbox, std::string_view property);

/// What it is made from must outlive it, and it must outlive its branches.
class Knowledge {
public:
    Knowledge(const Model& model, const Script& script, const Query& query,
              const ontology::TBox& tbox, std::optional<Graph> graph);

    /// As in `Pattern`.
    [[nodiscard]] const std::optional<Graph>& graph() const { return graph_; }

    /// The ways in which a triple can be entailed about named individuals. Assertions are projected
    /// on `needed`, which holds only variables of the triple.
    [[nodiscard]] std::vector<Branch> branchesOf(const rdf::TriplePattern& triple,
                                                 const VariableSet& needed) const;

    /// The rows of a source that yield any triple.
    [[nodiscard]] std::vector<Branch> rowsOfSource(std::size_t source) const;

private:
    [[nodiscard]] bool sees(const std::string& staticData) const;
    void add(const mapping::Mapping& mapping);
    void addMapped(const mapping::MappedTriple& triple, Branch branch,
                   std::vector<Branch>& branches) const;
    [[nodiscard]] Stamp stampFor(const mapping::Mapping& mapping, std::size_t time,
                                 std::size_t source) const;

    const Model* model_;
    const Script* script_;
    const Query* query_;
    const ontology::TBox* tbox_;
    std::optional<Graph> graph_;
    std::vector<std::size_t> sources_;
    mapping::StatedTriples stated_;
    std::map<std::string, std::vector<std::size_t>> sourcesByStream_;
};

}  // namespace starql::algebra::unfolding
