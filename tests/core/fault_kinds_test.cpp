#include "core/analysis/wording.h"
#include "tests/support/checks.h"
#include "tests/support/fault_kinds.h"

using namespace segscope;
using test::Dice;
using test::Grade;
using test::Trial;

class FaultKindsTest : public QObject {
    Q_OBJECT

    static void addKinds() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; const test::FaultKind& kind : test::faultKinds()) {
            QTest::newRow(std::string(kind.name).c_str()) << i++;
        }
    }

private Q_SLOTS:
    void findsTheRowsAndSaysTheRule_data() { addKinds(); }
    void findsTheRowsAndSaysTheRule() {
        QFETCH(const std::size_t, index);
        const test::FaultKind& kind = test::faultKinds()[index];
        Dice dice(index);
        const Trial trial(dice, kind.words.empty()
                                    ? test::Setting{.rows = 3000, .spread = test::Spread::Skewed}
                                    : kind.setting);
        const test::Damage damage = kind.commit(trial, dice);
        const Result result = trial.audit(damage.observed);
        const QString text = QString::fromStdString(conclusionOf(result));
        const Grade grade = gradeOf(kind, trial, damage, result);
        if (kind.words.empty()) {
            QVERIFY2(grade <= Grade::Unexplained, qUtf8Printable(text));
            return;
        }
        QVERIFY2(grade == (kind.name == "a race at random" ? Grade::Likely : Grade::Exact),
                 qUtf8Printable(text));
        QVERIFY2(std::ranges::count(kind.causes, result.diagnosis.findings.front().cause) != 0,
                 qUtf8Printable(text));
        VERIFY_CONTAINS(text, QString::fromUtf8(kind.words));
    }

    void isNeverExactlyWrong_data() { addKinds(); }
    void isNeverExactlyWrong() {
        QFETCH(const std::size_t, index);
        const test::FaultKind& kind = test::faultKinds()[index];
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            Dice dice(100 * index + seed);
            const Trial trial(dice, test::Setting::random(dice));
            const test::Damage damage = kind.commit(trial, dice);
            const Result result = trial.audit(damage.observed);
            QVERIFY2(gradeOf(kind, trial, damage, result) != Grade::WrongExact,
                     (trial.setting.name() + '\n' + conclusionOf(result)).c_str());
        }
    }

    void honestOutputsPassInAnyOrder() {
        for (std::uint64_t seed = 0; seed < 140; ++seed) {
            Dice dice(seed);
            const Trial trial(dice, test::Setting::random(dice));
            const Result result = trial.audit(trial.run({}, static_cast<test::Order>(seed % 7)));
            QVERIFY2(result.verdict() == Verdict::Match,
                     (trial.setting.name() + '\n' + conclusionOf(result)).c_str());
        }
    }

    void aLossInBfloat16DoesNotPass() {
        for (const auto& [segments, width] : {std::pair{64U, 1U}, {16U, 16U}, {512U, 4U}, {1U, 128U}}) {
            Dice dice(segments);
            const Trial trial(
                dice, {.rows = 4096, .segments = segments, .width = width, .type = precisions::bfloat16});
            std::vector times(trial.data.size(), 1);
            QCOMPARE(trial.audit(trial.run(times)).verdict(), Verdict::Match);
            std::fill_n(times.rbegin(), 128 * width, 0);
            QCOMPARE(trial.audit(trial.run(times)).verdict(), Verdict::Mismatch);
        }
    }

    /// A quarter of the stated share mostly passes, and four times as much mostly fails.
    void theSensitivityIsAboutRight() {
        const std::array<std::pair<test::Setting, Tolerance>, 4> checks{
            {{{.rows = 8000, .segments = 4, .type = precisions::bfloat16}, {}},
             {{.rows = 4000, .segments = 20, .weights = test::Weights::Positive}, {.relative = 0.08}},
             {{.rows = 4000, .segments = 10, .reduce = Reduce::Max}, {}},
             {{.rows = 8000, .segments = 8, .type = precisions::bfloat16, .reduce = Reduce::Mean}, {}}}};
        for (const auto& check : checks) {
            const test::Setting& setting = check.first;
            const Tolerance& tolerance = check.second;
            Dice dice(1);
            const Trial trial(dice, setting);
            const Result honest = trial.audit(trial.run(), tolerance);
            const double sensitivity = honest.foreign.value_or(Foreign{}).sensitivity.value_or(0);
            VERIFY_CONTAINS(QString::fromStdString(conclusionOf(honest)), "This check is weak");
            const auto passes = [&](double share) {
                int passed = 0;
                for (int run = 0; run < 9; ++run) {
                    std::vector<int> times(trial.data.size());
                    std::ranges::generate(times, [&] { return dice.uniform() < share ? 0 : 1; });
                    passed += trial.audit(trial.run(times), tolerance).verdict() == Verdict::Match ? 1 : 0;
                }
                return passed > 4;
            };
            QVERIFY2(passes(sensitivity / 4) && !passes(sensitivity * 4),
                     (setting.name() + ": " + std::to_string(sensitivity)).c_str());
        }
        Dice dice(1);
        const Trial strong(dice, {});
        QVERIFY(strong.audit(strong.run()).foreign.value_or(Foreign{}).sensitivity == 0);
    }
};

QTEST_APPLESS_MAIN(FaultKindsTest)
#include "fault_kinds_test.moc"
