#include "syntax/tree_builder.hpp"

#include <algorithm>
#include <iterator>

#include "syntax/nesting.hpp"

namespace starql::syntax {

NestingGuard TreeBuilder::nest(std::size_t offset) {
    return nestAt(depth_, "query", {offset, offset});
}

std::size_t TreeBuilder::resume(std::size_t offset) {
    checkInterrupt();
    abandonAfter(offset);
    if (offset != blanks_.begin || blanks_.end == 0) {
        blanks_ = {offset, offset + skip_(text_.substr(offset), leafEndingAt(offset))};
    }
    return blanks_.end;
}

void TreeBuilder::count(Span token) {
    if (token.begin < countedUpTo_) {
        return;
    }
    countedUpTo_ = token.end;
    if (++tokens_ > maxTokens) {
        throw Error(ErrorCode::LimitExceeded, "query has more than {} tokens", maxTokens).at(token);
    }
}

void TreeBuilder::fold(std::size_t base, Kind kind, Span span, bool chain) {
    abandonAfter(span.end);
    if (chain && stack_.size() == base + 1) {
        return;
    }
    Tree node{.kind = kind, .span = span};
    node.children.assign(
        std::make_move_iterator(stack_.begin() + static_cast<std::ptrdiff_t>(base)),
        std::make_move_iterator(stack_.end()));
    stack_.resize(base);
    stack_.push_back(std::move(node));
}

void TreeBuilder::reverse(std::size_t base, std::size_t end) {
    abandonAfter(end);
    std::reverse(stack_.begin() + static_cast<std::ptrdiff_t>(base), stack_.end());
}

void TreeBuilder::abandonAfter(std::size_t offset) {
    while (!stack_.empty() && stack_.back().span.end > offset) {
        stack_.pop_back();
    }
}

const Tree* TreeBuilder::leafEndingAt(std::size_t offset) const {
    if (stack_.empty()) {
        return nullptr;
    }
    const Tree* last = &stack_.back();
    while (!last->children.empty()) {
        last = &last->children.back();
    }
    return last->span.end == offset ? last : nullptr;
}

}  // namespace starql::syntax
