#include "syntax/obda.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "base/interrupt.hpp"
#include "rdf/encoding.hpp"

namespace starql::syntax {
namespace {

using Text = std::string_view;

constexpr std::array<Text, 5> blanks{" ", "\t", "\u00A0", "\f", "\v"};

Text trimFront(Text text) {
    for (;;) {
        const auto* blank =
            std::ranges::find_if(blanks, [&](Text each) { return text.starts_with(each); });
        if (blank == blanks.end()) {
            return text;
        }
        text.remove_prefix(blank->size());
    }
}

Text trim(Text text) {
    for (;;) {
        const auto* blank =
            std::ranges::find_if(blanks, [&](Text each) { return text.ends_with(each); });
        if (blank == blanks.end()) {
            return trimFront(text);
        }
        text.remove_suffix(blank->size());
    }
}

/// What follows `word` and its blanks, if `text` starts with it in any case.
std::optional<Text> after(Text word, Text text) {
    if (!boost::istarts_with(text, word, std::locale::classic())) {
        return std::nullopt;
    }
    return trimFront(text.substr(word.size()));
}

struct Line {
    Text content;  ///< Without the blanks around it.
    std::size_t indent = 0;

    [[nodiscard]] bool isComment() const { return content.starts_with(';'); }
    [[nodiscard]] bool closesCollection() const { return content == "]]"; }
    [[nodiscard]] bool endsMapping() const { return content.empty() || closesCollection(); }
};

/// Removes the first line from `text`, with its LF, CRLF or CR.
Line takeLine(Text& text) {
    checkInterrupt();
    const Text whole = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    const Text content = trim(rdf::withoutByteOrderMark(whole));
    return {.content = content, .indent = whole.size() - trimFront(whole).size()};
}

enum class Section : std::uint8_t { Prefixes, Mappings, Source, Vocabulary };

struct Tag {
    Text text;
    Section section;
};

constexpr std::array<Tag, 6> tags{{{"[PrefixDeclaration]", Section::Prefixes},
                                   {"[MappingDeclaration]", Section::Mappings},
                                   {"[SourceDeclaration]", Section::Source},
                                   {"[ClassDeclaration]", Section::Vocabulary},
                                   {"[ObjectPropertyDeclaration]", Section::Vocabulary},
                                   {"[DataPropertyDeclaration]", Section::Vocabulary}}};

const Tag* tagOf(const Line& line) {
    const auto* tag = std::ranges::find_if(
        tags, [&](const Tag& each) { return after(each.text, line.content).has_value(); });
    return tag == tags.end() ? nullptr : tag;
}

enum Field : std::uint8_t { Id, TargetField, SourceField };
constexpr std::array<Text, 3> labels{"mappingId", "target", "source"};

struct Labelled {
    Field field;
    Text value;
};

std::optional<Labelled> labelOf(const Line& line) {
    for (const Field field : {Id, TargetField, SourceField}) {
        const auto value = after(labels.at(field), line.content);
        if (value &&
            (value->empty() || value->size() + labels.at(field).size() < line.content.size())) {
            return Labelled{field, *value};
        }
    }
    return std::nullopt;
}

/// A mapping whose target waits for the last prefix declaration.
struct Fields {
    Text firstLine;
    std::array<std::optional<Passage>, 3> values;
};

class DocumentReader {
public:
    explicit DocumentReader(std::string text)
        : text_(std::make_shared<const std::string>(std::move(text))) {
        for (Text rest = *text_; !rest.empty();) {
            if (const Line line = takeLine(rest); !line.isComment()) {
                lines_.push_back(line);
            }
        }
        document_.prefixes = rdf::standardPrefixes();
        document_.prefixes.emplace("obda", "https://w3id.org/obda/vocabulary#");
    }

    ObdaDocument read() && {
        locatingErrors(*text_, [&] {
            readSections();
            for (const Fields& fields : mappings_) {
                addMapping(fields);
            }
        });
        return std::move(document_);
    }

private:
    [[nodiscard]] bool atEnd() const { return next_ == lines_.size(); }
    [[nodiscard]] const Line& peek() const { return lines_[next_]; }

    [[nodiscard]] Span spanOf(Text part) const {
        const auto begin = static_cast<std::size_t>(part.data() - text_->data());
        return {begin, begin + part.size()};
    }

    [[nodiscard]] Error expected(Text what, Text found) const {
        return Error(ErrorCode::Syntax, "syntax error in mapping document: expected {}", what)
            .at(spanOf(found));
    }

    [[nodiscard]] Text endOfText() const { return Text(*text_).substr(text_->size()); }

    void remark(Warnings& list, Error error) const {
        error.diagnostic().locate(*text_);
        list.push_back(std::move(error.diagnostic()));
    }

    void readSections() {
        bool hasMappings = false;
        while (!atEnd()) {
            const Line& line = lines_[next_++];
            if (line.content.empty()) {
                continue;
            }
            const Tag* tag = tagOf(line);
            if (tag == nullptr) {
                throw expected("[PrefixDeclaration] or [MappingDeclaration]", line.content)
                    .hint("A blank line ends the prefixes, and a comment starts with \";\".");
            }
            const Text rest = trimFront(line.content.substr(tag->text.size()));
            if (tag->section == Section::Prefixes) {
                readPrefixes(rest);
            } else if (tag->section == Section::Mappings) {
                readMappings(rest);
                hasMappings = true;
            } else {
                skipSection(*tag, line);
            }
        }
        if (!hasMappings) {
            throw expected("[MappingDeclaration]", endOfText());
        }
    }

    void skipSection(const Tag& tag, const Line& line) {
        remark(document_.notices, Error(ErrorCode::Unsupported, "skipping section {}", tag.text)
                                      .at(spanOf(line.content))
                                      .detail(tag.section == Section::Source
                                                  ? "Sources are read from the current database."
                                                  : "Classes and properties need no declaration."));
        while (!atEnd() && tagOf(peek()) == nullptr) {
            ++next_;
        }
    }

    void readPrefixes(Text restOfTagLine) {
        if (!restOfTagLine.empty()) {
            throw expected("the end of the line", restOfTagLine);
        }
        while (!atEnd() && !peek().content.empty() && tagOf(peek()) == nullptr) {
            readPrefix(lines_[next_++].content);
        }
    }

    void readPrefix(Text line) {
        const Text name = line.substr(0, line.find_first_of(": \t"));
        const auto rest = after(":", line.substr(name.size()));
        if (!rest) {
            throw expected("a prefix, a colon and an IRI", line);
        }
        const bool bracketed = rest->starts_with('<') && rest->ends_with('>');
        const Text iri = bracketed ? rest->substr(1, rest->size() - 2) : *rest;
        if (iri.empty() || iri.find_first_of(" \t<>\"{}") != Text::npos) {
            throw expected("an IRI", *rest);
        }
        document_.prefixes.insert_or_assign(std::string(name), std::string(iri));
    }

    void readMappings(Text restOfTagLine) {
        if (after("@collection", restOfTagLine) != "[[") {
            throw expected("\"@collection [[\"", restOfTagLine);
        }
        while (!atEnd() && !peek().closesCollection()) {
            if (peek().content.empty()) {
                ++next_;
            } else {
                mappings_.push_back(readFields());
            }
        }
        if (atEnd()) {
            throw expected("a line with \"]]\" after the last mapping", endOfText());
        }
        ++next_;
    }

    /// Labels stand no deeper than the first one, so that a whole document may be indented.
    Fields readFields() {
        Fields fields{.firstLine = peek().content};
        const std::size_t margin = peek().indent;
        std::optional<Field> open;
        for (; !atEnd() && !peek().endsMapping(); ++next_) {
            const Line& line = peek();
            const auto label = line.indent <= margin ? labelOf(line) : std::nullopt;
            const bool inLastSource =
                open == SourceField && fields.values[Id] && fields.values[TargetField];
            if (label && (!inLastSource || startsMapping(*label))) {
                openField(fields, *label, line);
                open = label->field;
            } else if (open == SourceField || (open && line.indent > margin)) {
                fields.values.at(*open)->append(line.content, open == SourceField ? '\n' : ' ');
            } else {
                throw expected("mappingId, target or source", line.content)
                    .hint(
                        "Indent a line that continues a field. A blank line ends a mapping, even "
                        "in the middle of its SQL.");
            }
        }
        return fields;
    }

    /// Whether the next line, which could be SQL, rather begins a mapping of its own.
    [[nodiscard]] bool startsMapping(const Labelled& label) const {
        if (label.field != Id || next_ + 1 == lines_.size()) {
            return false;
        }
        return labelOf(lines_[next_ + 1]).has_value();
    }

    void openField(Fields& fields, const Labelled& label, const Line& line) const {
        std::optional<Passage>& value = fields.values.at(label.field);
        if (value && label.field == Id) {
            throw expected("a blank line before the next mapping", line.content);
        }
        if (value) {
            throw Error(ErrorCode::Syntax, "mapping has a second {}", labels.at(label.field))
                .at(spanOf(line.content));
        }
        value.emplace(text_).append(label.value, ' ');
    }

    [[nodiscard]] const Passage& require(const Fields& fields, Field field) const {
        const std::optional<Passage>& value = fields.values.at(field);
        if (!value || value->text().empty()) {
            throw Error(ErrorCode::Syntax, "mapping has no {}", labels.at(field))
                .at(spanOf(fields.firstLine))
                .hint(
                    "Every mapping has a mappingId, a target and a source, with no blank line "
                    "between them.");
        }
        return *value;
    }

    void addMapping(const Fields& fields) {
        ObdaMapping mapping{.id = require(fields, Id).text()};
        try {
            mapping.source = require(fields, SourceField);
            mapping.target = parseTarget(require(fields, TargetField), document_.prefixes);
        } catch (Error& error) {
            error.diagnostic().context = fmt::format("mapping \"{}\"", mapping.id);
            throw;
        }
        if (!ids_.insert(mapping.id).second) {
            remark(document_.warnings,
                   Error(ErrorCode::DuplicateObject, "mappingId \"{}\" is repeated", mapping.id)
                       .at(spanOf(fields.firstLine))
                       .detail("All mappings with this id are used."));
        }
        document_.mappings.push_back(std::move(mapping));
    }

    std::shared_ptr<const std::string> text_;
    std::vector<Line> lines_;  ///< All but the comments.
    std::size_t next_ = 0;
    std::vector<Fields> mappings_;
    std::set<std::string> ids_;
    ObdaDocument document_;
};

}  // namespace

bool looksLikeObda(std::string_view text) {
    while (!text.empty()) {
        const Line line = takeLine(text);
        if (!line.content.empty() && !line.isComment()) {
            return tagOf(line) != nullptr;
        }
    }
    return false;
}

std::string withoutSourceDeclaration(std::string_view text) {
    text = rdf::withoutByteOrderMark(text);
    std::string kept;
    kept.reserve(text.size());
    // The block runs to the next tag, so that a stray blank line cannot let a password through.
    bool secret = false;
    while (!text.empty()) {
        const Text start = text;
        const Tag* tag = tagOf(takeLine(text));
        secret = tag != nullptr ? tag->section == Section::Source : secret;
        if (secret) {
            kept.append(tag != nullptr ? tag->text : "").push_back('\n');
        } else {
            kept += start.substr(0, start.size() - text.size());
            // Positions count only line feeds.
            kept.back() = kept.back() == '\r' ? '\n' : kept.back();
        }
    }
    return kept;
}

ObdaDocument parseObda(std::string_view text) {
    return DocumentReader(withoutSourceDeclaration(text)).read();
}

}  // namespace starql::syntax
