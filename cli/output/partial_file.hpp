// An output that gets its name only once it is whole.
#pragma once

#include <string>

namespace bw::cli {

// Where `path` is written: out.mp4 as out.partial.mp4, which keeps the extension that names its
// format. For a link it lies beside the link's file. A pipe or a device is written in place.
std::string working_name(const std::string &path);

class PartialFile {
public:
    // Creates the file under its working name, so that an unwritable path fails before any work.
    // Locks it, and throws without touching it if another process is writing either name.
    explicit PartialFile(std::string path);
    PartialFile(const PartialFile &) = delete;
    PartialFile &operator=(const PartialFile &) = delete;
    // Removes the file, unless it was committed or kept, or another process has it by now.
    ~PartialFile();

    [[nodiscard]] const std::string &working_path() const { return working_path_; }

    // For a writer that locks the file itself: lets go of the lock, and takes it again.
    void lend() const;
    void take_back() const;

    void commit();
    // Leaves it under its working name, and tells the user.
    void keep();

private:
    std::string path_;
    std::string destination_; // Where any links led at the start.
    std::string working_path_;
    bool pending_;
    int descriptor_ = -1; // Holds the lock on the working name.
};

} // namespace bw::cli
