// Tree-witness rewriting, after Kikot, Kontchakov and Zakharyaschev, "Conjunctive query answering
// with OWL 2 QL" (KR 2012).
#pragma once

#include <vector>

#include "ontology/atom.hpp"
#include "ontology/branch.hpp"
#include "ontology/reasoner.hpp"

namespace starql::ontology {

/// The branches that match among named individuals exactly where `cluster` matches at all. The
/// atoms of a cluster are connected through existential variables. New ones are added to `nodes`.
std::vector<Branch> rewriteCluster(const Atoms& cluster, Nodes& nodes, Reasoner& reasoner);

}  // namespace starql::ontology
