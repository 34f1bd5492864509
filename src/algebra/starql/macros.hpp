// Expands the calls of `CREATE AGGREGATE OPERATOR` on the syntax tree.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/lowering/allowance.hpp"
#include "syntax/tree.hpp"

namespace starql::algebra::lowering {

using syntax::Kind;
using syntax::Tree;

/// A macro's own variables get a suffix that no user can write. This is a name without it.
std::string_view writtenName(std::string_view variable);

class Macros {
public:
    /// Both scripts must outlive it. The macros of `script` hide those of `library`, whose text the
    /// user never sees: what a library macro expands to takes the span of its call.
    Macros(const Tree& script, const Tree& library, Allowance& allowance);

    /// The query with no macro call left. Calls of other names stay.
    Tree expand(const Tree& query);

    /// Finds the faults of the script's macros that do not depend on a call.
    void checkDefinitions();

private:
    struct Macro {
        const Tree* definition = nullptr;
        bool inLibrary = false;
    };

    /// One expansion of a body, or of the query itself if it has no macro.
    struct Frame {
        const Macro* macro = nullptr;
        const Frame* caller = nullptr;
        std::map<std::string, const Tree*> arguments;
        std::string suffix;
        Span call;

        [[nodiscard]] const Tree* argument(const std::string& name) const;
        [[nodiscard]] Span spanOf(const Tree& tree) const;
    };

    using Definitions = std::map<std::string, Macro>;  ///< By name in lower case.

    static Definitions definitionsOf(const Tree& script, bool inLibrary);
    [[nodiscard]] const Macro* find(const Tree& call, const Frame& frame) const;

    Tree copy(const Tree& tree, const Frame& frame);
    Tree copyChildren(const Tree& tree, const Frame& frame);
    Tree copyLeaf(const Tree& leaf, const Frame& frame);
    Tree copyQuantifier(const Tree& quantifier, const Frame& frame);
    Tree copyAtom(const Tree& atom, const Frame& frame);
    Tree fill(const Tree& part, const Tree& value, Tree& triples);
    Tree copyCondition(const Tree& condition, const Frame& frame);
    Tree copyArgument(const Tree& argument, const Frame& frame);
    Tree expandCall(const Macro& macro, const std::vector<Tree>& arguments, Span call,
                    const Frame& caller);

    Definitions own_;
    Definitions library_;
    Allowance* allowance_;
    int expansions_ = 0;
    int depth_ = 0;
};

}  // namespace starql::algebra::lowering
