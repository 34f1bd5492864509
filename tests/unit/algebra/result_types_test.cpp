#include "algebra/result_types.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "algebra/library.hpp"
#include "algebra/plant.hpp"

namespace starql::algebra {
namespace {

using testing::ElementsAre;

class ResultTypes : public testing::Test, public Plant {
protected:
    ResultTypes() { map(notation::Source({readings}).yields("e:obs/{id} e:load {load}")); }

    Expression value(const std::string& name) { return valueOf(variable(name)); }

    /// Of the variables with these letters.
    std::vector<ResultType> typesOf(const std::string& letters) {
        for (const char letter : letters) {
            query().columns.push_back({.variable = variable({letter})});
        }
        unfold();
        return resultTypes(script);
    }
};

TEST_F(ResultTypes, FollowTheMappings) {
    ask("?o e:value ?v, ?o e:load ?l, ?o ?p ?m", "ovlm");
    EXPECT_THAT(typesOf("ovlm"), ElementsAre(ResultType::Text, ResultType::Double,
                                             ResultType::Bigint, ResultType::Mixed));
}

TEST_F(ResultTypes, FollowArithmeticAndAggregates) {
    ask("?o e:value ?v, ?o e:load ?l", "vl");
    query().root.inputs.push_back(
        {Bind{variable("a"), call(Function::Add, {value("l"), value("l")})}});
    query().root.inputs.push_back(
        {Bind{variable("b"), call(Function::Add, {value("l"), value("v")})}});
    const Group group{{variable("a"), variable("b")},
                      {{variable("c"), {AggregateFunction::Count}},
                       {variable("s"), {AggregateFunction::Sum, {value("l")}}},
                       {variable("m"), {AggregateFunction::Max, {value("l")}}}}};
    query().root = over(group, query().root);
    EXPECT_THAT(typesOf("abcsm"),
                ElementsAre(ResultType::Numeric, ResultType::Double, ResultType::Bigint,
                            ResultType::Numeric, ResultType::Bigint));
}

TEST_F(ResultTypes, FollowFunctions) {
    using enum LibraryFunction;
    ask("?o e:value ?v, ?o e:load ?l", "ovl");
    const Expression integer = valueOf(rdf::iri(rdf::xsd::integer));
    const Expression calls[] = {
        call(Str, {value("v")}),           call(StrLen, {value("o")}),
        call(Round, {value("v")}),         call(Cast, {value("l"), integer}),
        call(Cast, {value("v"), integer}), call(StrDt, {value("o"), value("o")}),
    };
    std::string letters;
    for (const Expression& each : calls) {
        letters += static_cast<char>('a' + letters.size());
        query().root.inputs.push_back({Bind{variable({letters.back()}), each}});
    }
    EXPECT_THAT(typesOf(letters),
                ElementsAre(ResultType::Text, ResultType::Bigint, ResultType::Double,
                            ResultType::Bigint, ResultType::Numeric, ResultType::Mixed));
}

TEST_F(ResultTypes, FollowEachPredicateOfACascade) {
    ask("?o e:value ?v, ?o e:load ?l", "ovl");
    query().constructed = triples("?o e:first ?v, ?o e:second ?l");
    startQuery({.name = "earlier", .query = 0});
    ask("?o e:first ?x, ?o e:second ?y", "oxy");
    EXPECT_THAT(typesOf("oxy"),
                ElementsAre(ResultType::Text, ResultType::Double, ResultType::Bigint));
}

}  // namespace
}  // namespace starql::algebra
