#include "engine/functions/matcher.hpp"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/characters.hpp"
#include "engine/functions/text.hpp"
#include "rdf/regex.hpp"

namespace starql::engine {
namespace {

constexpr std::size_t maxCompiled = 16;

/// Takes the digits after a `$`: the first, and as many more as still name one of the groups.
std::size_t takeGroup(std::string_view& rest, std::size_t groups) {
    std::size_t group = 0;
    for (; !rest.empty() && isDigit(rest.front()); rest.remove_prefix(1)) {
        const std::size_t longer = group * 10 + static_cast<std::size_t>(rest.front() - '0');
        if (longer > 9 && longer >= groups) {
            break;
        }
        group = longer;
    }
    return group;
}

/// False if a `$` lacks its digit, or a backslash its `$` or backslash.
bool expand(std::string_view rest, std::span<const re2::StringPiece> groups, TextBuilder& out) {
    while (true) {
        const std::size_t special = rest.find_first_of("$\\");
        out.append(rest.substr(0, special));
        if (special == std::string_view::npos) {
            return true;
        }
        const bool escape = rest[special] == '\\';
        rest.remove_prefix(special + 1);
        if (escape && (rest.starts_with('$') || rest.starts_with('\\'))) {
            out.append(rest.substr(0, 1));
            rest.remove_prefix(1);
        } else if (escape || rest.empty() || !isDigit(rest.front())) {
            return false;
        } else if (const std::size_t group = takeGroup(rest, groups.size());
                   group < groups.size()) {
            out.append({groups[group].data(), groups[group].size()});
        }
    }
}

bool isValidReplacement(std::string_view replacement, TermPool& pool) {
    TextBuilder discarded(pool);
    return expand(replacement, {}, discarded);
}

}  // namespace

const RE2* Matcher::compile(const Value& pattern, const Value* flags) {
    if (!isSimpleString(pattern) || (flags != nullptr && !isSimpleString(*flags))) {
        return nullptr;
    }
    const auto known = std::ranges::find_if(compiled_, [&](const Compiled& each) {
        return each.pattern == pattern && (flags == nullptr || each.flags == *flags);
    });
    if (known != compiled_.end()) {
        return known->regex.get();
    }
    if (compiled_.size() == maxCompiled) {
        compiled_.pop_back();
    }
    Compiled fresh{pattern, flags == nullptr ? Value() : *flags,
                   rdf::compileRegex(textOf(pattern), flags == nullptr ? "" : textOf(*flags)),
                   std::pmr::vector<std::byte>(pool_->memory())};
    if (fresh.regex) {
        fresh.allowance.reserve(static_cast<std::size_t>(fresh.regex->options().max_mem()));
    }
    return compiled_.emplace_back(std::move(fresh)).regex.get();
}

Value Matcher::matches(const Value& string, const Value& pattern, const Value* flags) {
    const RE2* regex = isString(string) ? compile(pattern, flags) : nullptr;
    return regex == nullptr ? Value() : Value::boolean(RE2::PartialMatch(textOf(string), *regex));
}

Value Matcher::replace(const Value& string, const Value& pattern, const Value& replacement,
                       const Value* flags) {
    const RE2* regex =
        isString(string) && isSimpleString(replacement) ? compile(pattern, flags) : nullptr;
    if (regex == nullptr || RE2::PartialMatch("", *regex)) {
        return {};
    }
    const bool verbatim = flags != nullptr && textOf(*flags).find('q') != std::string_view::npos;
    if (!verbatim && !isValidReplacement(textOf(replacement), *pool_)) {
        return {};
    }
    const std::string_view text = textOf(string);
    const int count = regex->NumberOfCapturingGroups() + 1;
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
    TextBuilder out(*pool_);
    std::size_t done = 0;
    while (regex->Match(text, done, text.size(), RE2::UNANCHORED, groups.data(), count)) {
        if (groups[0].empty()) {
            return {};
        }
        const auto begin = static_cast<std::size_t>(groups[0].data() - text.data());
        out.append(text.substr(done, begin - done));
        if (verbatim) {
            out.append(textOf(replacement));
        } else {
            expand(textOf(replacement), groups, out);
        }
        done = begin + groups[0].size();
    }
    out.append(text.substr(done));
    return out.string(languageOf(string));
}

}  // namespace starql::engine
