#include "rdf/triple_store.hpp"

#include <algorithm>
#include <span>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/interrupt.hpp"

namespace starql::rdf {
namespace {

struct ByTerm {
    std::size_t operator()(const Term* term) const {
        return boost::hash_value(std::tie(term->text, term->datatype, term->language));
    }
    bool operator()(const Term* left, const Term* right) const { return *left == *right; }
};

constexpr auto cancellableLess = [](const auto& left, const auto& right) {
    checkInterrupt();
    return left < right;
};

}  // namespace

TripleStore::TripleStore(const std::vector<Triple>& triples) {
    boost::unordered_flat_map<const Term*, std::uint32_t, ByTerm, ByTerm> indexes;
    for (const Triple& triple : triples) {
        checkInterrupt();
        for (const Term* term : {&triple.subject, &triple.predicate, &triple.object}) {
            if (indexes.try_emplace(term).second) {
                terms_.push_back(*term);
            }
        }
    }
    terms_.shrink_to_fit();
    std::ranges::sort(terms_, cancellableLess);
    for (std::uint32_t index = 0; index < terms_.size(); ++index) {
        indexes.at(&terms_[index]) = index;
    }
    triples_.reserve(triples.size());
    for (const Triple& triple : triples) {
        checkInterrupt();
        triples_.push_back({indexes.at(&triple.predicate), indexes.at(&triple.object),
                            indexes.at(&triple.subject)});
    }
    std::ranges::sort(triples_, cancellableLess);
    triples_.erase(std::unique(triples_.begin(), triples_.end()), triples_.end());
}

std::vector<TripleView> TripleStore::find(const Term* predicate, const Term* object) const {
    std::span<const Entry> matches = triples_;
    const std::array wanted{predicate, object};
    for (std::size_t place = 0; place < wanted.size() && wanted.at(place) != nullptr; ++place) {
        const auto termOf = [&](const Entry& entry) -> const Term& {
            return terms_[entry.at(place)];
        };
        matches = {std::ranges::lower_bound(matches, *wanted.at(place), {}, termOf),
                   std::ranges::upper_bound(matches, *wanted.at(place), {}, termOf)};
    }
    std::vector<TripleView> found;
    found.reserve(matches.size());
    for (const Entry& entry : matches) {
        found.push_back({&terms_[entry[2]], &terms_[entry[0]], &terms_[entry[1]]});
    }
    return found;
}

}  // namespace starql::rdf
