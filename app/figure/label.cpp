#include "app/figure/label.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QRegularExpression>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

/// What a command of TeX stands for, or an empty text.
QString symbolNamed(const QString& name) {
    const QStringList greek =
        u"alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega"_s
            .split(u' ');
    if (const qsizetype index = greek.indexOf(name.toLower()); index >= 0) {
        const QString letter(QChar(static_cast<char16_t>(u'α' + index)));
        return name[0].isUpper() ? letter.toUpper() : letter;
    }
    const QStringList signs =
        u"odot times pm cdot circ deg AA sim approx le leq ge geq infty langle rangle partial propto ell prime sqrt"_s
            .split(u' ');
    if (const qsizetype index = signs.indexOf(name); index >= 0) {
        return u"⊙×±·°°Å∼≈≤≤≥≥∞⟨⟩∂∝ℓ′√"_s.mid(index, 1);
    }
    return u"log ln exp sin cos tan min max"_s.split(u' ').contains(name) ? name : QString();
}

class Typesetter {
public:
    explicit Typesetter(const QString& source) : source_(source) {}

    std::vector<Label::Run> run() && {
        // As in Pandoc, so that "$5 to $10" stays as it is.
        const QRegularExpression formula(uR"((?<!\\)\$(?![\s)/])[^$]*[^\s$\\(]\$(?!\d))"_s);
        for (const QRegularExpressionMatch& match : formula.globalMatch(source_)) {
            setUpTo(match.capturedStart(), false);
            ++at_;
            setUpTo(match.capturedEnd() - 1, true);
            ++at_;
        }
        setUpTo(source_.size(), false);
        return std::move(runs_);
    }

private:
    struct Group {
        int level = 0;
        bool upright = false;
        qsizetype end = -1; ///< where it has no braces
    };

    void setUpTo(qsizetype end, bool math) {
        end_ = end;
        math_ = math;
        groups_.assign(1, {});
        while (at_ < end_) {
            step();
            while (groups_.back().end >= 0 && at_ >= groups_.back().end) {
                groups_.pop_back();
            }
        }
    }

    [[nodiscard]] QString matchAt(qsizetype at, const QString& pattern) const {
        return QRegularExpression(pattern, QRegularExpression::UseUnicodePropertiesOption)
            .match(source_.left(end_), at, QRegularExpression::NormalMatch,
                   QRegularExpression::AnchorAtOffsetMatchOption)
            .captured();
    }

    void add(const QString& text, bool slants = false) {
        const Label::Run next{.text = text,
                              .level = groups_.back().level,
                              .italic = slants && math_ && !groups_.back().upright};
        if (!runs_.empty() && runs_.back().level == next.level && runs_.back().italic == next.italic) {
            runs_.back().text += text;
        } else {
            runs_.push_back(next);
        }
    }

    /// Opens a group for what follows a ^ or a _, if that is one. Outside a formula, fare_amount has none.
    bool openScript(int level) {
        const bool afterLetter =
            at_ > 0 && source_[at_ - 1].isLetter() &&
            (at_ < 2 || !(source_[at_ - 2].isLetterOrNumber() || source_[at_ - 2] == u'_'));
        QString pattern = level > 0 ? uR"([-+−]?\d+(\.\d+)?|\w\b)"_s : uR"([^\W_]++(?!_))"_s;
        pattern = math_ ? uR"(\\[a-zA-Z]+(\{[^}]*\})?|.)"_s : pattern;
        const bool braced = !matchAt(at_ + 1, uR"(\{.*\})"_s).isEmpty();
        const QString word = math_ || level > 0 || afterLetter ? matchAt(at_ + 1, pattern) : QString();
        if (!braced && word.isEmpty()) {
            return false;
        }
        at_ += braced ? 2 : 1;
        // A degree sign is raised already.
        groups_.push_back({.level = matchAt(at_, uR"(\\circ)"_s).isEmpty() ? level : 0,
                           .upright = groups_.back().upright,
                           .end = braced ? -1 : at_ + word.size()});
        return true;
    }

    bool command() {
        const QString name = matchAt(at_ + 1, u"[a-zA-Z]+|."_s);
        const QString symbol = name.isEmpty() ? name : symbolNamed(name);
        if (name.size() == 1 && u"_^${}%\\ ,;"_s.contains(name)) {
            add(u" ,;"_s.contains(name) ? u" "_s : name);
        } else if (name == u"rm") {
            groups_.back().upright = true;
            at_ += matchAt(at_ + 3, u" *"_s).size();
        } else if ((name == u"mathrm" || name == u"text") &&
                   !matchAt(at_ + 1 + name.size(), uR"(\{)"_s).isEmpty()) {
            groups_.push_back({.level = groups_.back().level, .upright = true});
            ++at_;
        } else if (!symbol.isEmpty()) {
            add(symbol, symbol.size() == 1 && symbol[0].isLower());
        } else if (const QString whole = matchAt(at_, uR"(\\[a-zA-Z]+(\{[^{}]*\})*)"_s);
                   math_ && !whole.isEmpty()) {
            add(whole); // as it was typed, so that it is seen not to be known
            at_ += whole.size() - 1 - name.size();
        } else {
            return false;
        }
        at_ += 1 + name.size();
        return true;
    }

    void step() {
        const QChar c = source_[at_];
        if ((c == u'\\' && command()) || ((c == u'^' || c == u'_') && openScript(c == u'^' ? 1 : -1))) {
            return;
        }
        ++at_;
        if (c == u'}' && groups_.size() > 1) {
            groups_.pop_back();
        } else if (c == u'{' && math_) {
            groups_.push_back({.level = groups_.back().level, .upright = groups_.back().upright});
        } else {
            add(c == u'-' && (math_ || groups_.back().level > 0) ? u'−' : c, c.isLetter());
        }
    }

    const QString& source_;
    qsizetype at_ = 0;
    qsizetype end_ = 0;
    bool math_ = false;
    std::vector<Group> groups_;
    std::vector<Label::Run> runs_;
};

} // namespace

Label Label::typeset(const QString& source) {
    constexpr qsizetype longest = 400;
    Label label;
    label.runs_ = Typesetter(source.left(longest)).run();
    return label;
}

QString Label::plainText() const {
    QString text;
    for (const Run& run : runs_) {
        text += run.text;
    }
    return text;
}

double Label::lay(const QFont& font, const std::function<void(const Run&, const QFont&, double)>& use) const {
    double end = 0;
    double start = 0;
    for (int before = 0; const Run& run : runs_) {
        QFont own = font;
        own.setItalic(run.italic);
        own.setPixelSize(run.level == 0 ? font.pixelSize() : qRound(font.pixelSize() * 0.72));
        // A superscript that follows a subscript stands above it.
        start = run.level * std::exchange(before, run.level) < 0 ? start : end;
        use(run, own, start);
        end = std::max(end, start + QFontMetricsF(own).horizontalAdvance(run.text) +
                                (run.italic ? 0.04 * own.pixelSize() : 0));
    }
    return end;
}

int Label::width(const QFont& font) const {
    return qRound(lay(font, [](const Run& /*run*/, const QFont& /*font*/, double /*x*/) {}));
}

Label Label::within(int width, const QFont& font) const {
    return this->width(font) <= width ? *this
                                      : QFontMetrics(font).elidedText(plainText(), Qt::ElideRight, width);
}

void Label::paint(QPainter& painter, QPointF baseline) const {
    const QFont font = painter.font();
    lay(font, [&](const Run& run, const QFont& own, double x) {
        painter.setFont(own);
        painter.drawText(baseline + QPointF(x, -run.level * (run.level > 0 ? 0.38 : 0.18) * font.pixelSize()),
                         run.text);
    });
    painter.setFont(font);
}

} // namespace segscope
