// A small plant to unfold queries against.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "algebra/model.hpp"
#include "algebra/script.hpp"
#include "algebra/unfold.hpp"
#include "mapping/notation.hpp"

namespace starql::algebra {

/// Patterns become the inputs of the root of the last query.
class Plant {
public:
    Plant() {
        using notation::Source;
        readings->foreignKeys = {{{2}, sensors->relation, {"id"}}};
        model.streams = {{.name = "readings", .relation = readings->relation, .timeColumn = "ts"}};
        const Source joined = Source({readings, sensors}).on("sensor", "sensors.id");
        model.mappings = {Source({sensors}).yields("e:{name} a e:Sensor"),
                          joined.yields("e:obs/{id} e:by e:{sensors.name}"),
                          Source({readings}).yields("e:obs/{id} e:value {value}")};
        axiom(ontology::SubClass{ontology::namedClass("e:Sensor"), "e:System"});
        startQuery({.name = "readings"});
    }

    void axiom(ontology::Axiom axiom) { model.ontologies["o"].axioms.push_back(std::move(axiom)); }
    void map(mapping::Mapping mapping) { model.mappings.push_back(std::move(mapping)); }

    Query& query() { return script.queries.back(); }

    void startQuery(Source source) {
        variables_.clear();
        script.queries.push_back({.sources = {std::move(source)}, .root = {.operation = Join{}}});
    }

    Variable variable(const std::string& name) {
        if (!variables_.contains(name)) {
            variables_[name] = query().variables.add(name);
        }
        return variables_[name];
    }

    /// Separated by commas. Variables start with `?`.
    std::vector<rdf::TriplePattern> triples(const std::string& text) {
        std::vector<rdf::TriplePattern> result;
        for (const std::string& words : notation::split(text, ',')) {
            std::vector<rdf::Argument> places;
            for (const std::string& word :
                 notation::split(words.substr(result.empty() ? 0 : 1), ' ')) {
                places.push_back(word[0] == '?' ? rdf::Argument(variable(word.substr(1)))
                                                : notation::term(word));
            }
            result.push_back({places.at(0), places.at(1), places.at(2)});
        }
        return result;
    }

    /// `outputs` has a letter for each variable, of which `i` is the state.
    void ask(const std::string& text, const std::string& outputs) {
        Pattern pattern{.triples = triples(text)};
        for (const char letter : outputs) {
            if (letter == 'i') {
                pattern.state = variable("i");
            } else {
                pattern.outputs.push_back(variable({letter}));
            }
        }
        for (const auto& [name, each] : variables_) {
            if (outputs.find(name) == std::string::npos) {
                pattern.unnamed.push_back(each);
            }
        }
        query().root.inputs.push_back({.operation = std::move(pattern)});
    }

    void unfold() { algebra::unfold(script, model, warnings); }

    notation::TablePointer sensors = notation::table(
        "sensors", {notation::integer("id"), notation::text("name"), notation::text("kind", false)},
        {{0}, {1}});
    notation::TablePointer readings =
        notation::table("readings",
                        {notation::integer("id"),
                         {"ts", sql::ColumnType::TimestampTz, true, "time"},
                         notation::integer("sensor"),
                         {"value", sql::ColumnType::Double, true},
                         notation::integer("load", false)},
                        {{0}});
    Model model;
    Script script;
    Warnings warnings;

private:
    std::map<std::string, Variable> variables_;
};

}  // namespace starql::algebra
