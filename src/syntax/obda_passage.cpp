#include "syntax/obda_passage.hpp"

#include <algorithm>
#include <utility>

#include "base/mishaps.hpp"

namespace starql::syntax {

Passage::Passage(std::string text) : text_(std::move(text)) {}

Passage::Passage(std::shared_ptr<const std::string> document) : document_(std::move(document)) {}

Passage::Passage(std::string text, std::shared_ptr<const std::string> document, std::size_t offset)
    : text_(std::move(text)), document_(std::move(document)), origin_(offset) {}

void Passage::append(std::string_view part, char separator) {
    if (!text_.empty()) {
        text_ += separator;
    }
    parts_.push_back({.inText = text_.size(),
                      .inDocument = static_cast<std::size_t>(part.data() - document_->data())});
    text_ += part;
}

void Passage::locate(Diagnostic& diagnostic) const {
    if (!diagnostic.span || diagnostic.position) {
        return;
    }
    const std::size_t offset = diagnostic.span->begin;
    if (origin_) {
        diagnostic.position = positionOf(*document_, *origin_);
    } else if (parts_.empty()) {
        locateFault(diagnostic, text_, offset);
    } else {
        const Part& part = *std::prev(std::ranges::upper_bound(parts_, offset, {}, &Part::inText));
        locateFault(diagnostic, *document_, part.inDocument + (offset - part.inText));
    }
}

}  // namespace starql::syntax
