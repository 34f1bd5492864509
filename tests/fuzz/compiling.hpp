// Takes a query as far as its plan: durations, instants and much else are read only on that way.
#pragma once

#include "algebra/compile.hpp"
#include "algebra/planner.hpp"
#include "algebra/plant.hpp"
#include "rdf/vocabulary.hpp"
#include "reading.hpp"

namespace starql::fuzz {

inline const algebra::Model& plantModel() {
    static const algebra::Model model = [] {
        algebra::Model plant = algebra::Plant().model;
        plant.prefixes = rdf::standardPrefixes();
        plant.prefixes.emplace("", "e:");
        plant.fromLocalTime = [](Instant local, const std::string&) { return local; };
        return plant;
    }();
    return model;
}

inline void tryCompiling(const std::uint8_t* data, std::size_t size, syntax::Dialect dialect) {
    static const algebra::Plant plant;
    const auto findTable = [](const sql::RelationName& name) {
        return name.name == "sensors" ? plant.sensors : plant.readings;
    };
    tryReading(data, size,
               [](std::string_view text) { syntax::dialectOf(text, syntax::Dialect::Auto); });
    tryReading(data, size, [&](std::string_view text) {
        Warnings warnings;
        algebra::makePlan(algebra::compile(
            text, {.model = plantModel(), .dialect = dialect, .findTable = findTable}, warnings,
            algebra::Optimisation::On));
    });
}

}  // namespace starql::fuzz
