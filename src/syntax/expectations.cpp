#include "syntax/expectations.hpp"

#include <algorithm>
#include <string>

#include "base/characters.hpp"
#include "syntax/tokens.hpp"

namespace starql::syntax {
namespace {

/// The token that `text` starts with, or else its first character, cut short for a message.
std::string_view firstToken(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::size_t length = 1;
    for (const Scanner scan :
         {scanPrefixedName, scanName, scanVariable, scanNumber, scanString, scanIri}) {
        if (const std::optional<Token> token = scan(text)) {
            length = std::min({token->length, longest, text.find_first_of("\r\n")});
            break;
        }
    }
    while (length < text.size() && !startsCharacter(text[length])) {
        ++length;
    }
    return text.substr(0, length);
}

std::string listOf(const std::vector<Expectations::Item>& items) {
    std::string list;
    for (const Expectations::Item& item : items) {
        if (!list.empty()) {
            list += &item == &items.back() ? " or " : ", ";
        }
        list += item.quoted ? fmt::format("\"{}\"", item.text) : std::string(item.text);
    }
    return list;
}

}  // namespace

void Expectations::add(std::size_t offset, Item item) {
    if (offset > offset_) {
        offset_ = offset;
        items_.clear();
    }
    if (offset == offset_ && std::ranges::find(items_, item) == items_.end()) {
        items_.push_back(item);
    }
}

std::size_t Expectations::countAt(std::size_t offset) const {
    return offset == offset_ ? items_.size() : 0;
}

void Expectations::summarise(std::size_t offset, std::size_t kept, std::optional<Item> summary) {
    if (offset == offset_) {
        items_.resize(kept);
    }
    if (summary) {
        add(offset, *summary);
    }
}

Error Expectations::error(std::string_view text) const {
    const std::string_view rest = text.substr(offset_);
    const std::string_view found = firstToken(rest);
    const std::string place =
        rest.empty() ? "at end of input" : fmt::format("at or near \"{}\"", found);
    Error error = Error(ErrorCode::Syntax, "syntax error {}: expected {}", place, listOf(items_))
                      .at({offset_, offset_ + found.size()});
    if (found == "\"" || found == "'") {
        return std::move(error).hint("The string is not closed, or has an invalid escape.");
    }
    if (scanIri(rest) && std::ranges::find(items_, Item{"an operator"}) != items_.end()) {
        return std::move(error).hint("This reads as an IRI. To compare, put a space after \"<\".");
    }
    return error;
}

}  // namespace starql::syntax
