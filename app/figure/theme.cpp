#include "app/figure/theme.h"

namespace segscope {

Theme Theme::light() {
    return {.background = 0xffffff,
            .text = 0x1c2024,
            .faint = 0x5b636b,
            .rule = 0xc9ced4,
            .empty = 0xf1f3f5,
            .neutral = 0xb9c1ca,
            .accent = 0x1660c4,
            .good = 0x17753a,
            .bad = 0xbf2620,
            .caution = 0x8f5c00};
}

Theme Theme::dark() {
    return {.background = 0x1d1f22,
            .text = 0xe9ebee,
            .faint = 0xa3aab2,
            .rule = 0x4a5057,
            .empty = 0x282c31,
            .neutral = 0x5d6772,
            .accent = 0x79b8ff,
            .good = 0x62cf86,
            .bad = 0xff8378,
            .caution = 0xe8b64f,
            .darkest = 0.27};
}

Theme Theme::paper() {
    Theme theme = light();
    theme.text = theme.faint = theme.rule = Qt::black;
    theme.empty = Qt::white;
    return theme;
}

QColor Theme::of(Verdict verdict) const {
    if (verdict == Verdict::Unchecked) {
        return text;
    }
    return verdict == Verdict::Match ? good : bad;
}

QFont figureFont(int pixels, QFont::Weight weight) {
    QFont font;
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Hinting would make a text's width depend on the scale at which it is drawn.
    font.setHintingPreference(pixels > 30 ? QFont::PreferNoHinting : QFont::PreferDefaultHinting);
    return font;
}

} // namespace segscope
