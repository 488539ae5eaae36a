#include "app/figure/theme.h"
#include "app/options/run_file.h"
#include "app/run/scenario.h"
#include "core/io/arrays.h"
#include "core/io/npz.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/program.h"

#include <QImage>

#include <QXmlStreamReader>

#include <random>

using namespace segscope;

class ExportTest : public QObject {
    Q_OBJECT

    [[nodiscard]] test::Run run(const QString& arguments) const {
        return test::runProgram(scratch_, arguments);
    }
    [[nodiscard]] QImage image(const QString& name) const { return QImage(scratch_.folder() + '/' + name); }
    [[nodiscard]] QString array(const std::string& name) const {
        return test::listArray(test::readArray(scratch_.path(name)));
    }

    /// The texts of each kind of element.
    [[nodiscard]] QMap<QString, QStringList> svg(std::string_view name) const {
        QXmlStreamReader reader(QByteArray::fromStdString(scratch_.read(name)));
        QMap<QString, QStringList> texts;
        for (QString element; !reader.atEnd();) {
            if (reader.readNext() == QXmlStreamReader::StartElement) {
                element = reader.name().toString();
            } else if (reader.isCharacters() && !reader.isWhitespace()) {
                texts[element].append(reader.text().toString().trimmed());
            }
        }
        return reader.hasError() ? QMap<QString, QStringList>() : texts;
    }

    test::Scratch scratch_;
    const QString small_ =
        "bin points.csv --x 0 --y 1 --weight w --bins 3x1 --range=0,1,-1,1 --kernel overwrite ";

private Q_SLOTS:
    void initTestCase() {
        scratch_.write("points.csv", "<b>&x,y,w\n0.1,0,0.1\n0.1,0,0.1\n0.1,0,0.1\n0.9,0,-1e-300\n");
    }

    void figuresKeepTheirTextAndTheirCommand() {
        QCOMPARE(run("bin --scenario short-data --title \"<i>A & B</i>\" -o f.svg -o f.pdf -o f.png").status,
                 1);
        const auto texts = svg("f.svg");
        for (const char* expected : {"<i>A & B</i>", "65,536", "1,000,000", "Cause: short-data (exact)"}) {
            QVERIFY2(texts["text"].contains(expected), expected);
        }
        QVERIFY(!texts["text"].filter("kernel short-data").isEmpty());
        const QString command = image("f.png").text("Comment");
        VERIFY_CONTAINS(command, "--kernel short-data --title '<i>A & B</i>'");
        QCOMPARE(texts["desc"], QStringList{command});

        const QByteArray pdf = QByteArray::fromStdString(scratch_.read("f.pdf"));
        QVERIFY(pdf.startsWith("%PDF-") && pdf.contains("/ToUnicode") && pdf.contains("--kernel short-data"));
        QCOMPARE(run(small_ + "-o f.svg").status, 1);
        QVERIFY(svg("f.svg")["text"].contains("<b>&x"));
    }

    void theRecordedCommandGivesTheSamePicture() {
        std::ignore = run(
            "bin --component 0,0,1,1 --component=-3,2,0.3,1,0.5,0.2 --samples 5e4 --bins 70x40 --engine cpu "
            "--scale log --cmap cividis --theme dark --view=-4,2,-1,3 --size 800x600 -o a.png");
        const QImage first = image("a.png");
        QCOMPARE(first.size(), QSize(800, 600));
        QCOMPARE(first.pixelColor(0, 0), Theme::dark().background);
        QCOMPARE(run(first.text("Comment").remove("segscope ").replace('\'', '"') + " -o b.png").status, 0);
        QVERIFY(image("b.png") == first);
    }

    void aBarePngHasAPixelForEachBin() {
        std::ignore = run(small_ + "--bare --pane difference --difference mask -o bare.png");
        const QImage bare = image("bare.png");
        QCOMPARE(bare.size(), QSize(3, 1));
        QCOMPARE(bare.pixelColor(0, 0), Theme::light().bad);
        QCOMPARE(bare.pixelColor(2, 0), Theme::light().empty);
    }

    void arraysAndCsvHoldEveryBit() {
        QCOMPARE(run(small_ + "-o out.npz -o out.csv").status, 1);
        QCOMPARE(array("out.npz:reference"), "float64 (3, 1): 0.30000000000000004 0 -1e-300");
        QCOMPARE(array("out.npz:observed"), "float64 (3, 1): 0.1 0 -1e-300");
        QCOMPARE(array("out.npz:x_edges"), "float64 (4,): 0 0.3333333333333333 0.6666666666666666 1");

        const MappedFile text =
            io::NpzArchive(io::Watchlist().map(scratch_.path("out.npz"))).unpack(4, ignoreProgress);
        const QString json =
            QString::fromUcs4(reinterpret_cast<const char32_t*>(text.bytes.substr(128).data()),
                              std::ssize(text.bytes) / 4 - 32);
        QCOMPARE(QJsonValue::fromJson(json.toUtf8())["verdict"], "mismatch");
        QCOMPARE(scratch_.read("out.csv"),
                 "ix,iy,x0,x1,y0,y1,reference,observed,difference\n"
                 "0,0,0,0.3333333333333333,-1,1,0.30000000000000004,0.1,-0.20000000000000004\n"
                 "1,0,0.3333333333333333,0.6666666666666666,-1,1,0,0,0\n"
                 "2,0,0.6666666666666666,1,-1,1,-1e-300,-1e-300,0\n");
    }

    void theRecordedCommandKeepsEveryCharacterOfAName() {
        // The first two names differ only in their line's end, so only the exact one can choose between them.
        scratch_.write("names.csv", "\"a\nb\",\"a\r\nb\",\"a b\",\"it's\x1b\\n\"\n1,2,3,4\n");
        QCOMPARE(test::runInShell(
                     scratch_, R"(segscope bin names.csv --x $'a\nb' --y $'a\r\nb' --weight $'it\'s\e\\n' )"
                               "--engine cpu -o n.png -o n.svg")
                     .status,
                 0);
        for (const QString& command : {image("n.png").text("Comment"), svg("n.svg")["desc"].value(0)}) {
            const test::Run again = test::runInShell(scratch_, command + " --json");
            QVERIFY2(again.status == 0, qUtf8Printable(again.err));
            QCOMPARE(again.at("source.x.position"), 0);
            QCOMPARE(again.at("source.y.position"), 1);
            QCOMPARE(again.at("source.weight.position"), 3);
        }
    }

    void aFigureThatCannotBeDrawnLeavesTheOldFile() {
        scratch_.write("old.png", "precious");
        VERIFY_CONTAINS(run("bin --engine cpu --pane difference -o old.png").err, "no pane 'difference'");
        QCOMPARE(scratch_.read("old.png"), "precious");
    }

    void aSavedRunReproduces() {
        const test::Run first = run(small_ + "--scale equalized --json -o run.segscope -o first.npy");
        const test::Run again = run("bin run.segscope --json -o again.npy -o again.segscope");
        QCOMPARE(again.at("difference"), first.at("difference"));
        QCOMPARE(scratch_.read("again.npy"), scratch_.read("first.npy"));
        QCOMPARE(scratch_.read("again.segscope"), scratch_.read("run.segscope"));
        QCOMPARE(run("bin run.segscope --engine cpu --bins 5 --json").at("grid.bins.1"), 5);

        // Version 1, as it was first written.
        scratch_.write("v1.segscope",
                       R"({"segscope": 1, "source": {"file": "points.csv", "weight": "w", "x": "0", "y": "1"},
            "grid": {"bins": "3x1", "range": "0,1,-1,1"}, "kernel": {"kernel": "overwrite"}, "view": {"bare": true, "colour-map": "grey"}})");
        QCOMPARE(run("bin v1.segscope --json").at("difference"), first.at("difference"));
    }

    void everyScenarioSurvivesSaving() {
        for (const Scenario& scenario : scenarios()) {
            const segscope::Run saved{.request = scenario.request()};
            const Request opened =
                runFrom(readRunFile(scratch_.write("s.segscope",
                                                   formatRunFile(saved, scratch_.path("")).toStdString())))
                    .request;
            QCOMPARE(commandOf({.request = opened}), commandOf(saved));
            QCOMPARE(std::get<GeneratedSpec>(opened.source).treatment,
                     std::get<GeneratedSpec>(saved.request.source).treatment);
            QCOMPARE(opened.grid.index(), saved.request.grid.index());
        }
    }

    void aDamagedRunIsRefusedByName() {
        const auto refusal = [&](std::string_view text) {
            return test::refusalOf([&] { return readRunFile(scratch_.write("bad.segscope", text)); });
        };
        VERIFY_CONTAINS(refusal(R"({"segscope": 2})"), "bad.segscope: a newer segscope");
        VERIFY_CONTAINS(refusal(R"({"segscope": 1, "grid": {"bin": "3"}})"), "no member 'grid.bin'");
        VERIFY_CONTAINS(refusal(R"({"segscope": 1, "grid": {"bins": [3]}})"), "grid.bins must be a string");
        VERIFY_CONTAINS(refusal(R"({"segscope": 1, "source": {"sigma": "-1"}})"), "bad.segscope: sigma");

        const std::string sound =
            formatRunFile({.request = findScenario("id-clamp").request()}, {}).toStdString();
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
        for (int i = 0; i < 300; ++i) {
            std::string damaged = sound;
            damaged[random() % damaged.size()] = "\"{}:,09e-x\xff"[random() % 11];
            const QString outcome = refusal(damaged);
            QVERIFY2(outcome.contains("bad.segscope: ") || outcome.contains("nothing was thrown"),
                     qUtf8Printable(outcome));
        }
    }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
