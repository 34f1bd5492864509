// The state of one parse: the trees built so far, and what was expected where parsing stopped.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/interrupt.hpp"
#include "syntax/expectations.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax {

/// The length of the blanks and comments that `text` starts with. `previous` is the leaf that ends
/// there, or null.
using Skipper = std::size_t (*)(std::string_view text, const Tree* previous);

/// The grammar has no attributes. It pushes leaves on a stack and folds them into nodes. Nothing
/// reports backtracking: a tree that ends after the parser's offset is abandoned, and is dropped.
class TreeBuilder {
public:
    TreeBuilder(std::string_view text, Skipper skip) : text_(text), skip_(skip) {}

    [[nodiscard]] std::string_view text() const { return text_; }
    Expectations& expectations() { return expectations_; }
    NestingGuard nest(std::size_t offset);

    /// Goes on from `offset`, which is the end of a token. Gives the start of the next one.
    std::size_t resume(std::size_t offset);

    /// Records that a token was read, and throws 54000 if it is one too many.
    void count(Span token);

    [[nodiscard]] std::size_t height() const { return stack_.size(); }
    void push(Tree leaf) { stack_.push_back(std::move(leaf)); }

    /// Replaces the trees above `base` by a node over them. A chain of one tree is that tree.
    void fold(std::size_t base, Kind kind, Span span, bool chain);

    /// Reverses the trees above `base`, which end at `end`.
    void reverse(std::size_t base, std::size_t end);

    Tree finish() { return std::move(stack_.front()); }

private:
    void abandonAfter(std::size_t offset);
    [[nodiscard]] const Tree* leafEndingAt(std::size_t offset) const;

    std::string_view text_;
    Skipper skip_;
    Expectations expectations_;
    std::vector<Tree> stack_;
    Span blanks_;  ///< The last run skipped, which every alternative would otherwise skip again.
    std::size_t tokens_ = 0;
    std::size_t countedUpTo_ = 0;
    int depth_ = 0;
};

}  // namespace starql::syntax
