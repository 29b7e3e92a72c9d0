// A dialog for choosing a file or a folder.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gradina::ui {

class FileBrowser {
public:
    enum class Purpose { open, save };
    using OnChoice = std::function<void(const std::filesystem::path&)>;

    // `last_folder` is where opening starts, and is kept up to date.
    explicit FileBrowser(std::filesystem::path& last_folder) : last_folder_(last_folder) {}

    void ask_to_open(std::string title, OnChoice on_choice);
    void ask_to_save(std::string title, const std::filesystem::path& suggestion, OnChoice on_choice);
    void dismiss() { on_choice_ = {}; }

    void draw();

private:
    struct Entry {
        bool is_file = false;
        std::string name;
    };

    void begin(Purpose purpose, std::string title, const std::filesystem::path& folder, OnChoice on_choice);
    void enter(const std::filesystem::path& folder);
    void draw_places();
    void draw_entries();
    void draw_footer();
    void accept();
    [[nodiscard]] std::filesystem::path typed_path() const;

    std::filesystem::path& last_folder_;
    Purpose purpose_ = Purpose::open;
    std::string title_;
    OnChoice on_choice_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    std::string extension_;  // added to a name that has none
    std::string complaint_;
    bool wants_keyboard_ = false;
};

}  // namespace gradina::ui
