#include "mapping/vocabulary.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "mapping/notation.hpp"

namespace starql::mapping {
namespace {

TEST(Vocabulary, ListsDirectAndInferredSuppliers) {
    const notation::Source pumps({notation::table("pumps", {notation::integer("id")})});
    const std::vector<Mapping> mappings{pumps.yields("e:{id} e:at e:site"),
                                        pumps.yields("e:{id} e:serial {id}")};
    const std::vector<rdf::Triple> assertions{notation::triple("e:x a e:Spare")};
    const ontology::Ontology ontology{
        .axioms = {ontology::SubClass{ontology::some({"e:at", true}), "e:Site"}},
        .classes = {"e:Site", "e:Unused"}};
    const std::vector ontologies{&ontology};

    std::vector<std::string> lines;
    StatedTriples stated;
    stated.add(assertions);
    for (const auto& entry : vocabulary(ontology::TBox(ontologies), mappings, std::move(stated))) {
        lines.push_back(fmt::format("{}|{}|{}|{}", entry.iri, toString(entry.kind), entry.datatype,
                                    fmt::join(entry.mappings, ",")));
    }
    EXPECT_THAT(lines, testing::ElementsAre(
                           "e:Site|class||e:{id} e:at e:site", "e:Spare|class||",
                           "e:Unused|class||", "e:at|object property||e:{id} e:at e:site",
                           "e:serial|data property|http://www.w3.org/2001/XMLSchema#integer|"
                           "e:{id} e:serial {id}"));
}

}  // namespace
}  // namespace starql::mapping
