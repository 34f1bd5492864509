// The query whose answers are the violations of negative axioms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "algebra/consistency/supply.hpp"
#include "algebra/script.hpp"
#include "ontology/clashes.hpp"

namespace starql::algebra::consistency {

/// What is wrong with a subject. `first` and `second` are texts.
enum class Fault : std::uint8_t {
    Classes,     ///< It is in the classes `first` and `second`, which may be the same.
    Promise,     ///< It is promised `first`, which cannot be kept.
    Loop,        ///< The property `first` relates it to itself.
    Properties,  ///< The properties `first` and `second` relate it to the object.
    Asymmetry,   ///< Likewise, and the object's violation is the same one.
    Range,       ///< The object is outside the range of the property `first`.
};

/// The columns of the query. Those before `Subject` hold integers, as does an unused `Object`.
enum Column : std::uint8_t { FaultId, AxiomId, FirstId, SecondId, Subject, Object };

/// Numbers the axioms and names that violations mention, so that rows stay small.
class Texts {
public:
    std::size_t idOf(const std::string& text) {
        const auto [entry, isNew] = ids_.try_emplace(text, texts_.size());
        if (isNew) {
            texts_.push_back(&entry->first);
        }
        return entry->second;
    }
    const std::string& operator[](std::size_t id) const { return *texts_.at(id); }

private:
    std::map<std::string, std::size_t> ids_;
    std::vector<const std::string*> texts_;
};

/// What the checks of both scopes start from.
struct Constraints {
    ontology::TBox tbox;
    std::vector<ontology::NegativeAxiom> axioms;
    ontology::Clashes clashes;
};

struct Checks {
    Query query;  ///< Without sources. Its root is a `Union`, whose answers may repeat.
    std::set<std::size_t> axioms;  ///< The ids of those that it checks.
};

/// Throws 54000 if there are too many.
Checks checksOf(const Model& model, const Constraints& constraints, Scope scope, Texts& texts);

}  // namespace starql::algebra::consistency
