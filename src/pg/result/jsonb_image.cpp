#include "pg/result/jsonb_image.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/error.hpp"
#include "engine/arithmetic.hpp"
#include "pg/convert.hpp"
#include "pg/result/numeric_image.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "utils/jsonb.h"
}

namespace starql::pg {
namespace {

using engine::Value;

/// Where an element begins if the last one ended at `offset`. The padding counts as its own.
std::size_t startOf(const JsonElement& element, std::size_t offset) {
    const bool aligned =
        element.jsonType == JENTRY_ISNUMERIC || element.jsonType == JENTRY_ISCONTAINER;
    return aligned ? INTALIGN(offset) : offset;
}

/// Makes `out` a container, after `skipped` bytes.
void writeContainer(std::string& out, std::size_t skipped, std::uint32_t header,
                    std::span<const JsonElement> elements) {
    std::size_t dataSize = 0;
    for (const JsonElement& element : elements) {
        dataSize = startOf(element, dataSize) + element.bytes.size();
    }
    const std::size_t size = sizeof header + elements.size() * sizeof(JEntry) + dataSize;
    if (size > JENTRY_OFFLENMASK) {
        throw Error(ErrorCode::LimitExceeded, "result of {} bytes is too large for type jsonb",
                    size);
    }
    out.resize(skipped + size);
    auto* container = reinterpret_cast<JsonbContainer*>(out.data() + skipped);
    container->header = header;
    char* data = reinterpret_cast<char*>(container->children + elements.size());
    std::size_t offset = 0;
    for (std::size_t index = 0; index < elements.size(); ++index) {
        const JsonElement& element = elements[index];
        const std::size_t start = startOf(element, offset);
        if (start != offset) {
            // The padded element is at least as long as this.
            std::memset(data + offset, 0, sizeof(JEntry));
        }
        element.bytes.copy(data + start, element.bytes.size());
        const std::size_t end = start + element.bytes.size();
        const std::size_t place =
            index % JB_OFFSET_STRIDE == 0 ? end | JENTRY_HAS_OFF : end - offset;
        container->children[index] = element.jsonType | static_cast<JEntry>(place);
        offset = end;
    }
}

void writeDatum(std::string& datum, std::uint32_t header, std::span<const JsonElement> elements) {
    writeContainer(datum, VARHDRSZ, header, elements);
    SET_VARSIZE(datum.data(), datum.size());
}

std::uint32_t objectHeader(std::span<const JsonElement> keysThenValues) {
    return JB_FOBJECT | static_cast<std::uint32_t>(keysThenValues.size() / 2);
}

void writeNestedObject(Image& image, std::initializer_list<JsonElement> keysThenValues) {
    image.jsonType = JENTRY_ISCONTAINER;
    writeContainer(image.bytes, 0, objectHeader(keysThenValues), keysThenValues);
}

bool isFiniteNumber(const Value& value) {
    const bool floating = value.kind() == Value::Kind::Double || value.kind() == Value::Kind::Float;
    return floating ? std::isfinite(value.asDouble())
                    : engine::numericType(value) != engine::NumericType::None;
}

}  // namespace

void writeJsonScalar(Image& image, const Value& value, const engine::TermPool& pool) {
    const Value& meaning = value.meaning();
    if (isFiniteNumber(meaning)) {
        image.jsonType = JENTRY_ISNUMERIC;
        appendNumeric(image.bytes, meaning);
    } else if (meaning.kind() == Value::Kind::Boolean) {
        image.jsonType = meaning.isTrue() ? JENTRY_ISBOOL_TRUE : JENTRY_ISBOOL_FALSE;
    } else {
        image.jsonType = JENTRY_ISSTRING;
        appendText(image.bytes, meaning, pool);
    }
}

void writeJsonTerm(Image& image, const Value& value, const engine::TermPool& pool) {
    const rdf::Term term = pool.toTerm(value);
    const std::string text = toServer(term.text);
    if (term.kind != rdf::TermKind::Literal) {
        const std::string_view type = term.kind == rdf::TermKind::Iri ? "uri" : "bnode";
        writeNestedObject(image, {{"type"}, {"value"}, {type}, {text}});
    } else if (value.datatype() == rdf::Datatype::String) {
        writeNestedObject(image, {{"type"}, {"value"}, {"literal"}, {text}});
    } else {
        const std::string_view key = term.language.empty() ? "datatype" : "xml:lang";
        const std::string annotation =
            toServer(term.language.empty() ? term.datatype : term.language);
        writeNestedObject(image, {{"type"}, {"value"}, {key}, {"literal"}, {text}, {annotation}});
    }
}

void writeJsonbObject(std::string& datum, std::span<const JsonElement> keysThenValues) {
    writeDatum(datum, objectHeader(keysThenValues), keysThenValues);
}

JsonArrayWriter::JsonArrayWriter(bool terms, const engine::TermPool& pool)
    : pool_(&pool), write_(terms ? writeJsonTerm : writeJsonScalar) {}

const std::string& JsonArrayWriter::datum(engine::Row values) {
    if (misses_ >= recent_.size()) {
        adapt();
    }
    if (pause_ > 0) {
        --pause_;
        return write(values);
    }
    const std::uint64_t hash =
        std::accumulate(values.begin(), values.end(), std::uint64_t{0}, engine::hashWith);
    // The low bits are the less random where values are equal.
    Recent& slot = recent_[(hash >> 32U) & (recent_.size() - 1)];
    if (!slot.datum.empty() && std::ranges::equal(slot.values, values)) {
        ++hits_;
        return slot.datum;
    }
    ++misses_;
    if (write(values).size() <= maxCachedSize) {
        slot.datum.clear();
        slot.values.assign(values.begin(), values.end());
        slot.datum = datum_;
    }
    return datum_;
}

void JsonArrayWriter::adapt() {
    if (recent_.size() < mostSlots) {
        recent_.assign(std::max<std::size_t>(4 * recent_.size(), 4), {});
    } else if (hits_ < 2 * misses_) {
        pause_ = 32 * mostSlots;
    }
    hits_ = 0;
    misses_ = 0;
}

const std::string& JsonArrayWriter::write(engine::Row values) {
    images_.resize(std::max(images_.size(), values.size()));
    elements_.clear();
    for (const Value& value : values) {
        Image& image = images_[elements_.size()];
        image.bytes.clear();
        write_(image, value, *pool_);
        elements_.push_back({image.bytes, image.jsonType});
    }
    writeDatum(datum_, JB_FARRAY | static_cast<std::uint32_t>(values.size()), elements_);
    return datum_;
}

JsonElement JsonArrayWriter::element(engine::Row values) {
    return {std::string_view(datum(values)).substr(VARHDRSZ), JENTRY_ISCONTAINER};
}

void writeJsonbScalar(std::string& datum, const Value& value, const engine::TermPool& pool) {
    Image scalar;
    writeJsonScalar(scalar, value, pool);
    const std::array elements = {JsonElement{scalar.bytes, scalar.jsonType}};
    writeDatum(datum, JB_FARRAY | JB_FSCALAR | 1, elements);
}

}  // namespace starql::pg
