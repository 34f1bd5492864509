#include "engine/functions/text.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::engine {

void TextBuilder::append(std::string_view text) {
    text.copy(extend(text.size()), text.size());
}

void TextBuilder::appendLexical(const Value& value) {
    if (value.kind() == Value::Kind::Shared) {
        append(value.asShared().text());
        return;
    }
    std::string lexical;
    pool_->appendLexical(lexical, value);
    append(lexical);
}

char* TextBuilder::extend(std::size_t size) {
    checkInterrupt();
    const std::size_t used = text_.size();
    if (size > maxTextSize - used) {
        throw Error(ErrorCode::LimitExceeded, "computed string is longer than {} MB",
                    maxTextSize >> 20U);
    }
    text_.resize(used + size);
    return text_.data() + used;
}

}  // namespace starql::engine
