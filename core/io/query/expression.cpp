#include "core/io/query/expression.h"

#include "core/support/text.h"

#include <charconv>
#include <format>

namespace segscope::io {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isNameByte(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool isKeyword(std::string_view word) {
    return isAnyOf(word, {"and", "or", "not", "in"});
}

bool continuesCharacter(char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) == 0x80;
}

/// "at character 9, price > ▶> 3".
std::string pointAt(std::string_view expression, std::size_t offset) {
    constexpr std::size_t context = 36;
    const auto whole = [&](std::size_t at) {
        while (at < expression.size() && continuesCharacter(expression[at])) {
            ++at;
        }
        return std::min(at, expression.size());
    };
    const std::size_t from = std::min(whole(offset - std::min(offset, context)), offset);
    const std::size_t to = whole(offset + context);
    const auto shown = [&](std::size_t start, std::size_t end) {
        return asUtf8(printable(expression.substr(start, end - start)));
    };
    return std::format("at character {} of “{}{}▶{}{}”",
                       1 + std::ranges::count(expression.substr(0, offset), false, continuesCharacter),
                       from > 0 ? "…" : "", shown(from, offset), shown(offset, to),
                       to < expression.size() ? "…" : "");
}

// NOLINTBEGIN(misc-no-recursion): `Nesting` bounds it
/// By recursive descent, with a function for each level of precedence, from the loosest to the tightest.
class Parser {
public:
    Parser(std::string_view text, const std::function<bool(std::string_view)>& isColumn)
        : text_(text), isColumn_(isColumn) {}

    Term parse() && {
        if (text_.size() > maxExpressionBytes) {
            refuse(std::format("it is past the limit of {} bytes", grouped(maxExpressionBytes)));
        }
        Term whole = disjunction();
        if (skipSpace(); at_ < text_.size()) {
            refuse(adviceOnRest());
        }
        return whole;
    }

private:
    class Nesting {
    public:
        explicit Nesting(Parser& parser) : parser_(parser) { parser_.checkDepth(++parser_.nesting_); }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --parser_.nesting_; }

    private:
        Parser& parser_;
    };

    [[noreturn]] void refuse(std::string_view cause) const {
        throw ExpressionError(
            text_, {.start = at_, .end = std::min(std::max(endOfName(at_), at_ + 1), text_.size())}, cause);
    }

    void checkDepth(int depth) const {
        if (depth > maxExpressionDepth) {
            refuse(std::format("it is nested past the limit of {}", maxExpressionDepth));
        }
    }

    [[nodiscard]] std::string_view adviceOnRest() const {
        if (equalIgnoringCase(text_.substr(at_, endOfName(at_) - at_), "is")) {
            return "write isnull(x) or notnull(x) for missing values, and == to compare";
        }
        switch (text_[at_]) {
        case '=':
            return "write == to compare";
        case '^':
            return "write ** for a power";
        case ')':
        case ']':
            return "this bracket was never opened";
        case ',':
            return "a comma belongs in a list or a call; a number takes a decimal point";
        default:
            return "an operator is missing; a name that has a space or a sign goes in `backticks`";
        }
    }

    void skipSpace() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

    [[nodiscard]] std::size_t endOfName(std::size_t from) const {
        while (from < text_.size() && isNameByte(text_[from])) {
            ++from;
        }
        return from;
    }

    /// Takes the first of these signs or words that comes next, and gives it; otherwise an empty text.
    std::string_view take(std::initializer_list<std::string_view> tokens) {
        skipSpace();
        for (const std::string_view token : tokens) {
            const std::size_t length = isNameByte(token[0]) ? endOfName(at_) - at_ : token.size();
            if (equalIgnoringCase(text_.substr(at_, length), token)) {
                at_ += length;
                return token;
            }
        }
        return {};
    }

    bool took(std::initializer_list<std::string_view> tokens) { return !take(tokens).empty(); }

    [[nodiscard]] Term call(std::string_view name, std::vector<Term> operands, std::size_t start) const {
        Term term{.kind = Term::Kind::Call,
                  .text = std::string(name),
                  .operands = std::move(operands),
                  .place = {.start = start, .end = at_}};
        for (const Term& operand : term.operands) {
            term.depth = std::max(term.depth, operand.depth + 1);
            term.size += operand.size;
        }
        checkDepth(term.depth);
        return term;
    }

    template <class... Terms>
    [[nodiscard]] Term apply(std::string_view name, std::size_t start, Terms... terms) const {
        std::vector<Term> operands;
        (operands.push_back(std::move(terms)), ...);
        return call(name, std::move(operands), start);
    }

    /// One call for a whole run of `and`, or of `or`, which may be long.
    [[nodiscard]] Term joined(std::string_view name, std::vector<Term> terms) const {
        const std::size_t start = terms.front().place.start;
        return terms.size() == 1 ? std::move(terms.front()) : call(name, std::move(terms), start);
    }

    Term disjunction() {
        const Nesting nesting(*this);
        std::vector<Term> terms;
        do {
            terms.push_back(conjunction());
        } while (took({"or", "||", "|"}));
        return joined("or", std::move(terms));
    }

    Term conjunction() {
        std::vector<Term> terms;
        do {
            terms.push_back(negation());
        } while (took({"and", "&&", "&"}));
        return joined("and", std::move(terms));
    }

    Term negation() {
        skipSpace();
        const std::size_t start = at_;
        if (!took({"not"})) {
            return comparison();
        }
        const Nesting nesting(*this);
        return apply("not", start, negation());
    }

    std::string_view takeComparison() {
        if (took({"not"})) {
            if (!took({"in"})) {
                refuse("'in' is missing after 'not'");
            }
            return "not in";
        }
        return take({"==", "!=", "<=", ">=", "<", ">", "in"});
    }

    /// a < b < c means a < b and b < c.
    Term comparison() {
        Term left = sum();
        std::vector<Term> links;
        for (std::string_view sign = takeComparison(); !sign.empty(); sign = takeComparison()) {
            Term right = sum();
            // The middle of a chain is in two links, and so doubles with every level of brackets.
            linked_ += right.size;
            if (linked_ > 4 * maxExpressionBytes) {
                refuse("its chains of comparisons repeat too much");
            }
            const std::size_t start = left.place.start;
            links.push_back(apply(sign, start, std::move(left), right));
            left = std::move(right);
        }
        return links.empty() ? std::move(left) : joined("and", std::move(links));
    }

    Term leftToRight(std::initializer_list<std::string_view> signs, Term (Parser::*operand)()) {
        Term left = (this->*operand)();
        for (std::string_view sign = take(signs); !sign.empty(); sign = take(signs)) {
            const std::size_t start = left.place.start;
            Term right = (this->*operand)();
            left = apply(sign, start, std::move(left), std::move(right));
        }
        return left;
    }

    Term sum() { return leftToRight({"+", "-"}, &Parser::product); }
    Term product() { return leftToRight({"*", "//", "/", "%"}, &Parser::factor); }

    /// As in Python, -x ** 2 is -(x ** 2), and 2 ** -x is allowed.
    Term factor() {
        skipSpace();
        const std::size_t start = at_;
        if (const std::string_view sign = take({"-", "+", "~"}); !sign.empty()) {
            const Nesting nesting(*this);
            Term operand = factor();
            return sign == "+" ? operand : apply(sign == "-" ? "negative" : "not", start, std::move(operand));
        }
        Term base = methods(atom());
        if (!took({"**"})) {
            return base;
        }
        const Nesting nesting(*this);
        Term exponent = factor();
        return apply("**", start, std::move(base), std::move(exponent));
    }

    /// pandas' x.isna() and t.dt.hour are isna(x) and hour(t).
    Term methods(Term subject) {
        while (took({"."})) {
            if (took({"dt", "str"})) {
                continue;
            }
            const std::size_t start = at_;
            at_ = endOfName(at_);
            const std::string_view name = text_.substr(start, at_ - start);
            if (name.empty()) {
                refuse("a function's name is missing after the point");
            }
            std::vector<Term> operands = took({"("}) ? items(")") : std::vector<Term>();
            const std::size_t first = subject.place.start;
            operands.insert(operands.begin(), std::move(subject));
            subject = call(name, std::move(operands), first);
        }
        return subject;
    }

    /// Up to a closing bracket, with commas between.
    std::vector<Term> items(std::string_view close) {
        std::vector<Term> terms;
        while (!took({close})) {
            terms.push_back(disjunction());
            if (!took({","}) && !text_.substr(at_).starts_with(close)) {
                const bool unclosed = at_ == text_.size() || text_[at_] == ')' || text_[at_] == ']';
                refuse(unclosed ? std::format("'{}' is missing", close) : std::string(adviceOnRest()));
            }
        }
        return terms;
    }

    Term atom() {
        const std::size_t start = at_;
        const char next = at_ < text_.size() ? text_[at_] : '\0';
        if (const std::string_view open = take({"(", "["}); !open.empty()) {
            std::vector<Term> terms = items(open == "(" ? ")" : "]");
            if (open == "(" && terms.size() == 1) {
                terms[0].place = {.start = start, .end = at_};
                return std::move(terms[0]);
            }
            Term list = call({}, std::move(terms), start);
            list.kind = Term::Kind::List;
            return list;
        }
        if (next == '"' || next == '\'' || next == '`') {
            return quoted(next);
        }
        if (isDigit(next) || next == '.') {
            return number();
        }
        if (!isNameByte(next) || isKeyword(text_.substr(at_, endOfName(at_) - at_))) {
            refuse("a column, a number or a text is missing");
        }
        return name();
    }

    /// A backslash keeps a quote or a backslash. In a name, two backticks stand for one.
    Term quoted(char quote) {
        Term term{.kind = quote == '`' ? Term::Kind::Name : Term::Kind::Text, .place = {.start = at_}};
        for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
            const char following = i + 1 < text_.size() ? text_[i + 1] : '\0';
            if (quote == '`' ? text_[i] == quote && following == quote
                             : text_[i] == '\\' && (following == quote || following == '\\')) {
                ++i;
            } else if (text_[i] == quote) {
                term.place.end = at_ = i + 1;
                return term;
            }
            term.text += text_[i];
        }
        refuse("this quote is never closed");
    }

    Term number() {
        std::size_t end = at_;
        while (end < text_.size() && (isNameByte(text_[end]) || text_[end] == '.' ||
                                      ((text_[end] == '-' || text_[end] == '+') &&
                                       (text_[end - 1] == 'e' || text_[end - 1] == 'E')))) {
            ++end;
        }
        std::string digits(text_.substr(at_, end - at_));
        std::erase(digits, '_');
        const std::optional<double> value = parseWhole<double>(digits);
        if (!value) {
            refuse("this is not a number that float64 holds; a name that starts with a digit goes in "
                   "`backticks`");
        }
        return {.number = *value, .place = {.start = std::exchange(at_, end), .end = end}};
    }

    Term name() {
        const std::size_t start = at_;
        at_ = endOfName(at_);
        const auto goesOn = [&](std::size_t at) {
            return at < text_.size() && (text_[at] == '.' || text_[at] == '[');
        };
        for (std::size_t end = at_; goesOn(end) && end - start < 256;) {
            const bool indexed = text_[end] == '[';
            end = endOfName(end + 1);
            end += indexed && text_.substr(end).starts_with(']') ? 1U : 0U;
            at_ = isColumn_(text_.substr(start, end - start)) ? end : at_;
        }
        const Term term{.kind = Term::Kind::Name,
                        .text = std::string(text_.substr(start, at_ - start)),
                        .place = {.start = start, .end = at_}};
        return took({"("}) ? call(term.text, items(")"), start) : term;
    }

    std::string_view text_;
    const std::function<bool(std::string_view)>& isColumn_;
    std::size_t at_ = 0;

    std::size_t linked_ = 0; ///< terms that were copied into comparisons
    int nesting_ = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace

ExpressionError::ExpressionError(std::string_view expression, TextSpan place, std::string_view cause)
    : InputError(std::format("{}: {}", pointAt(expression, place.start), cause)), place_(place) {}

Term parseExpression(std::string_view text, const std::function<bool(std::string_view)>& isColumn) {
    return Parser(text, isColumn).parse();
}

std::string spellName(std::string_view name) {
    if (!name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isNameByte) && !isKeyword(name)) {
        return std::string(name);
    }
    std::string spelling = "`";
    for (const char c : name) {
        spelling.append(c == '`' ? 2 : 1, c);
    }
    return spelling + '`';
}

std::string spellText(std::string_view text) {
    std::string spelling = "\"";
    for (const char c : text) {
        spelling.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
    }
    return spelling + '"';
}

std::optional<TextSpan> nameBefore(std::string_view expression, std::size_t cursor) {
    char quote = '\0';
    std::size_t start = 0;
    for (std::size_t i = 0; i < cursor; ++i) {
        const char c = expression[i];
        if (quote == '\0' && (c == '"' || c == '\'' || c == '`')) {
            quote = c;
            start = i;
        } else if (quote == '\0' ? !isNameByte(c) : c == quote) {
            quote = '\0';
            start = i + 1;
        }
    }
    return quote == '"' || quote == '\'' ? std::nullopt
                                         : std::optional(TextSpan{.start = start, .end = cursor});
}

} // namespace segscope::io
