#include "engine/term_table.hpp"

#include <algorithm>
#include <functional>
#include <new>

#include "base/error.hpp"

namespace starql::engine {
namespace {

constexpr std::size_t maxTermSize = std::size_t{1} << 30;

std::uint32_t hashOf(const TermTable::Key& key) {
    const std::hash<std::string_view> hash;
    const std::size_t annotation = key.annotation.empty() ? 0 : hash(key.annotation);
    const auto type =
        static_cast<std::size_t>(key.kind) << 8 | static_cast<std::size_t>(key.datatype);
    return static_cast<std::uint32_t>(hash(key.text) + 3 * annotation + type);
}

}  // namespace

void SharedTerm::destroy() noexcept {
    table->remove(this);
}

Value TermTable::intern(const Key& key, const Value& meaning, bool longNumber) {
    const std::uint32_t hash = hashOf(key);
    if (const auto found = terms_.find(Probe{&key, hash}); found != terms_.end()) {
        return refer(*found);
    }
    const std::size_t size = key.text.size() + key.annotation.size();
    if (size > maxTermSize) {
        throw Error(ErrorCode::LimitExceeded, "a term of {} bytes is too long", size);
    }
    void* block = memory_->allocate(sizeof(SharedTerm) + size, alignof(SharedTerm));
    auto* term =
        new (block) SharedTerm{.table = this,
                               .meaning = meaning,
                               .hash = hash,
                               .textSize = static_cast<std::uint32_t>(key.text.size()),
                               .annotationSize = static_cast<std::uint32_t>(key.annotation.size()),
                               .kind = key.kind,
                               .datatype = key.datatype,
                               .longNumber = longNumber};
    char* characters = static_cast<char*>(block) + sizeof(SharedTerm);
    std::ranges::copy(key.annotation, std::ranges::copy(key.text, characters).out);
    // The value frees the term if the table cannot grow.
    Value value = refer(term);
    terms_.insert(term);
    return value;
}

void TermTable::remove(SharedTerm* term) noexcept {
    terms_.erase(term);
    const std::size_t size = sizeof(SharedTerm) + term->textSize + term->annotationSize;
    term->~SharedTerm();
    memory_->deallocate(term, size, alignof(SharedTerm));
}

Value TermTable::refer(SharedTerm* term) {
    ++term->references;
    return {Value::Kind::Shared, term->datatype, std::bit_cast<std::int64_t>(term),
            static_cast<std::int32_t>(term->hash)};
}

}  // namespace starql::engine
