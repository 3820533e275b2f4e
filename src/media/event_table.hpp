#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/table.hpp"
#include "ipse/sample.hpp"
#include "media/number_audit.hpp"
#include "media/sample_content.hpp"

/// What the readers of keys, pointers and accelerometers share.
namespace ipse {

using Events = Secret<Activity>;

inline constexpr std::size_t largest_event_file = 100 * megabyte;

/// The first that a table has is taken. A client's clock is nearer to the hand than a server's.
inline constexpr Table::Names time_names = {
    "clienttimestamp", "time",        "t",           "timestamp",      "ts",
    "times",           "timems",      "timeus",      "timens",         "tms",
    "timestampms",     "timestampus", "timestampns", "seconds",        "ms",
    "milliseconds",    "elapsed",     "datetime",    "secondselapsed", "recordtimestamp"};

/// The sample's events if it is in memory, or else what `read` makes of its file's text. Throws if
/// there are more than `most_events`.
Events decode_events(const Sample& sample, const std::function<Events(std::string_view)>& read);

/// `Table::for_each_row`, which throws at the first row past `most_events`, and for what `audit`
/// finds.
void stream_events(std::string_view text, std::initializer_list<Table::Names> required,
                   NumberAudit audit, const std::function<void(const Row&)>& visit);

/// The header and the first rows, from which to find the columns before streaming.
std::optional<Table> head_of_table(std::string_view text,
                                   std::initializer_list<Table::Names> required);

/// A number in the file's own unit, or the seconds of `[YYYY-MM-DD ]hh:mm:ss[.fff]`.
double read_time(const Row& row, std::size_t column);

/// Turns times in seconds, milliseconds, microseconds or nanoseconds into seconds. The unit is the
/// largest in which the median step of the clock is at most `longest_usual_step` seconds.
void convert_to_seconds(std::span<Activity> events, double longest_usual_step);

bool all_finite(std::span<const Activity> events);

}  // namespace ipse
