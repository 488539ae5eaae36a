#pragma once

#include "app/ui/document.h"

#include <QWidget>

#include <map>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QToolBar;
class QToolButton;

namespace segscope {

/// A titled form whose controls each show a part of the document's request, and edit it.
class Controls final : public QWidget {
public:
    /// Its controls edit the request, or else the view.
    Controls(Document& document, const QString& title, Document::Scope scope = Document::Scope::Request);

    void setTitle(const QString& title);
    /// Hides the rows under their title, until that is clicked or `inUse` turns true.
    void fold(const std::function<bool()>& inUse);
    /// One text of the request. `name` is what errors and screen readers call its control.
    struct Field {
        QString name;
        std::function<std::string()> get;
        /// Throws InputError.
        std::function<void(Run& run, const std::string& text, const std::string& name)> set;
    };
    using FieldPair = std::array<QLineEdit*, 2>;

    /// What a slider runs over. The field itself takes any value.
    struct Track {
        Interval limits;
        bool logarithmic = false;
        bool whole = false;
    };

    [[nodiscard]] QFormLayout& rows() const { return *form_; }

    void edit(const Document::Edit& change, const void* gesture = nullptr) {
        document_.edit(scope_, change, gesture);
    }
    /// Whenever the document changes.
    void onChange(const std::function<void()>& show);

    /// The text of one of `allOptions`, which is empty for its default.
    [[nodiscard]] Field fieldFor(std::string_view option, const QString& name) const;
    [[nodiscard]] static QString labelOf(std::string_view option);

    // These add a row.

    /// The control that suits one of `allOptions`: a check box, a list or a field.
    QWidget* addOption(std::string_view option, const QString& name, const QString& placeholder = {});
    QLineEdit* addField(const QString& label, const Field& field);
    FieldPair addFields(const QString& label, const std::array<Field, 2>& pair, const QString& between);
    /// A field with a list of suggestions.
    QComboBox* addSuggestions(const QString& label, const Field& field,
                              const std::function<QStringList()>& entries);
    QComboBox* addChoice(const QString& label, const QString& name,
                         const std::function<QStringList()>& entries, const std::function<int()>& get,
                         const std::function<void(Run&, int)>& set);
    /// A slider follows its first field, and sets them all while it is dragged.
    QWidget* addSlider(const std::vector<QLineEdit*>& fields, Track track);
    /// One for each field.
    void addSliders(const FieldPair& fields, Track track);
    /// For an option that has a table of titles, in the order of its choices.
    QComboBox* addTitledOption(std::string_view option, const QString& name,
                               std::span<const OptionName> titles);
    QLabel* addNote();

    /// Shows or hides the row that holds `control`.
    void setRowVisible(QWidget* control, bool visible);

private:
    /// Keeps the line in step with the field, except while the user is typing in it.
    void bind(QLineEdit* line, const Field& field);
    void commit(const std::vector<QLineEdit*>& lines, const void* gesture = nullptr);
    QLineEdit* makeField(const Field& field);
    QComboBox* makeList(const QString& label, const QString& name,
                        const std::function<QStringList()>& entries);
    QWidget* makeSlider(const std::vector<QLineEdit*>& fields, Track track);
    void addRow(const QString& label, QWidget* row, QWidget* buddy);

    Document& document_;
    Document::Scope scope_;
    QLabel* heading_;
    QWidget* body_;
    QFormLayout* form_;
    std::map<const QLineEdit*, Field> fields_;
};

// The sections of the panel. Each shows itself only while the document has a use for it.
void addGaussianControls(Controls& form, const Document& document);
void addFileControls(Controls& form, const Document& document);
void addReadingControls(Controls& form, const Document& document);
void addVersusControls(Controls& form, const Document& document);
void addDrawingControls(Controls& form, const Document& document);
void addAuditControls(Controls& form, const Document& document);
void addGridControls(Controls& form, const Document& document);
void addEngineControls(Controls& form, const Document& document);

/// Gives x, y or the weight another column or expression, and drops the settings that were about the old one.
void setColumn(Run& run, const RunFacts& facts, std::size_t role, const std::string& text);
/// Exchanges x and y, with all their settings. Throws InputError unless the points are a file's, and have
/// both.
void swapAxes(Run& run, const RunFacts& facts);

/// All of the sections, in a column.
[[nodiscard]] QWidget* makeControlPanel(Document& document);
/// Chooses the panes and their colours.
[[nodiscard]] QToolBar* makeViewBar(Document& document);

} // namespace segscope
