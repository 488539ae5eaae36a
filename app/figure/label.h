#pragma once

#include <QColor>
#include <QFont>
#include <QPointF>
#include <vector>

class QPainter;

namespace segscope {

/// One line of text, parts of which may be raised, lowered or slanted.
class Label {
public:
    /// It stays as it is, whatever characters it has.
    Label(const QString& plain = {}) : runs_{{.text = plain}} {}

    /// With the sub- and superscripts of TeX, as in M_G, cm^{-3} or $T_\mathrm{eff}$. docs/figures.md has the
    /// rules.
    [[nodiscard]] static Label typeset(const QString& source);

    [[nodiscard]] bool isEmpty() const { return plainText().isEmpty(); }
    [[nodiscard]] QString plainText() const;
    [[nodiscard]] int width(const QFont& font) const;
    /// Cut short where it is wider than that.
    [[nodiscard]] Label within(int width, const QFont& font) const;
    /// In the painter's font and pen.
    void paint(QPainter& painter, QPointF baseline) const;

    struct Run {
        QString text;
        int level = 0; ///< 1 above the line, and -1 below it
        bool italic = false;

        bool operator==(const Run&) const = default;
    };
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

private:
    /// Calls `use(run, font, x)` for each, and gives the whole width.
    double lay(const QFont& font, const std::function<void(const Run&, const QFont&, double)>& use) const;

    std::vector<Run> runs_;
};

} // namespace segscope
