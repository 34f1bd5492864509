// A pool on a budget, and a short notation for its values.
#pragma once

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "base/budget.hpp"
#include "engine/term_pool.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::engine {

/// Writes a literal as `int:5` or `@en:text`, an IRI as `iri:text`, a blank node as `_:label`, and
/// unbound as nothing.
class ValueFixture : public testing::Test {
public:
    static rdf::Term term(std::string_view notation) {
        const std::string_view type = notation.substr(0, notation.find(':'));
        const std::string_view text = notation.substr(type.size() + 1);
        if (type == "iri" || type == "_") {
            return type == "iri" ? rdf::iri(text) : rdf::blank(text);
        }
        return type.starts_with('@')
                   ? rdf::languageLiteral(text, type.substr(1))
                   : rdf::literal(text, std::string(rdf::xsdNamespace).append(type));
    }

    Value value(std::string_view notation) {
        return notation.empty() ? Value() : pool.fromTerm(term(notation));
    }

    [[nodiscard]] std::string show(const Value& shown) const {
        return shown.bound() ? rdf::toString(pool.toTerm(shown)) : "unbound";
    }

    testing::AssertionResult is(const Value& actual, std::string_view expected) {
        if (actual == value(expected)) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << show(actual) << " is not " << expected;
    }

    Budget budget{std::size_t{1} << 30};
    Account memory{budget, "test"};
    TermPool pool{&memory, {"http://x/", "http://x/1", "http://a/"}};
};

}  // namespace starql::engine
