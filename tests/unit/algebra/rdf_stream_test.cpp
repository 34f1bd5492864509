#include "mapping/rdf_stream.hpp"

#include <regex>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "algebra/plant.hpp"
#include "algebra/print.hpp"
#include "mapping/stated_triples.hpp"

namespace starql::algebra {
namespace {

using sql::ColumnType;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

class RdfStream : public testing::Test, public Plant {
protected:
    RdfStream() {
        query().sources.clear();
        addStream("pushed");
    }

    void addStream(const std::string& name, std::optional<Diagnostic> failure = std::nullopt) {
        const notation::TablePointer table =
            notation::table(name, {notation::text("subject"),
                                   notation::text("predicate"),
                                   notation::text("object"),
                                   {"ts", ColumnType::TimestampTz, true, "time"}});
        model.streams.push_back(
            {.name = name, .relation = table->relation, .timeColumn = "ts", .holdsRdf = true});
        map(mapping::rdfStreamMapping(name, notation::Source({table}).yields("e:s e:p e:o").source,
                                      std::move(failure)));
        query().sources.push_back({.name = name});
    }

    /// What each statement asks of its rows, other than their time.
    std::vector<std::string> conditions() {
        unfold();
        const std::regex noise(
            R"re(^.* WHERE t1."ts" >= \$1 AND t1."ts" <= \$2 AND |t1\."(\w+)"|::text| ORDER BY .*)re");
        std::vector<std::string> texts;
        texts.reserve(script.reads.size());
        for (const Read& read : script.reads) {
            texts.push_back(std::regex_replace(read.sql, noise, "$1"));
        }
        return texts;
    }
};

TEST_F(RdfStream, ConstantsBecomeTheConditionsOfOneStatement) {
    ask("?o e:unit celsius, ?o e:value ?v, e:hall e:has ?o", "v");
    EXPECT_THAT(conditions(), ElementsAre("(predicate = '<e:unit>' AND object = '\"celsius\"' OR "
                                          "predicate = '<e:value>' OR "
                                          "subject = '<e:hall>' AND predicate = '<e:has>')"));
}

TEST_F(RdfStream, MergedStreamsAreNotMultiplied) {
    constexpr std::size_t streams = 8;
    std::vector<std::string> triples;
    for (std::size_t i = 0; i < streams; ++i) {
        triples.push_back(fmt::format("?o{0} e:by e:{0}, ?o{0} e:of ?p, ?o{0} e:value ?v{0}", i));
        if (i > 0) {
            addStream(fmt::format("pushed{}", i));
        }
    }
    ask(fmt::to_string(fmt::join(triples, ", ")), "p");
    unfold();
    EXPECT_THAT(script.reads, SizeIs(streams));
    std::vector<std::string> scans =
        notation::split(toString(query().root, query().variables), '\n');
    std::erase_if(scans, [](const auto& line) { return line.find("Scan") == std::string::npos; });
    EXPECT_THAT(scans, SizeIs(3 * streams * streams));
}

TEST_F(RdfStream, OneEvaluationReadsTheTableOnce) {
    query().sources.clear();
    query().timing.once = true;
    ask("?x a e:Pump, ?x e:feeds ?y, ?y e:feeds ?z", "z");
    unfold();
    ASSERT_THAT(script.reads, SizeIs(1));
    EXPECT_THAT(script.reads[0].sql, Not(HasSubstr("t2")));
}

TEST_F(RdfStream, OnlyIndividualsAreInARange) {
    axiom(ontology::SubClass{ontology::some({"e:by", true}), "e:Observer"});
    ask("?x a e:Observer", "x");
    EXPECT_THAT(conditions(),
                ElementsAre(HasSubstr("(object NOT LIKE '\"%') AND predicate = '<e:by>'")));
}

TEST_F(RdfStream, AHierarchyBecomesLists) {
    for (const char* property : {"e:p", "e:q"}) {
        axiom(ontology::SubClass{ontology::some({property}), "e:Sensor"});
    }
    axiom(ontology::SubClass{ontology::some({"e:r", true}), "e:Sensor"});
    ask("?x a e:System", "x");
    EXPECT_THAT(
        conditions(),
        Contains(fmt::format("((object IN ('<e:Sensor>', '<e:System>')) AND predicate = '<{}>' OR "
                             "(object NOT LIKE '\"%') AND predicate = '<e:r>' OR "
                             "(predicate IN ('<e:p>', '<e:q>')))",
                             rdf::type)));
}

TEST_F(RdfStream, NoLiteralIsASubject) {
    ask("5 e:value ?v", "v");
    EXPECT_THAT(conditions(), SizeIs(0));
}

TEST_F(RdfStream, SuppliesAnyNameToThoseWhoReadIt) {
    ask("?o e:valeu ?v", "v");
    const Script reading = script;
    query().sources = {{.name = "readings"}};
    unfold();
    EXPECT_THAT(warnings, SizeIs(1));

    script = reading;
    warnings.clear();
    unfold();
    EXPECT_THAT(warnings, SizeIs(0));
}

TEST_F(RdfStream, AFailureConcernsOnlyThoseWhoReadIt) {
    ask("?o e:value ?v", "v");
    const Script other = script;
    addStream("gone", Diagnostic{.message = "no table"});
    EXPECT_THAT([&] { unfold(); }, testing::ThrowsMessage<Error>("no table"));
    script = other;
    EXPECT_THAT(conditions(), ElementsAre("predicate = '<e:value>'"));
}

TEST(SpelledShape, MeetsEveryShapeOfAKindThatItCanHold) {
    const mapping::TermMap column{.fixed = {"", ""}, .columns = {0}};
    const mapping::TermShape iris({rdf::TermKind::Iri, {"e:", ""}, {0}}, {ColumnType::Integer});
    const mapping::TermShape blanks({rdf::TermKind::Blank, {"", ""}, {0}}, {ColumnType::Text});
    const mapping::TermShape numbers(column, {ColumnType::Double});
    for (const auto& [type, meetsBlanks, meetsNumbers] : {std::tuple(ColumnType::Term, true, true),
                                                          {ColumnType::IndividualTerm, true, false},
                                                          {ColumnType::IriTerm, false, false}}) {
        const mapping::TermShape spelled(column, {type});
        EXPECT_TRUE(iris.overlaps(spelled));
        EXPECT_EQ(spelled.overlaps(blanks), meetsBlanks);
        EXPECT_EQ(numbers.overlaps(spelled), meetsNumbers);
        EXPECT_EQ(spelled.admits(notation::term("5")), meetsNumbers);
        EXPECT_FALSE(mapping::givesOnly(spelled, {std::string(rdf::xsd::string)}));
    }
}

}  // namespace
}  // namespace starql::algebra
