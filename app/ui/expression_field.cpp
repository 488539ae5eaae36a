#include "app/ui/expression_field.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStringListModel>

namespace segscope {
namespace {

class ExpressionHelper final : public QObject {
public:
    ExpressionHelper(QLineEdit* line, const Document& document, io::Use use)
        : QObject(line),
          line_(line),
          document_(document),
          use_(use),
          names_(new QStringListModel(this)),
          completer_(new QCompleter(names_, this)) {
        // The widget that has the focus must not hear of losing it to the popup, or it would enter what is
        // half typed.
        completer_->setWidget(line->focusProxy() != nullptr ? line->focusProxy() : line);
        completer_->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
        completer_->popup()->setAccessibleName(tr("Names for %1").arg(line->accessibleName()));
        completer_->popup()->installEventFilter(this);
        connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
                &ExpressionHelper::insert);
        connect(line, &QLineEdit::textEdited, this, &ExpressionHelper::offerNames);
        connect(line, &QLineEdit::editingFinished, this, &ExpressionHelper::pointAtError);
    }

    /// Tab takes the chosen name, or else the first. Enter takes a chosen one, and otherwise enters the
    /// expression.
    bool eventFilter(QObject* /*popup*/, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event)->key() : 0;
        const QModelIndex chosen = completer_->popup()->currentIndex();
        if (key != Qt::Key_Tab && ((key != Qt::Key_Return && key != Qt::Key_Enter) || !chosen.isValid())) {
            return false;
        }
        insert(names_->stringList().value(std::max(chosen.row(), 0)));
        return true;
    }

private:
    /// What there is of a name before the cursor.
    [[nodiscard]] QString typed() const {
        const std::string before = line_->text().left(line_->cursorPosition()).toStdString();
        const std::optional<io::TextSpan> name = io::nameBefore(before, before.size());
        return name ? QString::fromStdString(before.substr(name->start)) : QString();
    }

    void offerNames() {
        constexpr qsizetype most = 200;
        const QString part = typed().remove(u'`');
        QStringList names;
        const auto offer = [&](const std::string& name, const std::string& spelling, bool anywhere) {
            const qsizetype at = QString::fromStdString(name).indexOf(part, 0, Qt::CaseInsensitive);
            if (!typed().isEmpty() && !part.startsWith(u'.') &&
                (anywhere ? at > 0 && part.size() > 1 : at == 0) && names.size() < most) {
                names.append(QString::fromStdString(spelling));
            }
        };
        for (const bool anywhere : {false, true}) {
            for (const io::ColumnInfo& column : document_.facts().columns) {
                offer(column.name, io::spellName(column.name), anywhere);
            }
            for (const std::string_view name :
                 anywhere ? std::vector<std::string_view>() : io::functionNames()) {
                offer(std::string(name), std::string(name) + '(', false);
            }
        }
        names_->setStringList(names);
        if (names.isEmpty() || names == QStringList{typed()} ||
            (!part.isEmpty() && part[0].isDigit() && part == typed())) {
            completer_->popup()->hide();
            return;
        }
        completer_->complete();
        completer_->popup()->setCurrentIndex({});
    }

    void insert(const QString& name) {
        completer_->popup()->hide();
        const auto length = static_cast<int>(typed().size());
        const QSignalBlocker noNewOffer(line_);
        line_->setSelection(line_->cursorPosition() - length, length);
        line_->insert(name);
    }

    void pointAtError() {
        completer_->popup()->hide();
        const std::string text = line_->text().toStdString();
        const std::span<const io::ColumnInfo> columns = document_.facts().columns;
        if (text.empty() || columns.empty() ||
            (use_ != io::Use::Filter && (io::namesColumn(columns, text) || text == io::noColumn))) {
            return;
        }
        try {
            std::ignore = io::compile(text, columns, use_);
        } catch (const io::ExpressionError& error) {
            const auto characters = [&](std::size_t bytes) {
                return static_cast<int>(QString::fromStdString(text.substr(0, bytes)).size());
            };
            line_->setCursorPosition(characters(error.place().start));
            line_->cursorForward(/*mark=*/true,
                                 characters(error.place().end) - characters(error.place().start));
        } catch (const InputError&) {
            return; // it has no place, and the run reports it
        }
    }

    QLineEdit* line_;
    const Document& document_;
    io::Use use_;
    QStringListModel* names_;
    QCompleter* completer_;
};

} // namespace

void helpWithExpressions(QLineEdit* line, const Document& document, io::Use use) {
    new ExpressionHelper(line, document, use); // the line owns it
}

} // namespace segscope
