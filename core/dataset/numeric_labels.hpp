#pragma once

#include "core/dataset/listing.hpp"

// Labels that are numbers, as people and their spreadsheets write them.
namespace lbpw {

/// Whether more than half of the cells that give anything give a number.
bool areMostlyNumbers(const std::vector<std::string>& cells);

/// Makes each entry's label its value, and gives all entries one label: the name of the number. An entry whose value is
/// marked as missing is skipped. Throws for other text, for mixed units, and for a comma that could mean two things.
void readValues(Listing& listing, const std::filesystem::path& data);

/// The manifest that `data` is, or the only table in that folder unless its subfolders are named by numbers. Otherwise
/// `data` itself.
std::filesystem::path manifestOfValues(const std::filesystem::path& data);

/// Whether a manifest's labels are measurements rather than the numbers of classes.
bool listsMeasurements(const std::filesystem::path& data);

/// Warns where many numbers are about to become classes.
void warnOfNumbersAsClasses(Listing& listing);

}  // namespace lbpw
