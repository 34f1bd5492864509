#include "rdf/triple_store.hpp"

#include <gtest/gtest.h>

#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

std::string textOf(const std::vector<TripleView>& triples) {
    std::string text;
    for (const TripleView& triple : triples) {
        text += triple[0]->text + triple[1]->text + triple[2]->text + ' ';
    }
    return text;
}

TEST(TripleStore, FindsEachTripleOnceByPredicateAndObject) {
    const Term p = iri("p");
    const Term q = iri("q");
    const Term x = iri("x");
    const Term word = literal("x", xsd::string);
    const TripleStore store({{iri("b"), q, x},
                             {iri("a"), p, word},
                             {iri("c"), p, x},
                             {iri("b"), q, x},
                             {iri("a"), p, x},
                             {p, q, p}});
    EXPECT_EQ(store.size(), 5U);
    EXPECT_EQ(textOf(store.find()), "apx cpx apx pqp bqx ");
    EXPECT_EQ(textOf(store.find(&q)), "pqp bqx ");
    EXPECT_EQ(textOf(store.find(&p, &x)), "apx cpx ");
    EXPECT_EQ(textOf(store.find(&p, &word)), "apx ");
    EXPECT_EQ(textOf(store.find(&q, &word)), "");
    EXPECT_EQ(textOf(store.find(&x)), "");
    EXPECT_EQ(textOf(TripleStore().find(&p, &x)), "");
}

}  // namespace
}  // namespace starql::rdf
