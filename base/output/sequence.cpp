// Holds a run's numbered files back while an older run's are there, so that the two never mix.
#include "base/output/sequence.hpp"

#include "base/fail.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::output {
namespace {

std::string span_of(const std::string &first, const std::string &last, std::size_t count) {
    return count == 1 ? first : fmt::format("{} files from {} to {}", count, first, last);
}

} // namespace

std::map<std::int64_t, std::string> Sequence::check(const Guard &guard, const Pattern &pattern) {
    std::map<std::int64_t, std::string> older = pattern.existing();
    std::erase_if(older, [&](const auto &entry) {
        return !guard.place_in_sequence(entry.second).is_renamed();
    });
    return older;
}

Sequence::Sequence(Guard guard, const std::string &pattern, bool appends)
    : guard_(std::move(guard)), pattern_(pattern, BW_PATTERN_OUTPUT), appends_(appends) {
    older_ = check(guard_, pattern_);
    // Making the lock also proves that the folder can be written.
    if (guard_.place_in_sequence(pattern_.name(0)).is_renamed())
        lock_.emplace(lock_name(), O_WRONLY, DEFFILEMODE, pattern);
}

Sequence::~Sequence() {
    if (!home_.is_here())
        return;
    if (lock_ && lock_->empty()) // Otherwise it is someone's own file.
        unlinkat(folder_.get(), lock_name().c_str(), 0);
    if (!waiting_.empty())
        guard_.log().warning("the frames so far are in " + span_of(waiting_.begin()->second.path,
                                                                   waiting_.rbegin()->second.path,
                                                                   waiting_.size()));
}

std::unique_ptr<File> Sequence::add(std::int64_t number) {
    home_.require("sequence");
    if (!std::exchange(started_, true) && appends_)
        older_.erase(older_.begin(), older_.lower_bound(number));
    return std::make_unique<File>(guard_, guard_.place_in_sequence(pattern_.name(number)));
}

void Sequence::finish(std::int64_t number, File &file) {
    home_.require("sequence");
    if (older_.empty())
        file.publish();
    else if (file.release())
        waiting_.insert_or_assign(pattern_.numbered() ? number : 0, file.place());
}

void Sequence::publish() {
    home_.require("sequence");
    for (auto file = waiting_.begin(); file != waiting_.end(); file = waiting_.erase(file)) {
        rename_into_place(file->second, folder_);
        older_.erase(file->first);
    }
    if (!older_.empty() && (started_ || !appends_))
        settle_older_files();
    older_.clear();
}

void Sequence::settle_older_files() {
    const std::string &first = older_.begin()->second;
    if (pattern_.numbered())
        guard_.log().warning(fmt::format("an earlier run's {} {} left among this run's files",
                                         span_of(first, older_.rbegin()->second, older_.size()),
                                         older_.size() == 1 ? "is" : "are"));
    // The one file was to be replaced, and must not pass for the result of a run that has none.
    else if (unlinkat(folder_.get(), guard_.place_in_sequence(first).file.c_str(), 0) != 0 &&
             errno != ENOENT)
        fail_to_write(first, errno);
}

} // namespace bw::output
