package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/syntax"

	"tggsolve/state/graph"
)

// A habit is a construct of Python that Starlark rejects. It has one of the two patterns.
type habit struct {
	code    string // matches the logical line of a syntax error; its first group, if any, gives the line number
	message string // matches the text of any other error
	advice  string
}

const (
	powerAdvice  = "write pow(x, y)"
	importAdvice = "there are no imports, and / is exact, so write a fraction as 1 / 2"
	stateAdvice  = "a script keeps no state between calls, so keep it in labels"
)

// habits is searched in order. The section "Differences from Python" of docs/scripts.md follows it.
var habits = []habit{
	{code: `^(import|from)\b`, advice: "Starlark has no import statement: " + importAdvice},
	{code: `(?:^|[:;]\s*)(assert\s|raise\b)`, advice: "Starlark has neither assert nor raise; use fail(...)"},
	{code: `^(try|except|finally)\b`, advice: "Starlark has no exceptions; test the condition with if"},
	{code: `^(global|nonlocal)\b`, advice: "a function cannot assign to an outer variable; return the value instead"},
	{code: `^(class)\b`, advice: "Starlark has no classes; use tuples, dicts and functions"},
	{code: `^(del)\b`, advice: "Starlark has no del; use x.pop(key)"},
	{code: `^(with|async|@)`, advice: "Starlark has no with, async or decorators; call the function directly"},
	{code: `^(match|case)\s[^=]*:\s*$`, advice: "Starlark has no match; use if and elif"},
	{code: `\b(yield)\b`, advice: "Starlark has no yield; append to a list and return it"},
	{code: `^(else\s+if)\b`, advice: "write elif instead of else if"},
	{code: `\b(is)\b`, advice: "Starlark has no operator is; use == None or != None"},
	{code: `[\w)\]"]\s*(\*\*)`, advice: "Starlark has no operator **; " + powerAdvice},
	{code: `\b(?i:(r?f|fr))"`, advice: "Starlark has no f-strings; use % or .format"},
	{code: `(:=)`, advice: "Starlark has no operator :=; assign in a statement of its own"},
	{code: `(&&|\|\||![^=])`, advice: "write and, or and not instead of &&, || and !"},
	{code: `\b(lambda)\s*[-+*/,)=]`, advice: "lambda is a keyword; choose another name"},
	{
		code:   `^def\s+\w+\s*\((?:[^()=]*\w\s*(:)|[^:]*\)\s*->)|^(?:\w+)\s*:[\w\s\[\],|]+=[^=]`,
		advice: "Starlark has no type annotations; remove the annotation",
	},
	{message: `does not associate with`, advice: "comparisons cannot be chained; write a < b and b < c"},
	{message: `^got for, want ('\)'|',')`, advice: "Starlark has no generator expressions; use a list comprehension"},
	{code: `(\{)[^{}:]+\}`, advice: "Starlark has no set literals or set comprehensions; write set([...])"},
	{code: `^\w+\s*=\s*\w+\s*(=)[^=]`, advice: "assignments cannot be chained; write one for each variable"},
	{code: `(?:^|[\[{]|^[\w\s,]+,)\s*(\*)`, advice: "* and ** unpack only the arguments of a call; use slices, + or |"},
	{message: `^got newline, want ':'`, advice: "the line must end with a colon"},
	{message: `^got else, want primary`, advice: "an else must line up with its if; a loop has none"},
	{message: `^got indent, want primary`, advice: "the line is indented, but the one above opens no block"},
	{message: `want indent$`, advice: "the block must be indented"},
	{message: `^got '=', want ':'`, advice: "write == to compare"},
	{message: `^got string literal, want`, advice: "adjacent strings are not joined; write + between them"},

	{message: `^undefined: (Fraction|fractions|math|itertools|functools|collections|np)\b`, advice: importAdvice},
	{message: `^undefined: random\b`, advice: "a script is deterministic; return a move for each outcome"},
	{message: `^undefined: (map|filter|next|iter)\b`, advice: "use a list comprehension"},
	{message: `^undefined: (round|divmod)\b`, advice: "use int, // and %"},
	{message: `^undefined: isinstance\b`, advice: `write type(x) == "int"`},
	{message: `^undefined: frozenset\b`, advice: "write tuple(sorted(x))"},
	{message: `^undefined: assert\b`, advice: "use fail(...) within an if"},
	{message: `^undefined: __name__`, advice: "a script has no main block; remove it"},
	{message: `can't assign to slice`, advice: "build a new list with +"},
	{message: `\bfrozen (list|hash table)`, advice: stateAdvice},
	{message: `^unknown (binary|unary) op: .*\bbool\b|^bool . int|^int . bool`, advice: "write int(condition)"},
	{message: `rate is a bool`, advice: "write int(condition)"},
	{message: `^unknown binary op: .*(fraction \^|\^ fraction)`, advice: "^ is exclusive or; " + powerAdvice},
	{message: `^list has no \.(sort|reverse) `, advice: "write x = sorted(x) or x = reversed(x)"},
	{message: `^(list|dict|set) has no \.copy `, advice: "write list(x), dict(x) or set(x)"},
	{message: `^(list|tuple) has no \.count `, advice: "write len([y for y in x if y == value])"},
	{message: `^fraction has no \.|^int has no \.(numerator|denominator) `, advice: "use int, // and %"},
	{message: `string value is not iterable|got string, want iterable`, advice: "write text.elems()"},
	{message: `^unknown conversion %|format spec features`, advice: "a format has no width or precision"},
}

// loadHabitPatterns compiles the table only for a script that fails.
var loadHabitPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, h := range habits {
		patterns = append(patterns, regexp.MustCompile(h.code+h.message))
	}
	return patterns
})

// addAdvice appends the remedy to an error that a habit causes while a script is resolved or run.
func addAdvice(err error) error {
	for i, pattern := range loadHabitPatterns() {
		if habits[i].message != "" && pattern.MatchString(err.Error()) {
			return fmt.Errorf("%w; %s", err, habits[i].advice)
		}
	}
	return err
}

// explainSyntaxError replaces the parser's message by the advice for a habit, if one caused it.
func explainSyntaxError(fileName string, lines []logicalLine, err error) error {
	syntaxErr, isSyntaxError := errors.AsType[syntax.Error](err)
	if !isSyntaxError {
		return &graph.SyntaxError{File: fileName, Err: err}
	}
	located := &graph.SyntaxError{File: fileName, Line: findErrorLine(syntaxErr), Err: errors.New(syntaxErr.Msg)}
	var line logicalLine
	for _, earlier := range slices.Backward(lines) {
		if line = earlier; line.number <= located.Line {
			break
		}
	}
	if line.hasOpenBracket && !strings.HasPrefix(syntaxErr.Msg, "unexpected") {
		located.Line, located.Err = line.number, errors.New("a bracket of this statement is never closed")
		return located
	}
	for i, pattern := range loadHabitPatterns() {
		if habits[i].message != "" && pattern.MatchString(syntaxErr.Msg) {
			located.Err = errors.New(habits[i].advice)
			break
		}
		if match := pattern.FindStringSubmatchIndex(line.code); habits[i].code != "" && match != nil {
			located.Line = line.number + strings.Count(line.code[:max(match[0], match[2])], "\n")
			located.Err = errors.New(habits[i].advice)
			break
		}
	}
	return located
}

// findErrorLine corrects the parser, which mostly reports the position after
// the offending token. After a line break, that is the start of the next line.
func findErrorLine(err syntax.Error) int {
	isAfterLineBreak := err.Pos.Col == 1 && !strings.HasSuffix(err.Msg, "want primary expression") &&
		(strings.HasPrefix(err.Msg, "got newline") || err.Msg == "not an identifier")
	if isAfterLineBreak {
		return max(1, int(err.Pos.Line)-1)
	}
	return int(err.Pos.Line)
}
