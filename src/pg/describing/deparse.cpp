#include <charconv>
#include <string_view>

#include "pg/convert.hpp"
#include "pg/guard.hpp"

#include "pg/describing/deparse.hpp"

extern "C" {
#include "access/transam.h"
#include "utils/ruleutils.h"
}

namespace starql::pg {
namespace {

/// Comparisons whose syntax has no place for the schema of their operator.
struct UnnamedEquality {
    std::string_view construct;
    std::vector<Node*> comparisons;
};

UnnamedEquality unnamedEqualityIn(Node* node) {
    if (IsA(node, DistinctExpr) || IsA(node, NullIfExpr)) {
        return {IsA(node, DistinctExpr) ? "IS DISTINCT FROM" : "NULLIF", {node}};
    }
    if (IsA(node, JoinExpr) && castNode(JoinExpr, node)->usingClause != NIL) {
        Node* condition = castNode(JoinExpr, node)->quals;
        return {"JOIN ... USING", IsA(condition, BoolExpr)
                                      ? itemsOf<Node>(castNode(BoolExpr, condition)->args)
                                      : std::vector{condition}};
    }
    UnnamedEquality result{"CASE ... WHEN"};
    if (IsA(node, CaseExpr) && castNode(CaseExpr, node)->arg != nullptr) {
        for (const CaseWhen* branch : itemsOf<CaseWhen>(castNode(CaseExpr, node)->args)) {
            result.comparisons.push_back(asNode(branch->expr));
        }
    }
    return result;
}

/// Read again without the source's search path, these would silently pick another `=`: that of
/// `text` for `citext`, for instance.
void refuseUnnamedEqualities(Node* tree) {
    for (Node* node : nodesOf(tree)) {
        const auto [construct, comparisons] = unnamedEqualityIn(node);
        for (Node* comparison : comparisons) {
            const bool isOperator = comparison == node || IsA(comparison, OpExpr);
            if (isOperator && reinterpret_cast<OpExpr*>(comparison)->opno >= FirstNormalObjectId) {
                throw Error(ErrorCode::Unsupported,
                            "a source cannot use {} on a type whose equality is not built in",
                            construct)
                    .hint("Write the comparison with =, or move it into a view.");
            }
        }
    }
}

/// The n of a token `$n`; 0 for any other token.
std::size_t parameterNumber(std::string_view token) {
    std::size_t number = 0;
    if (token.starts_with('$')) {
        std::from_chars(token.data() + 1, token.data() + token.size(), number);
    }
    return number;
}

}  // namespace

// Columns are printed as parameters, which a source cannot contain, and the server's own scanner
// tells those from whatever the constants and names hold.
DeparsedExpression deparseExpression(Node* expression) {
    refuseUnnamedEqualities(expression);
    const Parameterised parameterised = parameterise(expression);
    const std::vector<Var*> columns = itemsOf<Var>(parameterised.columns);
    const std::string printed =
        server([&] { return deparse_expression(parameterised.expression, NIL, false, true); });
    const std::string_view text = printed;

    DeparsedExpression result;
    std::size_t done = 0;
    for (const Span token : tokensOf(printed)) {
        const auto number = parameterNumber(text.substr(token.begin, token.end - token.begin));
        if (number != 0) {
            result.fixed.push_back(fromServer(text.substr(done, token.begin - done)));
            result.columns.push_back(columns.at(number - 1));
            done = token.end;
        }
    }
    result.fixed.push_back(fromServer(text.substr(done)));
    return result;
}

std::string deparseQuery(Query& query) {
    refuseUnnamedEqualities(asNode(&query));
    const std::string text = fromServer(server([&] { return pg_get_querydef(&query, false); }));
    return text.substr(text.find_first_not_of(' '));
}

}  // namespace starql::pg
