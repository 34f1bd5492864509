#include "algebra/unfold.hpp"

#include <regex>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "algebra/plant.hpp"
#include "algebra/print.hpp"

namespace starql::algebra {
namespace {

using notation::Source;
using ontology::namedClass;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

class Unfold : public testing::Test, public Plant {
protected:
    /// The statements, without what all of them have in common.
    std::vector<std::string> reads() {
        if (script.rewritings.empty()) {
            unfold();
        }
        const std::regex common(
            R"("public"\.|"|t1\.| t1(?!\.)| WHERE t1."ts" >= \$1 AND t1."ts" <= \$2| ORDER BY .*)");
        std::vector<std::string> texts;
        texts.reserve(script.reads.size());
        for (const Read& read : script.reads) {
            texts.push_back(std::regex_replace(read.sql, common, ""));
        }
        return texts;
    }

    std::string tree() {
        reads();
        return toString(query().root.inputs.front(), query().variables);
    }
};

TEST_F(Unfold, ReadsTheStreamOnceAndJoinsOnItsKey) {
    model.graphs["g"] = rdf::TripleStore({notation::triple("e:TC260 a e:Sensor")});
    ask("?x a e:System, ?o e:by ?x", "x");
    ask("?p e:by ?x, ?p e:value ?y", "ixy");
    EXPECT_EQ(tree(),
              "Distinct (?x)\n"
              "  Join\n"
              "    Scan read 0 of source 0 (?sensor = {0})\n"
              "    Scan read 1 (?x = <e:{0}>, ?sensor = {1})\n");
    EXPECT_THAT(reads(), ElementsAre("SELECT ts, sensor, value FROM readings",
                                     "SELECT name, id FROM sensors"));
    EXPECT_THAT(script.reads[0].mappings, SizeIs(2));
}

TEST_F(Unfold, WhatIsCertainlyTrueCostsNothing) {
    axiom(ontology::Existential{namedClass("e:Pump"), {{"e:in"}, {"e:Plant"}}});
    model.graphs["g"] = rdf::TripleStore({notation::triple("e:p1 a e:Pump")});
    map(Source({sensors}).yields("e:{name} a e:Pump"));
    ask("?o e:value ?y, ?p e:in ?q, ?q a e:Plant", "y");
    EXPECT_EQ(tree(), "Scan read 0 of source 0 (?y = {0})\n");
    EXPECT_THAT(warnings, SizeIs(0));
}

TEST_F(Unfold, ImpliedTriplesChangeNothing) {
    axiom(ontology::SubClass{ontology::some({"e:by"}), "e:Observation"});
    axiom(ontology::Existential{namedClass("e:System"), {{"e:on"}, {"e:Platform"}}});
    axiom(ontology::Existential{namedClass("e:Platform"), {{"e:in"}, {"e:Deployment"}}});
    map(Source({sensors}).yields("e:{name} e:on e:{kind}"));
    ask("?x a e:System, ?o e:by ?x", "ox");
    ask("?x a e:System, ?o e:by ?x, ?s e:on ?p, ?p e:in ?d, ?o a e:Observation, ?p a e:Platform, "
        "?d a e:Deployment",
        "ox");
    const std::string plain = tree();
    EXPECT_EQ(toString(query().root.inputs.back(), query().variables), plain);
}

TEST_F(Unfold, WithoutAKeyRowsAreJoinedInTheAlgebra) {
    readings->keys.clear();
    map(Source({readings}).yields("e:obs/{id} e:load {load}"));
    ask("?o e:value ?y, ?o e:load ?z", "iyz");
    EXPECT_THAT(tree(), HasSubstr("Join"));
    EXPECT_THAT(reads(), ElementsAre("SELECT ts, value, id, load FROM readings"));
    EXPECT_THAT(query().root.inputs[0].inputs[0].inputs[1].as<Scan>()->present, ElementsAre(2));
}

TEST_F(Unfold, DeclaredKeysEliminateSelfJoins) {
    readings->keys.clear();
    model.mappings = {Source({readings}).unique("id").yields("e:obs/{id} e:value {value}"),
                      Source({readings}).unique("id").yields("e:obs/{id} e:load {load}")};
    ask("?o e:value ?y, ?o e:load ?z", "iyz");
    EXPECT_THAT(reads(), ElementsAre("SELECT ts, value, load FROM readings AND load IS NOT NULL"));
}

TEST_F(Unfold, AKeyWithTheTimeHoldsWithinAStateButNotABucket) {
    readings->keys = {{2, 1}};
    map(Source({readings}).yields("e:s{sensor} e:v {value}"));
    map(Source({readings}).yields("e:s{sensor} e:l {load}"));
    ask("?x e:v ?y, ?x e:l ?z", "iyz");
    Script bucketed = script;
    EXPECT_EQ(tree(), "Scan read 0 of source 0 in ?i (?y = {0}, ?z = {1})\n");
    script = bucketed;
    query().timing.buckets = Grid{0, oneSecond};
    EXPECT_THAT(tree(), HasSubstr("Join"));
}

TEST_F(Unfold, AForeignKeySparesItsParentUnlessRowsAreHidden) {
    ask("?o e:by ?x", "o");
    const Script original = script;
    EXPECT_THAT(reads(), ElementsAre("SELECT ts, id FROM readings"));
    script = original;
    sensors->rowSecurity = true;
    EXPECT_THAT(reads(), Contains("SELECT id FROM sensors"));
}

TEST_F(Unfold, LargeTablesStayInTheStatement) {
    sensors->estimatedRows = 1e6;
    ask("?o e:by ?x", "x");
    EXPECT_THAT(reads(),
                ElementsAre("SELECT ts, t2.name FROM readings, sensors t2 AND sensor = t2.id"));
}

TEST_F(Unfold, ConstantsBecomeConditions) {
    ask("?o e:by e:it%27s, ?o e:value ?y", "y");
    EXPECT_THAT(reads(), ElementsAre("SELECT ts, value FROM readings AND sensor = (SELECT id FROM "
                                     "sensors WHERE name = 'it''s'::text)"));
}

TEST_F(Unfold, PrunesWhatCannotMatch) {
    for (const char* text : {"e:obs/017 e:value ?y", "e:obs/x e:value ?y", "?o e:value 5",
                             "?o e:value ?y, ?o a e:Sensor"}) {
        ask(text, "");
    }
    EXPECT_THAT(reads(), SizeIs(0));
}

TEST_F(Unfold, DifferingConditionsBecomeColumnsAndGuardComputations) {
    map(Source({readings})
            .where("{load} <> 0")
            .computing(notation::integer("share", false), "100 / {load}")
            .yields("e:obs/{id} e:share {share}"));
    map(Source({readings}).where("{value} > 90").yields("e:obs/{id} a e:Hot"));
    ask("?o e:share ?y", "y");
    ask("?p a e:Hot", "");
    EXPECT_THAT(reads(),
                ElementsAre("SELECT ts, (load <> 0), CASE WHEN (load <> 0) THEN (100 / load) END, "
                            "(value > 90) FROM readings AND ((load <> 0) OR (value > 90))"));
}

TEST_F(Unfold, ClassesAndPropertiesMayComeFromDataAndVariables) {
    map(Source({sensors}).yields("e:{name} a e:{kind}"));
    axiom(ontology::SubClass{namedClass("e:Gauge"), "e:Meter"});
    axiom(ontology::SubRole{{"e:by", true}, {"e:made"}});
    model.ontologies["o"].properties["e:made"];
    ask("?x ?p e:obs/7", "xp");
    ask("?z a e:Meter", "z");
    EXPECT_THAT(tree(), HasSubstr("Values (?p) 1 rows"));
    EXPECT_THAT(reads(),
                AllOf(Contains(HasSubstr("id = 7")),
                      Contains(AllOf(HasSubstr("kind = 'Gauge'"), HasSubstr("kind = 'Meter'")))));
}

TEST_F(Unfold, TermsThatDoNotDecomposeAreCompared) {
    map(Source({sensors}).yields("e:{name}-{kind} a e:Tag"));
    ask("e:a-b-c a e:Tag", "");
    EXPECT_THAT(tree(), HasSubstr("Filter sameTerm(?term, <e:a-b-c>)"));
}

TEST_F(Unfold, StaticFactsHoldInEveryState) {
    ask("?x a e:System", "ix");
    EXPECT_EQ(tree(),
              "Join\n"
              "  States ?i\n"
              "    Scan read 0 of source 0 in ?i ()\n"
              "  Scan read 1 (?x = <e:{0}>)\n");
    EXPECT_THAT(toString(sql::extentOf(query().sources[0].facts)),
                AllOf(HasSubstr("readings"), Not(HasSubstr("sensors"))));
}

TEST_F(Unfold, SeesOnlyWhatTheQueryNames) {
    model.graphs["g"] = rdf::TripleStore({notation::triple("e:TC260 a e:Sensor")});
    query().staticData = {"g"};
    query().sources.clear();
    ask("?x a e:System", "x");
    ask("?o e:value ?y", "y");
    EXPECT_EQ(tree(), "Values (?x) 1 rows\n");
    EXPECT_THAT(reads(), SizeIs(0));
}

TEST_F(Unfold, SourcesAndQueriesShareAStatement) {
    query().sources.push_back({.name = "readings"});
    ask("?o e:value ?y", "y");
    startQuery({.name = "readings"});
    ask("?o e:value ?y", "y");
    EXPECT_THAT(reads(), SizeIs(1));
    EXPECT_THAT(script.queries[0].root.inputs[0].inputs, SizeIs(2));
}

TEST_F(Unfold, ReadsAnEarlierQuery) {
    query().constructed = triples("?x a e:Sensor, ?x e:peak ?y");
    startQuery({.name = "peaks", .query = 0});
    query().staticData = {"none"};
    ask("?x a e:System", "ix");
    EXPECT_THAT(tree(), AllOf(HasSubstr("Scan query of source 0 in ?i (?x = {0}"),
                              HasSubstr("<e:Sensor>"), Not(HasSubstr("Union"))));
}

TEST_F(Unfold, ManyAlternativesAreJoinedAsUnions) {
    for (int i = 0; i < 20; ++i) {
        const auto table = notation::table(fmt::format("t{}", i),
                                           {notation::integer("x"), notation::integer("y")});
        map(Source({table}).yields("e:{x} e:next e:{y}"));
    }
    ask("?a e:next ?b, ?b e:next ?c, ?c e:next ?d", "ad");
    EXPECT_THAT(reads(), SizeIs(20));
    EXPECT_THAT(query().root.inputs[0].inputs[0].inputs, SizeIs(3));
}

TEST_F(Unfold, WarnsOnceWithTheNearestName) {
    ask("?x a e:Sensr, ?o e:by ?x, ?z a e:Sensr", "x");
    unfold();
    ASSERT_THAT(warnings, SizeIs(1));
    EXPECT_EQ(warnings[0].message, "no mapping, graph or axiom supplies class <e:Sensr>");
    EXPECT_EQ(warnings[0].hint, "The nearest known class is <e:Sensor>.");
}

}  // namespace
}  // namespace starql::algebra
