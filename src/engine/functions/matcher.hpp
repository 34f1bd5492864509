// REGEX and REPLACE.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <vector>

#include <re2/re2.h>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// Keeps the last few patterns that it compiled, so a constant one is compiled once. `flags` may be
/// null. An invalid pattern gives unbound, and one that `rdf::compileRegex` refuses its error.
class Matcher {
public:
    explicit Matcher(TermPool& pool) : pool_(&pool) {}

    Value matches(const Value& string, const Value& pattern, const Value* flags);
    Value replace(const Value& string, const Value& pattern, const Value& replacement,
                  const Value* flags);

private:
    struct Compiled {
        Value pattern;
        Value flags;
        std::unique_ptr<RE2> regex;
        /// RE2 allocates by itself. This block, which is never touched, stands in for it in the
        /// budget.
        std::pmr::vector<std::byte> allowance;
    };

    /// Null unless the arguments are valid.
    const RE2* compile(const Value& pattern, const Value* flags);

    TermPool* pool_;
    std::vector<Compiled> compiled_;
};

}  // namespace starql::engine
