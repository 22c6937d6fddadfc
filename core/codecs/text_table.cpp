#include "core/codecs/text_table.hpp"

#include <csv.h>
#include <iconv.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

std::string trimmedCell(std::string_view cell) {
  // With the no-break space, zero-width space and byte order mark that come along when text is pasted.
  constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\x1a", "\u00a0", "\u200b", "\ufeff"};
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : kSpaces) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return std::string(cell);
}

struct TableBuilder {
  std::vector<TableRow> rows;
  TableRow row{1};
  int line = 1;

  static void addCell(void* text, std::size_t size, void* builder) {
    TableBuilder& self = *static_cast<TableBuilder*>(builder);
    if (self.row.cells.empty()) self.row.line = self.line;
    self.row.cells.push_back(trimmedCell({static_cast<const char*>(text), size}));
  }

  static void endRow(int /*terminator*/, void* builder) {
    TableBuilder& self = *static_cast<TableBuilder*>(builder);
    if (!std::ranges::all_of(self.row.cells, &std::string::empty)) self.rows.push_back(self.row);
    self.row.cells.clear();
  }
};

}  // namespace

std::string readTextFile(const std::filesystem::path& file) {
  std::string bytes = prefixingErrors("Cannot read " + file.string() + ". ", [&] {
    if (readableFileSize(file) > kMostListBytes) throw Error("The limit is {} MiB.", kMostListBytes >> 20);
    return readFileBytes(file);
  });
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("{} is a workbook or an archive. Save a workbook as \"CSV UTF-8\"; unpack an archive.", file.string());
  }
  const bool wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", wide ? "UTF-16" : "UTF-8");
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(std::min(text.size() - room, text.find('\0')));
  if (unread > 0 || text.data() + text.size() != out) {
    refuseLine(file, int(std::ranges::count(text, '\n')) + 1, "this is not UTF-8 text. Save it as \"CSV UTF-8\".");
  }
  return text.starts_with("\ufeff") ? text.substr(3) : text;
}

std::vector<TableRow> parseTable(std::string_view text, char separator) {
  TableBuilder builder;
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator);
  // The default, 128 bytes at a time, is quadratic on a file with an unclosed quote.
  csv_set_blk_size(&parser, text.size() + 1);
  for (; !text.empty(); ++builder.line) {
    std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (text.substr(length - 1).starts_with("\r\n")) ++length;
    csv_parse(&parser, text.data(), length, TableBuilder::addCell, TableBuilder::endRow, &builder);
    text.remove_prefix(length);
  }
  --builder.line;
  csv_fini(&parser, TableBuilder::addCell, TableBuilder::endRow, &builder);
  csv_free(&parser);
  return std::move(builder.rows);
}

void refuseLine(const std::filesystem::path& file, int line, const std::string& cause) {
  throw Error("{}, line {}: {}", file.string(), line, cause);
}

}  // namespace lbpw
