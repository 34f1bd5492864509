// The atoms that a directive binds a predicate to.
#pragma once

#include "algebra/lars/body.hpp"

namespace starql::algebra::lowering::lars {

/// Which rows of a stream to read, and what to bind besides the arguments.
struct Reading {
    Reach reach;
    std::optional<Variable> state;
    std::optional<Variable> order;
};

/// The arguments differ. `reading` counts only for a stream predicate.
void addDeclared(const Predicate& predicate, const Origin& origin,
                 const std::vector<Variable>& arguments, const Reading& reading, Body& body);

}  // namespace starql::algebra::lowering::lars
