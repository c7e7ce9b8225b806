// An output that gets its name only once it is whole.
#pragma once

#include <string>

namespace bw::cli {

// Where `path` is written: out.mp4 as out.partial.mp4, which keeps the extension that names its
// format. A link, a pipe or a device is written in place, since a rename would replace it.
std::string working_name(const std::string &path);

class PartialFile {
public:
    // Creates the file under its working name, so that an unwritable path fails before any work.
    explicit PartialFile(std::string path);
    PartialFile(const PartialFile &) = delete;
    PartialFile &operator=(const PartialFile &) = delete;
    // Removes the file, unless it was committed or kept.
    ~PartialFile();

    [[nodiscard]] const std::string &working_path() const { return working_path_; }

    void commit();
    // Leaves it under its working name, and tells the user.
    void keep();

private:
    std::string path_;
    std::string working_path_;
    bool pending_;
};

} // namespace bw::cli
