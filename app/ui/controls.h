#pragma once

#include "app/run/result.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace segscope {

/// A titled form that edits one part of a request.
class Controls : public QWidget {
    Q_OBJECT

public:
    explicit Controls(const QString& title);

    /// Shows the request's part, and does not signal.
    virtual void load(const Request& request) = 0;

    /// Writes what the form says into the request. Throws InputError, naming the field.
    virtual void store(Request& request) const = 0;

    /// Fills in what only a run can tell.
    virtual void learn(const Result& /*result*/) {}

Q_SIGNALS:
    /// The user finished an edit.
    void changed();

protected:
    using FieldPair = std::array<QLineEdit*, 2>;

    /// What a slider runs over. The field itself takes any value.
    struct Track {
        Interval limits;
        bool logarithmic = false;
        bool whole = false;
    };

    [[nodiscard]] QFormLayout& form() const { return *form_; }

    /// These add a row. `name` is what errors and screen readers call the control.
    QLineEdit* addField(const QString& label, const QString& name);
    FieldPair addFields(const QString& label, const std::array<QString, 2>& names, const QString& between);
    /// `onChoice` takes the place of signalling a change.
    QComboBox* addChoice(const QString& label, const QString& name,
                         const std::function<void(int)>& onChoice = {});
    /// A slider follows its first field, and sets them all while it is dragged.
    QWidget* addSlider(const std::vector<QLineEdit*>& fields, Track track);
    /// One for each field.
    void addSliders(const FieldPair& fields, Track track);
    QLabel* addNote();

    /// Shows or hides the row that holds `control`.
    void setRowVisible(QWidget* control, bool visible);

    static void setValue(QLineEdit* field, double value);
    [[nodiscard]] static double numberIn(const QLineEdit* field);
    [[nodiscard]] static std::uint64_t countIn(const QLineEdit* field);

private:
    QLineEdit* makeField(const QString& name);
    QWidget* makeSlider(const std::vector<QLineEdit*>& fields, Track track);
    void addRow(const QString& label, QWidget* row, QWidget* buddy);

    QFormLayout* form_;
};

} // namespace segscope
