#include "rdf/document.hpp"
#include "reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using starql::rdf::Format;
    for (const Format format :
         {Format::Turtle, Format::NTriples, Format::TriG, Format::NQuads, Format::RdfXml}) {
        starql::fuzz::tryReading(data, size, [format](std::string_view text) {
            starql::rdf::readTriples(text, format, "http://example.org/base/", "fuzz");
        });
    }
    return 0;
}
