#include "app/figure/sheet.h"
#include "app/options/flags.h"
#include "app/output/output.h"
#include "app/ui/document.h"
#include "app/ui/file_dialogs.h"
#include "core/support/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

/// These suit a journal, and not one figure, so they are remembered from one run to the next.
constexpr std::array lastingOptions{"style", "size", "dpi", "font-size"};
constexpr std::array figureOptions{"style", "size",    "dpi",     "font-size",
                                   "title", "x-label", "y-label", "colour-label"};

/// A figure's options, under a picture of what they give.
class FigurePanel final : public QWidget {
public:
    FigurePanel(const Figure& figure, const View& view)
        : figure_(figure), start_{.request = {}, .view = view}, preview_(new QLabel), form_(new QFormLayout) {
        preview_->setAccessibleName(tr("Preview"));
        preview_->setFixedSize(430, 300);
        preview_->setAlignment(Qt::AlignCenter);
        preview_->setTextFormat(Qt::PlainText);
        preview_->setWordWrap(true);
        preview_->setBackgroundRole(QPalette::Mid);
        preview_->setAutoFillBackground(true);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(8, 0, 0, 0);
        layout->addWidget(preview_);
        layout->addLayout(form_);
        form_->setVerticalSpacing(3);

        flags_ = flagsOf(start_);
        if (std::ranges::none_of(lastingOptions,
                                 [this](const char* name) { return flags_.contains(name); })) {
            for (const char* name : lastingOptions) {
                flags_[name] =
                    QSettings().value(u"export/"_s + QString::fromUtf8(name)).toString().toStdString();
            }
        }
        addRow(tr("Style"),
               {choice("style", styleNames), choice("pane", panesNames), choice("theme", shadeNames)});
        addRow(tr("Size"), {field("size", tr("3.5x4in, or pixels")), field("dpi", tr("dpi")),
                            field("font-size", tr("font, in points"))});
        for (const char* name : {"title", "x-label", "y-label", "colour-label"}) {
            addRow(labelOf(name),
                   {field(name, name == "title"_L1 ? QString() : tr("M_G and cm^{-3} are typeset"))});
        }
        auto* bare = new QCheckBox(labelOf("bare"));
        bare->setChecked(view.bare);
        connect(bare, &QCheckBox::toggled, this, [this](bool on) { set("bare", on ? "on" : ""); });
        form_->addRow(QString(), bare);
        set("bare", view.bare ? "on" : "");
    }

    /// Throws InputError.
    [[nodiscard]] View view() const {
        Run run = start_;
        const bool bare = !flags_.at("bare").empty();
        const bool paper = flags_.at("style") == "paper" && !bare;
        for (const auto& [name, text] : flags_) {
            const Option& option = *findOption(name);
            const bool idle =
                (name == "font-size" && !paper) || (bare && isAnyOf(name, {"size", "style", "view"}));
            if (option.section == Section::View) {
                option.binding.read(run, text.empty() || idle ? std::nullopt : Flag(text), option.label);
            }
        }
        // A paper is white, though the window is dark.
        run.view.shade = paper ? Shade::Light : run.view.shade;
        checkView(run.view);
        return run.view;
    }

    /// Empty where the options give a figure.
    [[nodiscard]] QString problem() const { return preview_->text(); }

    void remember() const {
        for (const char* name : lastingOptions) {
            QSettings().setValue(u"export/"_s + QString::fromUtf8(name),
                                 QString::fromStdString(flags_.at(name)));
        }
    }

private:
    [[nodiscard]] static QString labelOf(const char* option) {
        return QString::fromUtf8(findOption(option)->label);
    }

    void addRow(const QString& label, std::initializer_list<QWidget*> controls) {
        auto* row = new QHBoxLayout;
        for (QWidget* control : controls) {
            row->addWidget(control, control->accessibleName() == labelOf("dpi") ? 1 : 2);
        }
        form_->addRow(label, row);
    }

    QWidget* choice(const char* option, std::span<const OptionName> entries) {
        auto* list = new QComboBox;
        list->setAccessibleName(labelOf(option));
        list->setToolTip(labelOf(option));
        for (const OptionName& entry : entries) {
            list->addItem(tr(entry.title), QString::fromUtf8(entry.name));
        }
        list->setCurrentIndex(std::max(list->findData(QString::fromStdString(flags_[option])), 0));
        connect(list, &QComboBox::currentIndexChanged, this,
                [=, this] { set(option, list->currentData().toString().toStdString()); });
        return list;
    }

    QWidget* field(const char* option, const QString& placeholder) {
        auto* line = new QLineEdit(QString::fromStdString(flags_[option]));
        line->setAccessibleName(labelOf(option));
        line->setToolTip(labelOf(option));
        line->setPlaceholderText(placeholder);
        connect(line, &QLineEdit::textChanged, this,
                [=, this](const QString& text) { set(option, text.trimmed().toStdString()); });
        return line;
    }

    void set(const char* option, const std::string& text) {
        flags_[option] = text;
        try {
            const View wanted = view();
            const QSize room = (preview_->size() - QSize(16, 16)) * devicePixelRatioF();
            QImage image;
            if (wanted.bare) {
                image = imageOf(figure_, wanted).scaled(room, Qt::KeepAspectRatio);
            } else {
                const std::unique_ptr<Sheet> sheet = sheetOf(figure_, wanted);
                const QSize size = sheet->size().scaled(room, Qt::KeepAspectRatio);
                image = sheet->image(size * 2).scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
            }
            image.setDevicePixelRatio(devicePixelRatioF());
            preview_->setPixmap(QPixmap::fromImage(image));
        } catch (const InputError& error) {
            preview_->setText(withControls(QString::fromUtf8(error.what())));
        }
    }

    const Figure& figure_;
    Run start_;
    Flags flags_;
    QLabel* preview_;
    QFormLayout* form_;
};

/// Qt's own dialog, since no other has room for the figure's options.
class ExportDialog final : public QFileDialog {
public:
    ExportDialog(QWidget* parent, const QString& stem, const Figure& figure, const View& view)
        : QFileDialog(parent, tr("Export")), panel_(new FigurePanel(figure, view)) {
        QStringList filters;
        for (const OutputFormat& format : outputFormats()) {
            filters.append(
                u"%1 (*%2)"_s.arg(QString::fromUtf8(format.title), QString::fromUtf8(format.extension)));
        }
        setOption(DontUseNativeDialog);
        setAcceptMode(AcceptSave);
        setNameFilters(filters);
        auto* grid = qobject_cast<QGridLayout*>(layout());
        grid->addWidget(panel_, 0, grid->columnCount(), grid->rowCount(), 1);
        resize(1060, 560);

        const auto useFilter = [this, filters](const QString& filter) {
            const OutputFormat& format =
                outputFormats()[static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(filter), 0))];
            setDefaultSuffix(QString::fromUtf8(format.extension));
            panel_->setEnabled(format.picture);
        };
        selectNameFilter(QSettings().value("export/format").toString());
        useFilter(selectedNameFilter());
        connect(this, &QFileDialog::filterSelected, this, useFilter);
        // The name decides what is written.
        connect(findChild<QLineEdit*>(u"fileNameEdit"_s), &QLineEdit::textChanged, this,
                [this, filters, useFilter](const QString& name) {
                    useFilter(filters.filter(u"(*.%1)"_s.arg(QFileInfo(name).suffix().toLower()))
                                  .value(0, selectedNameFilter()));
                });
        selectFile(stem + u'.' + defaultSuffix());
    }

    [[nodiscard]] const FigurePanel& panel() const { return *panel_; }

protected:
    /// It stays open while the preview shows an error.
    void accept() override {
        if (panel_->problem().isEmpty() || !panel_->isEnabled()) {
            QFileDialog::accept();
        }
    }

private:
    FigurePanel* panel_;
};

} // namespace

std::optional<std::filesystem::path> askToExport(QWidget* parent, const QString& stem, const Figure& figure,
                                                 View& view) {
    ExportDialog dialog(parent, stem, figure, view);
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    QSettings().setValue("export/format", dialog.selectedNameFilter());
    if (dialog.panel().isEnabled()) {
        dialog.panel().remember();
        view = dialog.panel().view();
    }
    return QFileInfo(dialog.selectedFiles().constFirst()).filesystemFilePath();
}

void keepFigureOptions(const View& exported, View& view) {
    const Run from{.request = {}, .view = exported};
    Run to{.request = {}, .view = view};
    for (const char* name : figureOptions) {
        findOption(name)->binding.read(to, findOption(name)->binding.write(from), {});
    }
    to.view.bare = to.view.bare && exported.bare;
    view = to.view;
}

} // namespace segscope
