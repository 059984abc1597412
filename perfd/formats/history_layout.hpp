// Where the table is in a file that has been through a spreadsheet.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include "perfd/formats/csv_reader.hpp"

namespace perfd {

/// In any letter case, and whatever brackets are around it.
bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words);
bool is_unit(std::string_view cell);
bool is_name_of_commits(std::string_view cell);
bool is_name_of_dates(std::string_view cell);
/// `commit_time` may hold Unix times, and `load_time` a series.
bool hints_at_time(std::string_view cell);

/// By many of its first lines, since a title need not have any. 0 if none has.
char separator_of_table(std::string_view text);

/// Whether it is meant as a number, though it may not be a plain one: `4 ms` and `1,200` are, and a
/// date or a hash is not.
bool looks_like_number(std::string_view cell);

/// Which of a file's first rows is the header. Those above it are a title.
std::size_t find_header(std::span<const CsvRow> rows);

}  // namespace perfd
