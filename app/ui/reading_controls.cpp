#include "app/ui/controls.h"
#include "core/support/text.h"

#include <QComboBox>
#include <QLineEdit>

namespace segscope {
namespace {

QWidget* addArrayKey(Controls& form, const Document& document) {
    const auto get = [&document] {
        const auto* spec = document.source<FileSpec>();
        return spec != nullptr ? io::ArrayName(spec->path.string()).key.value_or("") : "";
    };
    const auto set = [](Run& run, const std::string& text, const std::string& /*name*/) {
        const auto withKey = [key = std::string(trimmed(text))](const std::filesystem::path& path) {
            return io::ArrayName(path.string()).path.string() + (key.empty() ? "" : ':' + key);
        };
        auto& spec = std::get<FileSpec>(run.request.source);
        spec.path = withKey(spec.path);
        std::ranges::transform(spec.more, spec.more.begin(), withKey);
    };
    QLineEdit* line = form.addField(
        tr("Part"),
        {.name = tr("An array's key, a FITS table, or the type of bare numbers"), .get = get, .set = set});
    line->setPlaceholderText(tr("a key, or float32x2"));
    return line;
}

} // namespace

void addReadingControls(Controls& form, const Document& document) {
    std::vector forText{form.addOption("header", tr("Header line"), tr("auto, a line, or none")),
                        form.addOption("decimal", tr("Decimal mark")),
                        form.addOption("separator", tr("Separator")), form.addOption("quotes", tr("Quotes"))};
    QComboBox* encoding =
        form.addSuggestions(Controls::labelOf("encoding"), form.fieldFor("encoding", tr("Encoding")), [] {
            return QStringList{QString(), QStringLiteral("utf-16"), QStringLiteral("windows-1252")};
        });
    encoding->lineEdit()->setPlaceholderText(QStringLiteral("utf-8"));
    QWidget* arrayKey = addArrayKey(form, document);
    forText.push_back(form.addOption("strict", {}));

    form.fold([&document] {
        const auto* spec = document.source<FileSpec>();
        const io::ReadOptions options = spec != nullptr ? spec->options : io::ReadOptions();
        return options.headerLine || options.decimalMark || options.separator || options.quotes ||
               options.encoding || options.strict || document.facts().unread;
    });
    form.onChange([=, &form, &document] {
        const auto* spec = document.source<FileSpec>();
        const io::ArrayName first(spec != nullptr ? spec->path.string() : "");
        // Only what the format has a use for.
        const io::Format* format = io::formatNamed(first.path);
        const bool hasText = format == nullptr || format->isText();
        const bool hasParts = first.key || format == nullptr || format->open == io::openNpz ||
                              format->open == io::openJson || format->open == io::openFits;
        form.setVisible(spec != nullptr && (hasText || hasParts));
        for (QWidget* control : forText) {
            form.setRowVisible(control, format == nullptr || format->open == io::openText);
        }
        form.setRowVisible(encoding, hasText);
        form.setRowVisible(arrayKey, hasParts);
    });
}

} // namespace segscope
