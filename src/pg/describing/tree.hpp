// The server's parse trees and tokens as flat sequences, which C++ can read with no crossing.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "nodes/parsenodes.h"
}

namespace starql::pg {

template <typename Item>
std::vector<Item*> itemsOf(const List* list) {
    std::vector<Item*> items;
    items.reserve(list_length(list));
    for (int index = 0; index < list_length(list); ++index) {
        items.push_back(static_cast<Item*>(list_nth(list, index)));
    }
    return items;
}

std::vector<Oid> oidsOf(const List* list);

template <typename Kind>
Node* asNode(Kind* node) {
    return reinterpret_cast<Node*>(node);
}

/// All nodes of an analysed query or expression, with those of its subqueries and their range
/// table entries. Views are not entered.
std::vector<Node*> nodesOf(Node* tree);

/// All nodes of a statement that is parsed but not yet analysed.
std::vector<Node*> rawNodesOf(Node* tree);

/// A copy of an expression without subqueries in which the nth column reference is `$n`.
struct Parameterised {
    Node* expression;
    List* columns;  ///< Of `Var`.
};

Parameterised parameterise(Node* expression);

/// The entries of the target list that the query returns.
std::vector<TargetEntry*> outputsOf(const Query& query);
std::vector<std::string> outputNamesOf(const Query& query);

RangeTblEntry& rangeEntry(const Query& query, int index);

/// Of an entry for a table or a view, expanded or not. None for any other node.
Oid relationOf(Node* node);

/// The relation, then all that inherit from it or are its partitions. It locks none.
std::vector<Oid> withDescendants(Oid relation);

/// Where the server's scanner finds tokens; blanks and comments lie between them.
std::vector<Span> tokensOf(const std::string& sql);

}  // namespace starql::pg
